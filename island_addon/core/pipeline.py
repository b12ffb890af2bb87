"""From settings to terrain."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .engine.stages import Cache, piece
from .engine.steps import Steps, finish
from .handwork.sculpting import as_uplift
from .hydrology.rivers import in_metres
from .inputs import Guides, Inputs, grid_data
from .outputs import Outputs
from .params.settings import Settings
from .raster.grid import Field
from .terrain import Terrain

NO_INPUTS = Inputs()

results = Cache()
outputs_of = lru_cache(maxsize=2)(Outputs.of)


def generate(settings: Settings | None = None, **arrays: Any) -> Terrain:
    """The terrain that the settings describe. The keywords are those of `inputs_of`."""
    settings = settings or Settings()
    return finish(build(settings, inputs_of(settings, **arrays)))


def inputs_of(
    settings: Settings,
    heightmap: ArrayLike | None = None,
    guides: Guides | None = None,
    erosion_mask: ArrayLike | None = None,
) -> Inputs:
    """Both grids have values from 0 to 1. The heightmap is for mode HEIGHTMAP."""
    return Inputs(
        heightmap=None if heightmap is None else grid_data(heightmap, "heightmap"),
        erosion_mask=None if erosion_mask is None else grid_data(erosion_mask, "erosion_mask"),
        **(guides.lines(settings.size) if guides else {}),
    )


def _goals(outputs: Outputs, shaded: bool) -> list[Any]:
    arrays = outputs.heights, outputs.colors, outputs.water, piece(outputs.wet, "rapids")
    shader_maps = outputs.shader_maps if shaded else {}
    return [*arrays, *outputs.attributes.values(), *shader_maps.values(), *outputs.recipe.drainages]


def build(settings: Settings, inputs: Inputs = NO_INPUTS, resolution: int = 0, shaded: bool = False) -> Steps[Terrain]:
    """`generate` in short steps, at the settings' resolution or another. `shaded` asks for the shader's maps."""
    outputs = outputs_of(settings, resolution or settings.resolution, inputs)
    heights, colors, water, rapids, *rest = yield from results.run(*_goals(outputs, shaded))
    maps = {name: rest.pop(0) for name in outputs.attributes}
    shader_maps = {name: rest.pop(0) for name in outputs.shader_maps} if shaded else {}
    size, relief, datum = settings.size, outputs.source.relief, outputs.source.datum
    networks = tuple(in_metres(each.rivers, size, relief, datum) for each in rest)
    lakes = tuple((lake.level + datum) * relief * size for each in rest for lake in each.lakes)
    return Terrain(heights, colors, maps, size, water, rapids, networks, inputs.generator, lakes, shader_maps)


def seconds_needed(settings: Settings, inputs: Inputs, shaded: bool = False) -> float:
    """A guess at how long `build` would take, given what is cached."""
    return 1e-9 * results.cost(*_goals(outputs_of(settings, settings.resolution, inputs), shaded))


def sculpting_as_uplift(settings: Settings, inputs: Inputs) -> Field:
    """A layer that puts what was sculpted into the land before erosion."""
    side = max(max(layer.values.shape[:2]) for layer in inputs.sculpting)
    shown, fresh = (Outputs.of(settings, side, each) for each in (inputs, replace(inputs, stored=None)))
    lands = (
        shown.recipe.sculpted(shown.window),
        shown.recipe.unsculpted(shown.window),
        fresh.recipe.uneroded(shown.window),
    )
    sculpted, unsculpted, uneroded = (
        each.ground * (each.relief * settings.size) for each in finish(results.run(*lands))
    )
    return as_uplift(sculpted, unsculpted, uneroded, settings.size)


def channels_in(settings: Settings, inputs: Inputs, heights: Field) -> Field:
    """The metres by which water has changed some heights, wherever they are those that the settings give."""
    outputs = Outputs.of(settings, max(heights.shape), inputs)
    if not settings.erosion.enabled or outputs.window.shape != heights.shape:
        return np.zeros_like(heights)
    generated, wet, dry = finish(results.run(outputs.heights, outputs.land, outputs.recipe.sculpted(outputs.window)))
    cut = (wet.ground - dry.ground) * (dry.relief * settings.size)
    return np.where(np.abs(generated - heights) < 0.1 * np.abs(cut), cut, np.float32(0))

"""From settings to terrain."""

from functools import lru_cache
from typing import Any

from numpy.typing import ArrayLike

from .engine.stages import Cache
from .engine.steps import Steps, finish
from .graph import Graph
from .inputs import Guides, Inputs, grid_data
from .params.settings import Settings
from .terrain import Terrain

NO_INPUTS = Inputs()

results = Cache()
graph_of = lru_cache(maxsize=2)(Graph)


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


def build(settings: Settings, inputs: Inputs = NO_INPUTS, resolution: int = 0) -> Steps[Terrain]:
    """`generate` in short steps, at the settings' resolution or another."""
    graph = graph_of(settings, resolution or settings.resolution, inputs)
    heights, colors, *maps = yield from results.run(graph.heights, graph.colors, *graph.attributes.values())
    return Terrain(heights, colors, dict(zip(graph.attributes, maps, strict=True)), settings.size)


def seconds_needed(settings: Settings, inputs: Inputs) -> float:
    """A guess at how long `generate` would take, given what is cached."""
    graph = graph_of(settings, settings.resolution, inputs)
    return 1e-9 * results.cost(graph.heights, graph.colors, *graph.attributes.values())

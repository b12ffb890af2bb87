"""From settings to terrain."""

from functools import lru_cache

from numpy.typing import ArrayLike

from .graph import Graph
from .inputs import Inputs, grid_data
from .settings import Settings
from .stages import Cache, Steps, finish
from .terrain import Terrain

NO_INPUTS = Inputs()

results = Cache()
graph_of = lru_cache(maxsize=2)(Graph)


def generate(settings: Settings | None = None, heightmap: ArrayLike | None = None) -> Terrain:
    """The terrain that the settings describe. `heightmap` is for mode HEIGHTMAP, with values from 0 to 1."""
    return finish(build(settings or Settings(), inputs_of(heightmap)))


def inputs_of(heightmap: ArrayLike | None = None) -> Inputs:
    return Inputs(None if heightmap is None else grid_data(heightmap, "heightmap"))


def build(settings: Settings, inputs: Inputs = NO_INPUTS, resolution: int = 0) -> Steps[Terrain]:
    """`generate` in short steps, at the settings' resolution or another."""
    graph = graph_of(settings, resolution or settings.resolution, inputs)
    heights, colors, *maps = yield from results.run(graph.heights, graph.colors, *graph.attributes.values())
    return Terrain(heights, colors, dict(zip(graph.attributes, maps, strict=True)), settings.size)


def seconds_needed(settings: Settings, inputs: Inputs) -> float:
    """A guess at how long `generate` would take, given what is cached."""
    graph = graph_of(settings, settings.resolution, inputs)
    return 1e-9 * results.cost(graph.heights, graph.colors, *graph.attributes.values())

"""A finished piece of land."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .hydrology.rivers import RiverNetwork
from .params.settings import GENERATOR
from .raster.grid import Field, uniform
from .raster.resampling import resample


class River(NamedTuple):
    """From a spring or a lake to the sea, a lake or a larger river. Each array has a value for each point."""

    points: Field  # [point, x y z] in metres from the centre, on the water's surface
    width: Field  # metres
    depth: Field
    flow: Field  # square metres of land that drain through it
    rapids: Field  # 0 on calm water, 0.5 on rapids and 1 on falls


@dataclass(frozen=True, eq=False)
class Terrain:
    """Read-only float32 arrays, indexed [y, x] from the south-west corner."""

    heights: Field  # of the solid ground, in metres above the sea
    colors: Field  # linear RGBA
    attributes: Mapping[str, Field]
    size: float  # metres along the longer side
    water: Field  # the height of fresh water, or NaN
    rapids: Field  # as a river's
    networks: tuple[RiverNetwork, ...] = ()  # in metres
    generator: int = GENERATOR
    lake_levels: tuple[float, ...] = ()
    shader_maps: Mapping[str, Field] = field(default_factory=dict)  # only if they were asked for

    @cached_property
    def rivers(self) -> tuple[River, ...]:
        return tuple(river for each in self.networks for river in _rivers(each))

    def stretched(self, shape: tuple[int, ...]) -> "Terrain":
        """A quick stand-in for a finer build."""
        channels = [self.heights, *np.moveaxis(self.colors[..., :3], -1, 0)]
        heights, *colors = (resample(np.ascontiguousarray(each), shape, cubic=False) for each in channels)
        rgba = np.stack([*colors, np.ones_like(heights)], -1)
        return Terrain(heights, rgba, {}, self.size, uniform(np.nan, shape), uniform(0, shape))


def _rivers(network: RiverNetwork) -> Iterator[River]:
    """Where two meet, the larger goes on."""
    shown = np.flatnonzero(network.steps)
    shown = shown[np.argsort(network.area[shown], kind="stable")]
    donors = dict(zip(network.onward[shown].tolist(), shown.tolist(), strict=True))
    onward = dict(zip(shown.tolist(), network.onward[shown].tolist(), strict=True))
    for head in sorted(onward.keys() - donors.keys()):
        nodes = [head, onward[head]]
        while nodes[-1] in onward and donors[nodes[-1]] == nodes[-2]:
            nodes.append(onward[nodes[-1]])
        # By its steps, so that on a tile it runs on beyond the edge.
        places = network.points[head] + np.append(0, network.steps[nodes[:-1]].cumsum())
        points = np.stack([places.real, places.imag, network.level[nodes]], 1).astype(np.float32)
        own = nodes[:-1] + nodes[-2:-1]  # the last point may be another river's
        yield River(points, *(each[own] for each in (network.width, network.depth, network.area, network.rapids)))

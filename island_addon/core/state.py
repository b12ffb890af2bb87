"""What the steps of the recipe hand to each other."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .raster.edges import Edges
from .raster.grid import Field, Mask, uniform
from .raster.resampling import resample
from .raster.window import Window


class Land(NamedTuple):
    """Immutable, and always whole. Levels are in heights of the peak above the sea, whatever is done to the land."""

    window: Window
    relief: float  # one height, in sizes
    ground: Field
    water: Field  # the level of fresh water, or NaN
    sediment: Field  # thickness
    hardness: Field  # 0 to 1

    @staticmethod
    def bare(window: Window, relief: float, ground: Field) -> "Land":
        return Land(window, relief, ground, *(uniform(each, window.shape) for each in (np.nan, 0, 0)))

    def with_ground(self, ground: Field) -> "Land":
        return self._replace(ground=ground)


def resized(window: Window, land: Land) -> Land:
    """Dry land, at other samples of the same rectangle."""
    ground = resample(land.ground, window.shape, cubic=window.cells > 0.7 * land.window.cells)
    ground = np.maximum(ground, land.ground.min())  # or the foot of a cliff would overshoot the seabed
    sediment, hardness = (
        resample(np.ascontiguousarray(each), window.shape, cubic=False) for each in (land.sediment, land.hardness)
    )
    return Land.bare(window, land.relief, ground)._replace(sediment=sediment, hardness=hardness)


@dataclass(frozen=True)
class Domain:
    """A piece of land that is surveyed as one, on a coarse grid: there its valleys, rivers and lakes are decided."""

    window: Window
    edges: Edges

    def walls(self, shape: tuple[int, ...]) -> Mask | None:
        """Where its water may not go."""
        return None

    def weights(self, shape: tuple[int, ...]) -> Field:
        """Its share of each sample, against its neighbours'."""
        return uniform(1, shape)

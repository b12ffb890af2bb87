"""A finished island."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from .raster.grid import Field
from .raster.resampling import resample


@dataclass(frozen=True, eq=False)
class Terrain:
    """Read-only float32 arrays, indexed [y, x] from the south-west corner."""

    heights: Field  # metres above the sea
    colors: Field  # linear RGBA
    attributes: Mapping[str, Field]
    size: float  # metres along the longer side

    def stretched(self, shape: tuple[int, ...]) -> "Terrain":
        """A quick stand-in for a finer build."""
        channels = [self.heights, *np.moveaxis(self.colors[..., :3], -1, 0)]
        heights, *colors = (resample(np.ascontiguousarray(each), shape, cubic=False) for each in channels)
        return Terrain(heights, np.stack([*colors, np.ones_like(heights)], -1), {}, self.size)

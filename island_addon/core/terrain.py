"""A finished island."""

from collections.abc import Mapping
from dataclasses import dataclass

from .grid import Field, resample


@dataclass(frozen=True, eq=False)
class Terrain:
    """Read-only float32 arrays, indexed [y, x] from the south-west corner."""

    heights: Field  # metres above the sea
    colors: Field  # linear RGBA
    attributes: Mapping[str, Field]
    size: float  # metres from the first column to the last

    @property
    def resolution(self) -> int:
        return len(self.heights)

    def stretched(self, resolution: int) -> "Terrain":
        """A quick stand-in for a finer build."""
        heights, colors = (resample(each, resolution, cubic=False) for each in (self.heights, self.colors))
        return Terrain(heights, colors, {}, self.size)

"""An endless field made of overlapping windows, each worked out alone and faded into its neighbours."""

from typing import NamedTuple

import numpy as np

from ..raster.arithmetic import smoothstep
from ..raster.grid import Field


class Region(NamedTuple):
    """A square of samples on an endless grid."""

    column: int
    row: int
    side: int

    def grown(self, margin: int) -> "Region":
        return Region(self.column - margin, self.row - margin, self.side + 2 * margin)


class Windows(NamedTuple):
    stride: int
    margin: int  # what a window sees beyond its own square
    fade: int  # half the width of the band in which two windows mix; less than the margin

    def region(self, east: int, north: int) -> Region:
        # Shifted by a quarter, so that most chunks need only one or two windows.
        shift = self.stride // 4
        return Region(east * self.stride - shift, north * self.stride - shift, self.stride + 1).grown(self.margin)

    def covering(self, region: Region) -> list[tuple[int, int]]:
        """Always in the same order, so that every chunk rounds its sums alike."""
        columns, rows = (
            range((start - self.fade) // self.stride, (start + region.side + self.fade - 1) // self.stride + 1)
            for start in (region.column + self.stride // 4, region.row + self.stride // 4)
        )
        return [(east, north) for north in rows for east in columns]

    def blend(self, region: Region, *windows: Field) -> Field:
        """The windows are those of `covering`. Any axes before their last two ride along."""
        from_centre = np.abs(np.arange(windows[0].shape[-1], dtype=np.float32) - self.margin - self.stride // 2)
        weights = smoothstep(self.stride // 2 + self.fade, self.stride // 2 - self.fade, from_centre)
        total = np.zeros((*windows[0].shape[:-2], region.side, region.side), np.float32)
        for place, window in zip(self.covering(region), windows, strict=True):
            here, there = overlap(region, self.region(*place))
            total[..., here[0], here[1]] += window[..., there[0], there[1]] * (
                weights[there[0], None] * weights[there[1]]
            )
        return total


def overlap(first: Region, second: Region) -> tuple[tuple[slice, ...], tuple[slice, ...]]:
    """The rows and columns that two regions share, as each of them counts."""

    def within(own: Region, other: Region) -> tuple[slice, ...]:
        offsets = other.row - own.row, other.column - own.column
        return tuple(slice(max(each, 0), max(min(each + other.side, own.side), 0)) for each in offsets)

    return within(first, second), within(second, first)

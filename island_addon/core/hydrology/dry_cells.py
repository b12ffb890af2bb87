"""Numbers the land cells, so that water is only followed over those."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..raster.grid import Field, Index, Mask
from ..raster.indexing import gather, indices_of


@dataclass(frozen=True)
class DryCells:
    """The cells that water runs over, numbered from 0. All others are outlets and share the next number."""

    width: int
    cells: Index  # flat grid index of each numbered cell
    numbers: NDArray[np.int32]  # number of each flat grid cell
    homes: Index | None = None  # on a tile with a margin, the cell that each one is a copy of

    @staticmethod
    def of(mask: Mask) -> "DryCells":
        inner = np.zeros_like(mask)
        inner[1:-1, 1:-1] = mask[1:-1, 1:-1]
        cells = indices_of(inner)
        numbers = np.full(mask.size, len(cells), np.int32)
        numbers[cells] = np.arange(len(cells), dtype=np.int32)
        return DryCells(mask.shape[1], cells, numbers)

    @staticmethod
    def around_tile(padded: Field, margin: int) -> "DryCells":
        """Water that leaves the tile comes back in opposite. If there is no sea, it sinks at the lowest point."""
        width = len(padded)
        home = (np.arange(width) - margin) % (width - 2 * margin - 1) + margin
        homes = home[:, None] * width + home
        own = homes == np.arange(padded.size).reshape(padded.shape)
        return replace(DryCells.of(own & (padded > max(float(padded.min()), 0))), homes=homes.ravel())

    def home(self, cells: Index) -> Index:
        return cells if self.homes is None else gather(self.homes, cells)

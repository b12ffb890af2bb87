"""Numbers the land cells, so that water is only followed over those."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..raster.grid import Index, Mask
from ..raster.indexing import gather, indices_of


@dataclass(frozen=True)
class DryCells:
    """The cells that water runs over, numbered from 0. All others are outlets and share the next number."""

    width: int
    cells: Index  # flat grid index of each numbered cell
    numbers: NDArray[np.int32]  # number of each flat grid cell
    homes: Index | None = None  # on a tile with a margin, the cell that each one is a copy of

    @staticmethod
    def of(mask: Mask, homes: Index | None = None) -> "DryCells":
        """The grid's edge is never among them."""
        inner = np.zeros_like(mask)
        inner[1:-1, 1:-1] = mask[1:-1, 1:-1]
        cells = indices_of(inner)
        numbers = np.full(mask.size, len(cells), np.int32)
        numbers[cells] = np.arange(len(cells), dtype=np.int32)
        return DryCells(mask.shape[1], cells, numbers, homes)

    def home(self, cells: Index) -> Index:
        return cells if self.homes is None else gather(self.homes, cells)

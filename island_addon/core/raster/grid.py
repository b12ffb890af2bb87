"""Float32 grids, indexed [y, x] from the south-west, with samples on both edges.

No matrix products are used anywhere in the core: Blender builds its numpy without BLAS.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float32]
Reals = NDArray[np.float64]
Mask = NDArray[np.bool_]
Index = NDArray[np.intp]
Points = NDArray[np.complex128]  # x + iy

COARSE = 64  # smooth fields are worked out at this size, whatever the mesh
REFERENCE = 128  # the size at which valleys, rivers and lakes are decided
BAND_CELLS = 1 << 15  # a few arrays of this length stay in the processor's cache


@lru_cache(maxsize=64)
def axis(resolution: int) -> Field:
    positions = np.linspace(-1, 1, resolution).astype(np.float32)
    positions.flags.writeable = False
    return positions


@lru_cache(maxsize=256)
def bands(length: int, width: int = 1) -> tuple[slice, ...]:
    step = max(1, BAND_CELLS // width)
    return tuple(slice(start, min(start + step, length)) for start in range(0, length, step))


class Rows(Protocol):
    """An array, or whatever else can give some of its rows."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice, /) -> NDArray[Any]: ...


def banded(formula: Callable[..., Field], *fields: Rows) -> Field:
    """Apply a cell-by-cell formula a few rows at a time. Later fields may be one row or column."""
    height, width = fields[0].shape
    if height * width <= BAND_CELLS:
        return formula(*(field[:] for field in fields))
    result = np.empty((height, width), np.float32)
    for rows in bands(height, width):
        result[rows] = formula(*(field[rows] if len(field) > 1 else field for field in fields))
    return result


def scattered(cells: Index, values: Field, shape: tuple[int, ...], elsewhere: float = 0) -> Field:
    """A grid with the values at their flat indices."""
    field = np.full(shape, elsewhere, np.float32) if elsewhere else np.zeros(shape, np.float32)
    field.ravel()[cells] = values
    return field


def uniform(value: float, shape: tuple[int, ...]) -> Field:
    """Takes no memory."""
    return np.broadcast_to(np.float32(value), shape)

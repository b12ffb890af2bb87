"""Takes a field to another size."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .arithmetic import mix
from .grid import BAND_CELLS, Field, Index, bands

Span = tuple[float, float]  # where the first and last new samples lie, counted in the old ones


@lru_cache(maxsize=256)
def _taps(source: int, target: int, cubic: bool, span: Span | None) -> tuple[Index, Field]:
    first, last = span or (0, source - 1)
    position = np.linspace(first, last, target).clip(0, source - 1)
    cell = position.astype(np.intp)
    t = position - cell
    s = 1 - t
    catmull_rom = [-t * s * s / 2, s * (1 + t - 1.5 * t * t), t * (1 + s - 1.5 * s * s), -s * t * t / 2]
    offsets = np.arange(-1, 3) if cubic else np.arange(2)
    weights = np.array(catmull_rom if cubic else [s, t])
    if cubic:  # beyond the ends, the slope goes on
        weights[1:3, cell == 0] += weights[0, cell == 0] * [[2], [-1]]
        weights[1:3, cell == source - 2] += weights[3, cell == source - 2] * [[-1], [2]]
        weights[0, cell == 0] = weights[3, cell == source - 2] = 0
    return np.clip(cell + offsets[:, None], 0, source - 1), weights.astype(np.float32)


def _blend_rows(field: Field, sources: Index, weights: Field, out: Field | None = None) -> Field:
    blended: Field = np.einsum("kr,kr...->r...", weights, field.take(sources, 0), out=out)
    return blended


class Resampled:
    """A field at another size, whose rows are worked out as `banded` asks for them."""

    def __init__(
        self,
        field: Field,
        shape: tuple[int, ...],
        cubic: bool = True,
        spans: tuple[Span, Span] | tuple[None, None] = (None, None),
    ) -> None:
        self.shape = (*shape, *field.shape[2:])
        self._sources, self._weights = _taps(len(field), shape[0], cubic, spans[0])
        if self._sources.size < len(field):  # most rows are not needed
            field = field.take(self._sources.ravel(), 0)
            self._sources = np.arange(len(field)).reshape(self._sources.shape)
        self._wide = np.empty((len(field), *self.shape[1:]), np.float32)
        columns = _taps(field.shape[1], shape[1], cubic, spans[1])
        # Whole rows copy fastest, so the columns are turned into rows for their pass.
        for rows in bands(len(field), shape[1]):
            self._wide[rows] = _blend_rows(field[rows].swapaxes(0, 1), *columns).swapaxes(0, 1)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> Field:
        return _blend_rows(self._wide, self._sources[:, rows], self._weights[:, rows])

    def whole(self) -> Field:
        if math.prod(self.shape) <= BAND_CELLS:
            return self[:]
        result = np.empty(self.shape, np.float32)
        for rows in bands(len(result), result[0].size):
            _blend_rows(self._wide, self._sources[:, rows], self._weights[:, rows], result[rows])
        return result


def resampled(field: Field, size: int | tuple[int, ...], cubic: bool = True) -> Field | Resampled:
    shape = size if isinstance(size, tuple) else (size, size)
    return field if field.shape[:2] == shape else Resampled(field, shape, cubic)


def resample(field: Field, size: int | tuple[int, ...], cubic: bool = True) -> Field:
    """Catmull-Rom or linear interpolation to a square size or a shape. Axes after the second ride along."""
    return whole(resampled(field, size, cubic))


def whole(rows: Field | Resampled) -> Field:
    return rows.whole() if isinstance(rows, Resampled) else rows


def sample(rows_of: Field | Resampled, cells: Index) -> Field:
    """The values at some flat indices only. They must be sorted."""
    height, width = rows_of.shape
    values = np.empty(len(cells), np.float32)
    for rows in bands(height, width):
        first, last = cells.searchsorted([rows.start * width, rows.stop * width]).tolist()
        if last - first == (rows.stop - rows.start) * width:
            values[first:last] = rows_of[rows].ravel()
        elif last > first:
            values[first:last] = rows_of[rows].ravel()[cells[first:last] - rows.start * width]
    return values


def interpolate(field: Field, columns: NDArray[np.floating], rows: NDArray[np.floating]) -> Field:
    """Bilinear values anywhere. Beyond the edges they are those of the edges."""
    height, width = field.shape
    x, y = columns.clip(0, width - 1.001), rows.clip(0, height - 1.001)
    column, row = x.astype(np.intp), y.astype(np.intp)
    east, north = (x - column).astype(np.float32), (y - row).astype(np.float32)
    flat, cells = field.ravel(), row * width + column
    lower, upper = (mix(flat[start:].take(cells), flat[start + 1 :].take(cells), east) for start in (0, width))
    return mix(lower, upper, north)

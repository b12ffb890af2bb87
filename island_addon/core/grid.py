"""Square float32 grids that span -1 to 1, indexed [y, x], with samples on both edges.

No matrix products are used anywhere in the core: Blender builds its numpy without BLAS.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.float32]
Mask = NDArray[np.bool_]
Index = NDArray[np.intp]

COARSE = 64  # smooth fields are worked out at this size, whatever the mesh
REFERENCE = 128  # the size at which valleys, lakes and climate are decided
BAND_CELLS = 1 << 15  # a few arrays of this length stay in the processor's cache
_ZEROS, _ONES = np.zeros(BAND_CELLS, np.float32), np.ones(BAND_CELLS, np.float32)


@lru_cache(maxsize=64)
def axis(resolution: int) -> Field:
    positions = np.linspace(-1, 1, resolution).astype(np.float32)
    positions.flags.writeable = False
    return positions


def bands(length: int, width: int = 1) -> Iterator[slice]:
    step = max(1, BAND_CELLS // width)
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


def banded(formula: Callable[..., Field], *fields: "NDArray[Any] | Resampled") -> Field:
    """Apply a cell-by-cell formula a few rows at a time. Later fields may be one row or column."""
    height, width = fields[0].shape
    if height * width <= BAND_CELLS:
        return formula(*(field[:] for field in fields))
    result = np.empty((height, width), np.float32)
    for rows in bands(height, width):
        result[rows] = formula(*(field[rows] if len(field) > 1 else field for field in fields))
    return result


def ramp(low: float, high: float, values: Field) -> Field:
    """0 at low, 1 at high, and level beyond them."""
    scaled = values - low
    scaled *= 1 / (high - low)
    return clamp(scaled)


def _filled(constant: Field, like: Field) -> Field:
    """numpy takes the maximum with an array three times as fast as with a number."""
    return constant[: like.size].reshape(like.shape) if like.size <= len(constant) else constant[:1]


def positive(values: Field) -> Field:
    return np.maximum(values, _filled(_ZEROS, values))


def clamp(values: Field) -> Field:
    """Clip to 0..1, in place."""
    np.maximum(values, _filled(_ZEROS, values), out=values)
    return np.minimum(values, _filled(_ONES, values), out=values)


def between(values: Field, low: float, high: float) -> Field:
    """Clip in place."""
    np.maximum(values, np.float32(low), out=values)
    return np.minimum(values, np.float32(high), out=values)


def smoothstep(low: float, high: float, values: Field) -> Field:
    t = ramp(low, high, values)
    return t * t * (3 - 2 * t)


def mix(start: Field, end: Field | float, share: Field | float) -> Field:
    return start + (end - start) * share


@lru_cache(maxsize=64)
def _taps(source: int, target: int, cubic: bool) -> tuple[Index, Field]:
    position = np.linspace(0, source - 1, target)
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

    def __init__(self, field: Field, shape: tuple[int, ...], cubic: bool = True) -> None:
        self.shape = (*shape, *field.shape[2:])
        self._sources, self._weights = _taps(len(field), shape[0], cubic)
        self._wide = np.empty((len(field), *self.shape[1:]), np.float32)
        columns = _taps(field.shape[1], shape[1], cubic)
        # Whole rows copy fastest, so the columns are turned into rows for their pass.
        for rows in bands(len(field), shape[1]):
            self._wide[rows] = _blend_rows(np.ascontiguousarray(field[rows].swapaxes(0, 1)), *columns).swapaxes(0, 1)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> Field:
        return _blend_rows(self._wide, self._sources[:, rows], self._weights[:, rows])

    def whole(self) -> Field:
        result = np.empty(self.shape, np.float32)
        for rows in bands(len(result), result[0].size):
            _blend_rows(self._wide, self._sources[:, rows], self._weights[:, rows], result[rows])
        return result


def resampled(field: Field, size: int | tuple[int, ...], cubic: bool = True) -> Field | Resampled:
    shape = size if isinstance(size, tuple) else (size, size)
    return field if field.shape[:2] == shape else Resampled(field, shape, cubic)


def resample(field: Field, size: int | tuple[int, ...], cubic: bool = True) -> Field:
    """Catmull-Rom or linear interpolation to a square size or a shape. Axes after the second ride along."""
    rows = resampled(field, size, cubic)
    return rows.whole() if isinstance(rows, Resampled) else rows


def sample(field: Field, resolution: int, cells: Index) -> Field:
    """Linear interpolation to another size, at some flat indices only. They must be sorted."""
    rows_of = resampled(field, resolution, cubic=False)
    values = np.empty(len(cells), np.float32)
    for rows in bands(resolution, resolution):
        first, last = cells.searchsorted([rows.start * resolution, rows.stop * resolution]).tolist()
        if last > first:
            values[first:last] = rows_of[rows].ravel()[cells[first:last] - rows.start * resolution]
    return values


def soften(field: Field, passes: int = 1) -> Field:
    """A 1-2-1 blur along both axes. It keeps the sum, since edges reflect."""
    for _ in range(passes):
        result = np.empty_like(field)
        for rows in bands(*field.shape):
            padded = field.take(np.arange(rows.start - 1, rows.stop + 1), 0, mode="clip")
            pairs = padded[:-1] + padded[1:]
            tall = pairs[:-1] + pairs[1:]
            tall *= 1 / 16
            flat, out = tall.ravel(), result[rows]
            pairs = flat[:-1] + flat[1:]
            np.add(pairs[:-1], pairs[1:], out=out.ravel()[1:-1])
            out[:, 0], out[:, -1] = 3 * tall[:, 0] + tall[:, 1], 3 * tall[:, -1] + tall[:, -2]
        field = result
    return field


@lru_cache(maxsize=16)
def _gaussian(resolution: int, radius: float) -> NDArray[np.float64]:
    frequencies = np.fft.fftfreq(resolution, 2 / (resolution - 1)) ** 2
    return np.exp(-2 * (np.pi * radius) ** 2 * (frequencies[: resolution // 2 + 1] + frequencies[:, None]))


def blurs(coarse: Field, *radii: float) -> list[Field]:
    """Wide Gaussian blurs, which wrap around the edges. For coarse grids only."""
    size = len(coarse)
    spectrum = np.fft.fft(np.fft.rfft(coarse), axis=0)
    return [
        np.fft.irfft(np.fft.ifft(spectrum * _gaussian(size, each), axis=0), size).astype(np.float32) for each in radii
    ]


def gradient(field: Field) -> tuple[Field, Field]:
    """Central differences per cell, east and north. They are one-sided at the edges."""
    east, north = np.empty_like(field), np.empty_like(field)
    flat = field.ravel()
    np.subtract(flat[2:], flat[:-2], out=east.ravel()[1:-1])
    np.subtract(field[2:], field[:-2], out=north[1:-1])
    east[:, 0], east[:, -1] = 2 * (field[:, 1] - field[:, 0]), 2 * (field[:, -1] - field[:, -2])
    north[0], north[-1] = 2 * (field[1] - field[0]), 2 * (field[-1] - field[-2])
    east *= 0.5
    north *= 0.5
    return east, north


def scattered(cells: Index, values: Field, resolution: int) -> Field:
    """A grid with the values at their flat indices, and 0 elsewhere."""
    field = np.zeros((resolution, resolution), np.float32)
    field.ravel()[cells] = values
    return field


def unit_normals(east: Field, north: Field) -> Field:
    """From rise over run."""
    up = 1 / np.sqrt(1 + east * east + north * north)
    return np.stack([-east * up, -north * up, up], -1)

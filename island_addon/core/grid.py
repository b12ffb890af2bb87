"""Square float32 grids that span -1 to 1, indexed [y, x], with samples on both edges."""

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


def axis(resolution: int) -> Field:
    return np.arange(resolution, dtype=np.float32) * (2 / (resolution - 1)) - 1


def bands(length: int, width: int = 1) -> Iterator[slice]:
    step = max(1, BAND_CELLS // width)
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


def banded(formula: Callable[..., Field], *fields: NDArray[Any]) -> Field:
    """Apply a cell-by-cell formula a few rows at a time. A field of one row or column broadcasts."""
    height, width = (max(field.shape[side] for field in fields) for side in (0, 1))
    result = np.empty((height, width), np.float32)
    for rows in bands(height, width):
        result[rows] = formula(*(field[rows] if len(field) > 1 else field for field in fields))
    return result


def ramp(low: float, high: float, values: Field) -> Field:
    """0 at low, 1 at high, and level beyond them."""
    scaled = values - low
    scaled *= 1 / (high - low)
    return clamp(scaled)


def clamp(values: Field, low: float = 0, high: float = 1) -> Field:
    """Clip in place, without the overhead that np.clip has on small arrays."""
    np.maximum(values, np.float32(low), out=values)
    np.minimum(values, np.float32(high), out=values)
    return values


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
    return np.clip(cell + offsets[:, None], 0, source - 1), np.array(catmull_rom if cubic else [s, t], np.float32)


def _resample_rows(field: Field, count: int, cubic: bool) -> Field:
    sources, weights = _taps(len(field), count, cubic)
    result = np.empty((count, *field.shape[1:]), np.float32)
    for rows in bands(count, field[0].size):
        np.einsum("kr,kr...->r...", weights[:, rows], field.take(sources[:, rows], 0), out=result[rows])
    return result


def resample(field: Field, resolution: int, cubic: bool = True) -> Field:
    """Catmull-Rom or linear interpolation to another size. Axes after the second ride along."""
    if len(field) == resolution:
        return field
    # Whole rows copy fastest, so columns are done as rows while the array is still small.
    if resolution > len(field):
        return _resample_rows(_turned(_resample_rows(_turned(field), resolution, cubic)), resolution, cubic)
    return _turned(_resample_rows(_turned(_resample_rows(field, resolution, cubic)), resolution, cubic))


def _turned(field: Field) -> Field:
    return np.ascontiguousarray(field.swapaxes(0, 1))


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
def _gaussian(resolution: int, radius: float) -> Field:
    offsets = axis(resolution)[:, None] - axis(resolution)
    weights = np.exp(-0.5 * np.minimum((offsets / radius) ** 2, 60))
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


def blur(coarse: Field, radius: float) -> Field:
    """A wide Gaussian blur, for coarse grids only."""
    weights = _gaussian(len(coarse), radius)
    return weights @ coarse @ weights.T


def gradient(field: Field) -> tuple[Field, Field]:
    """Central differences per cell, east and north. They are 0 across the edges."""
    east, north = np.empty_like(field), np.empty_like(field)
    flat = field.ravel()
    np.subtract(flat[2:], flat[:-2], out=east.ravel()[1:-1])
    np.subtract(field[2:], field[:-2], out=north[1:-1])
    east[:, 0] = east[:, -1] = north[0] = north[-1] = 0
    east *= 0.5
    north *= 0.5
    return east, north


def scattered(cells: Index, values: Field, resolution: int) -> Field:
    """A grid with the values at their flat indices, and 0 elsewhere."""
    field = np.zeros((resolution, resolution), np.float32)
    field.ravel()[cells] = values
    return field

"""Cell-by-cell arithmetic on float32 fields."""

import math
from functools import lru_cache

import numpy as np

from .grid import BAND_CELLS, Field

_ZEROS, _ONES = np.zeros(BAND_CELLS, np.float32), np.ones(BAND_CELLS, np.float32)


def ramp(low: float, high: float, values: Field) -> Field:
    """0 at low, 1 at high, and level beyond them."""
    scaled = values - low
    scaled *= 1 / (high - low)
    return clamp(scaled)


@lru_cache(maxsize=256)
def _zeros_and_ones(shape: tuple[int, ...]) -> tuple[Field, Field]:
    """numpy takes the maximum with an array three times as fast as with a number."""
    if (size := math.prod(shape)) > BAND_CELLS:
        return _ZEROS[:1], _ONES[:1]
    return _ZEROS[:size].reshape(shape), _ONES[:size].reshape(shape)


def positive(values: Field) -> Field:
    return np.maximum(values, _zeros_and_ones(values.shape)[0])


def clamp(values: Field) -> Field:
    """Clip to 0..1, in place."""
    zeros, ones = _zeros_and_ones(values.shape)
    return np.minimum(np.maximum(values, zeros, out=values), ones, out=values)


def between(values: Field, low: float, high: float) -> Field:
    """Clip in place."""
    np.maximum(values, np.float32(low), out=values)
    return np.minimum(values, np.float32(high), out=values)


def smoothstep(low: float, high: float, values: Field) -> Field:
    t = ramp(low, high, values)
    return t * t * (3 - 2 * t)


def mix(start: Field, end: Field | float, share: Field | float) -> Field:
    return start + (end - start) * share


def srgb_encoded(linear: Field) -> Field:
    return np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)

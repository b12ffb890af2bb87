"""Cell-by-cell arithmetic on float32 fields."""

import numpy as np

from .grid import BAND_CELLS, Field

_ZEROS, _ONES = np.zeros(BAND_CELLS, np.float32), np.ones(BAND_CELLS, np.float32)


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

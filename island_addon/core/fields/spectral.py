"""Spectral synthesis: Gaussian Fourier coefficients with power |k|^-beta."""

import math
from functools import lru_cache

import numpy as np

from ..grid import Field, resample

REFERENCE_SIZE = 128  # the variance is 1 here; finer grids add a little on top
FIRST_SHELL = 16


def _power_law(size: int, beta: float, lowest: float) -> Field:
    north = np.fft.fftfreq(size, 1 / size).astype(np.float32)[:, None]
    east = np.arange(size // 2, dtype=np.float32)
    squared = east * east + north * north
    amplitude = np.maximum(squared, 1) ** np.float32(-beta / 4)
    amplitude *= (squared >= lowest**2) & (squared < (size // 2) ** 2)
    # The inverse real transform counts every column twice but the first.
    amplitude[:, 0] *= math.sqrt(2)
    return amplitude


@lru_cache(maxsize=32)
def _reference(beta: float, lowest: float) -> tuple[Field, float]:
    amplitude = _power_law(REFERENCE_SIZE, beta, lowest)
    power = amplitude.astype(np.float64) ** 2
    return amplitude, math.sqrt(4 * power[:, 1:].sum() + power[:, 0].sum())


_small_power_law = lru_cache(maxsize=32)(_power_law)


def spectral_tile(size: int, beta: float, random: np.random.Generator, lowest: float = 1) -> Field:
    """A periodic field on a power-of-two grid, with no wave longer than 1 / lowest of the tile.

    Coefficients are drawn in square shells from the lowest frequencies outward,
    so a larger tile has the same waves as a smaller one, and finer ones besides.
    """
    half = max(size // 2, FIRST_SHELL)
    noise = np.empty((2 * half, half), np.complex64)

    def fill(block: np.ndarray) -> None:
        block[:] = random.standard_normal((*block.shape, 2), dtype=np.float32).view(np.complex64)[..., 0]

    fill(noise[:FIRST_SHELL, :FIRST_SHELL])
    fill(noise[-FIRST_SHELL:, :FIRST_SHELL])
    inner = FIRST_SHELL
    while inner < half:
        outer = 2 * inner
        fill(noise[:inner, inner:outer])
        fill(noise[-inner:, inner:outer])
        fill(noise[inner:outer, :outer])
        fill(noise[-outer:-inner, :outer])
        inner = outer
    noise *= (_small_power_law if size <= 512 else _power_law)(2 * half, beta, lowest)
    field = np.fft.irfft(np.fft.ifft(noise, axis=0), 2 * half).astype(np.float32, copy=False)
    field *= 4 * half * half / _reference(beta, lowest)[1]
    return np.ascontiguousarray(field[:: 2 * half // size, :: 2 * half // size])


def spectral_field(
    resolution: int, beta: float, random: np.random.Generator, lowest: float = 1, finest: int = 4096
) -> Field:
    """One period of the field on any grid; opposite edges are equal. `finest` caps the tile's size."""
    size = min(finest, max(2 * FIRST_SHELL, 1 << math.ceil(math.log2(resolution / 1.2))))
    wrapped = np.empty((size + 1, size + 1), np.float32)
    wrapped[:-1, :-1] = spectral_tile(size, beta, random, lowest)
    wrapped[-1, :-1] = wrapped[0, :-1]
    wrapped[:, -1] = wrapped[:, 0]
    return resample(wrapped, resolution)

"""Spectral synthesis: Gaussian Fourier coefficients with power |k|^-beta."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..grid import Field, bands, resample

REFERENCE_SIZE = 128
FIRST_SHELL = 32


def _power_law(size: int, beta: float, lowest: float) -> Field:
    north = np.fft.fftfreq(size, 1 / size).astype(np.float32)[:, None]
    east = np.arange(size // 2, dtype=np.float32)
    squared = east * east + north * north
    amplitudes = np.exp(np.log(np.maximum(squared, 1)) * (-beta / 4))
    amplitudes *= (squared >= lowest**2) & (squared < (size // 2) ** 2)
    # The inverse real transform keeps only half the power of the first column.
    amplitudes[:, 0] *= math.sqrt(2)
    return amplitudes


@lru_cache(maxsize=8)
def unit_amplitudes(size: int, beta: float, lowest: float) -> Field:
    """Scaled for a variance of 1 up to REFERENCE_SIZE; finer waves add a little on top."""
    power = _power_law(min(size, REFERENCE_SIZE), beta, lowest).astype(np.float64) ** 2
    return _power_law(size, beta, lowest) * (1 / math.sqrt(4 * power[:, 1:].sum() + power[:, 0].sum()))


def complex_noise(random: np.random.Generator, shape: tuple[int, ...]) -> NDArray[np.complex64]:
    return random.standard_normal((*shape, 2), dtype=np.float32).view(np.complex64)[..., 0]


def spectral_tile(size: int, beta: float, random: np.random.Generator, lowest: float = 1) -> Field:
    """A periodic field with no wave longer than 1 / lowest of the tile. The size is a power of two.

    Coefficients are drawn in square shells from the lowest frequencies outward,
    so a larger tile has the same waves as a smaller one, and finer ones besides.
    """
    half = size // 2
    spectrum = np.empty((size, half), np.complex64)
    inner, outer = 0, FIRST_SHELL
    while inner < half:
        blocks = [spectrum[inner:outer, :outer], spectrum[size - outer : size - inner, :outer]]
        for block in blocks + [spectrum[:inner, inner:outer], spectrum[-inner:, inner:outer]] * (inner > 0):
            block[:] = complex_noise(random, block.shape)
        inner, outer = outer, 2 * outer
    spectrum *= unit_amplitudes(size, beta, lowest)
    # In bands, since numpy 1 transforms in double precision and would make four copies of it all.
    for columns in bands(half, 2 * size):
        spectrum[:, columns] = np.fft.ifft(spectrum[:, columns].T, norm="forward").T
    tile = np.empty((size, size), np.float32)
    for rows in bands(size, size):
        tile[rows] = np.fft.irfft(spectrum[rows], size, norm="forward")
    return tile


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

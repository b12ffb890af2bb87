"""Spectral synthesis: Gaussian Fourier coefficients with power |k|^-beta."""

import itertools
import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..raster.grid import REFERENCE, Field, bands

Spectrum = NDArray[np.complex64]
SHELL = 32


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
    """Scaled for a variance of 1 up to the reference size; finer waves add a little on top."""
    power = _power_law(min(size, REFERENCE) if lowest < REFERENCE / 4 else size, beta, lowest).astype(np.float64) ** 2
    return _power_law(size, beta, lowest) * (1 / math.sqrt(4 * power[:, 1:].sum() + power[:, 0].sum()))


def complex_noise(random: np.random.Generator, shape: tuple[int, ...]) -> Spectrum:
    return random.standard_normal((*shape, 2), dtype=np.float32).view(np.complex64)[..., 0]


def white_spectrum(half: int, random: np.random.Generator) -> Spectrum:
    """Noise for the frequencies [-half, half) north by [0, half) east, in FFT order.

    It is drawn in square shells from the lowest frequencies outward, so a larger
    spectrum has the same waves as a smaller one, and finer ones besides.
    """
    shells = [0]
    while shells[-1] < half:
        shells.append(shells[-1] + max(SHELL, 1 << shells[-1].bit_length() >> 3))
    size = 2 * shells[-1]
    spectrum = np.empty((size, size // 2), np.complex64)
    for inner, outer in itertools.pairwise(shells):
        blocks = [spectrum[inner:outer, :outer], spectrum[size - outer : size - inner, :outer]]
        for block in blocks + [spectrum[:inner, inner:outer], spectrum[-inner:, inner:outer]] * (inner > 0):
            block[:] = complex_noise(random, block.shape)
    return spectrum if size == 2 * half else np.concatenate([spectrum[:half, :half], spectrum[-half:, :half]])


def synthesize(spectrum: Spectrum, samples: int) -> Field:
    """The first samples × samples of the periodic field; the spectrum is used up."""
    size, kept = len(spectrum), min(samples, len(spectrum))
    # In bands, since numpy 1 transforms in double precision and would make four copies of it all.
    for columns in bands(spectrum.shape[1], size):
        spectrum[:kept, columns] = np.fft.ifft(spectrum[:, columns].T, norm="forward")[:, :kept].T
    field = np.empty((samples, samples), np.float32)
    for rows in bands(kept, size):
        field[rows, :kept] = np.fft.irfft(spectrum[rows], size, norm="forward")[:, :kept]
    if samples > size:
        field[:size, size] = field[:size, 0]
        field[size] = field[0]
    return field


def spectral_tile(
    cells: int, beta: float, random: np.random.Generator, lowest: float = 1, highest: float = math.inf
) -> Field:
    """One period on cells + 1 samples, so opposite edges are equal. From `lowest` to `highest` waves fit across it."""
    if cells < 8 or cells % 2:
        raise ValueError(f"cells must be an even number from 8, not {cells}")
    spectrum = white_spectrum(cells // 2, random)
    spectrum *= unit_amplitudes(cells, beta, lowest)
    if highest < cells / 2:
        spectrum *= _power_law(cells, beta, highest) == 0
    return synthesize(spectrum, cells + 1)

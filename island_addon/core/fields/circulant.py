"""Exact fields on a grid, by circulant embedding.

On a large enough torus the covariance matrix is diagonal in Fourier space. If none of its
eigenvalues is negative, noise scaled by their roots has exactly that covariance on the grid.
Brownian motion is not stationary, so it uses Stein's embedding: a stationary field whose
steps are short by a quadratic term, which a random tilt then supplies.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..raster.grid import Field, Reals, bands
from .covariance import Covariance
from .spectral import synthesize, white_spectrum

LARGEST_TORUS = 16384
STATIONARY_TORI = (2, 3, 4, 8)  # in widths of the grid
STEIN_TORI = (2.5, 2.7, 3, 3.375, 4)
TOLERANCE = 1e-7  # share of the variance that may be negative through rounding


class Embedding(NamedTuple):
    amplitudes: Field  # for the frequencies 0 to half, north and east
    tilt: float  # deviation of the random slope


def circulant_field(resolution: int, covariance: Covariance, random: np.random.Generator, tile: bool = False) -> Field:
    """Samples from 0 to 1 on both axes. With `tile`, the covariance is that of the model wrapped round."""
    if resolution < 2:
        raise ValueError(f"resolution must be at least 2, not {resolution}")
    amplitudes, tilt = _embedding(resolution - 1, covariance, tile)
    half = len(amplitudes) - 1
    slopes = random.standard_normal(2, np.float32) * np.float32(tilt)
    spectrum = np.empty((2 * half, half + 1), np.complex64)
    spectrum[:, :half] = white_spectrum(half, random)
    spectrum[:, half] = random.standard_normal(4 * half, np.float32).view(np.complex64)
    spectrum[:half] *= amplitudes[:half]
    spectrum[half:] *= amplitudes[:0:-1]
    field = synthesize(spectrum, resolution)
    if not covariance.stationary:
        along = np.linspace(0, 1, resolution, dtype=np.float32)
        field += along * slopes[0] - field[0, 0]
        field += along[:, None] * slopes[1]
    return field


@lru_cache(maxsize=6)
def _embedding(cells: int, covariance: Covariance, tile: bool) -> Embedding:
    if tile:
        if not covariance.stationary:
            raise ValueError("fractional Brownian motion cannot tile; choose another covariance")
        if cells % 2:
            raise ValueError(f"a tiling field needs an odd resolution, not {cells + 1}")
        return _embedded(cells, cells, covariance) or _refuse(covariance)
    for widths in STATIONARY_TORI if covariance.stationary else STEIN_TORI:
        # A small grid rules most tori out cheaply.
        if cells > 128 and not _embedded(64, _fast_length(64 * widths), covariance):
            continue
        if (torus := _fast_length(cells * widths)) > LARGEST_TORUS:
            raise ValueError(f"this field needs an embedding of {torus}², past the limit of {LARGEST_TORUS}²")
        if embedding := _embedded(cells, torus, covariance):
            return embedding
    return _refuse(covariance)


def _refuse(covariance: Covariance) -> Embedding:
    raise ValueError(
        f"circulant embedding fails for {covariance.model} with length {covariance.length:g}:"
        " some eigenvalues are negative, so the field would be wrong. Choose a shorter length"
    )


def _fast_length(least: float) -> int:
    """The next even number with no prime factor above 5."""
    odd_parts = (3**threes * 5**fives for threes in range(7) for fives in range(5))
    result: int = min(part << max(1, math.ceil(math.log2(least / part))) for part in odd_parts)
    return result


def _stein(power: float, reach: float) -> tuple[Callable[[Reals], Reals], float]:
    """A covariance that is 0 beyond `reach` diagonals of the grid, and the tilt that goes with it."""
    tail = power * (2 - power) / (3 * reach * (reach**2 - 1))
    quadratic = (power - tail * (reach - 1) ** 2 * (reach + 2)) / 2
    constant = tail * (reach - 1) ** 3 + 1 - quadratic
    scale = 2 ** (power / 2) / 2  # from diagonals to widths, and to steps of variance r^power

    def at_distance(distance: Reals) -> Reals:
        r = distance * math.sqrt(0.5)
        near, left = r < 1, np.maximum(reach - r, 0)
        values = tail * left * left * left / np.maximum(r, 1)
        r = r[near]
        values[near] = constant - r**power + quadratic * r * r
        return values * scale

    return at_distance, math.sqrt(max(quadratic, 0) * scale)


def _embedded(cells: int, torus: int, covariance: Covariance) -> Embedding | None:
    half = torus // 2
    at_distance: Callable[[Reals], Reals]
    at_distance, tilt, reach = covariance.at_distance, 0.0, half
    if not covariance.stationary:
        # It may reach round the torus as far as the grid's other side.
        reach = torus - cells
        at_distance, tilt = _stein(covariance.power, reach / cells * math.sqrt(0.5))
    elif torus == cells:
        reach = cells
    squares = (np.arange(reach + 1) / cells) ** 2
    quarter = np.empty((reach + 1, reach + 1))
    for rows in bands(reach + 1, reach + 1):
        quarter[rows, rows.start :] = block = at_distance(np.sqrt(squares[rows.start :] + squares[rows, None]))
        quarter[rows.start :, rows] = block.T
    eigenvalues = _even_transform(_even_transform(quarter, torus), torus)
    if -eigenvalues[eigenvalues < 0].sum() > TOLERANCE * eigenvalues.sum() + 1e-12:
        return None
    amplitudes = np.sqrt(np.maximum(eigenvalues.astype(np.float32), 0) * (0.5 / torus**2))
    amplitudes[:, [0, half]] *= math.sqrt(2)
    return Embedding(amplitudes, tilt)


def _even_transform(table: Reals, torus: int) -> Reals:
    """The Fourier transform of each row, mirrored about 0 and wrapped round the torus. Comes out transposed."""
    half, length = torus // 2, table.shape[1]
    result = np.empty((half + 1, len(table)))
    for rows in bands(len(table), half):
        folded = table[rows, : half + 1].copy()
        if length > half + 1:
            folded[:, torus - length + 1 :] += table[rows, : half - 1 : -1]
        result[:, rows] = np.fft.irfft(folded, torus, norm="forward")[:, : half + 1].T
    return result

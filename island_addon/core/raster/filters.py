"""Blurs and slopes."""

from functools import lru_cache

import numpy as np

from .grid import Field, Reals, bands


def soften(field: Field, passes: int = 1) -> Field:
    """A 1-2-1 blur along both axes. It keeps the sum, since edges reflect."""
    field = np.ascontiguousarray(field)  # or `take` would copy all of it for each band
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
def _gaussian(resolution: int, radius: float) -> Reals:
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


def unit_normals(east: Field, north: Field) -> Field:
    """From rise over run."""
    up = 1 / np.sqrt(1 + east * east + north * north)
    return np.stack([-east * up, -north * up, up], -1)

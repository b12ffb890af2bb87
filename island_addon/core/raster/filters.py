"""Blurs and slopes."""

import math
from functools import lru_cache

import numpy as np

from .edges import Edges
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


def softened(edges: Edges, field: Field, passes: int = 1) -> Field:
    """`soften`, across any seams."""
    return edges.filtered(lambda each: soften(each, passes), field, passes)


@lru_cache(maxsize=32)
def _gaussian(shape: tuple[int, ...], deviation: float) -> Reals:
    squared = np.fft.rfftfreq(shape[1]) ** 2 + np.fft.fftfreq(shape[0])[:, None] ** 2
    return np.exp(-2 * (np.pi * deviation) ** 2 * squared)


def blurs(coarse: Field, edges: Edges, *deviations: float) -> list[Field]:
    """Wide Gaussian blurs, with their deviations in cells. For coarse grids only."""
    margin = 4 * math.ceil(max(deviations) / 2)
    padded = edges.padded(coarse, margin)
    spectrum = np.fft.fft(np.fft.rfft(padded), axis=0)
    blurred = (
        np.fft.irfft(np.fft.ifft(spectrum * _gaussian(padded.shape, each), axis=0), padded.shape[1])
        for each in deviations
    )
    return [edges.cropped(each.astype(np.float32), margin) for each in blurred]


def dilate(field: Field, radius: int) -> Field:
    """The greatest value within a square."""
    for _ in range(2):
        result, reach = field.copy(), 0
        while reach < radius:
            step, before = min(2 * reach + 1, radius - reach), result.copy()
            np.maximum(result[step:], before[:-step], out=result[step:])
            np.maximum(result[:-step], before[step:], out=result[:-step])
            reach += step
        field = result.T
    return np.ascontiguousarray(field)


def steepness(field: Field) -> Field:
    """Per cell."""
    east, north = gradient(field)
    return np.sqrt(east * east + north * north)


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

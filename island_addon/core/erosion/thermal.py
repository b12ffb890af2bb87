"""Thermal erosion (Musgrave, Kolb and Mace 1989): material slides where the slope exceeds the talus angle."""

import numpy as np

from ..raster.filters import gradient
from ..raster.grid import Field, bands

RATE = 0.2  # explicit diffusion on a square grid is stable up to 0.25


def crumble(heights: Field, talus: float, strength: float = 1) -> Field:
    """One step. `talus` is a height per cell. What one cell loses, its neighbour gains."""
    result = np.empty_like(heights)
    for rows in bands(*heights.shape):
        start = max(rows.start - 2, 0)
        result[rows] = _slide(heights[start : rows.stop + 2], talus, strength)[rows.start - start : rows.stop - start]
    return result


def _slide(heights: Field, talus: float, strength: float) -> Field:
    """The flux across a face depends on the full gradient there, so heaps come out round."""
    width, flat, result = heights.shape[1], heights.ravel(), heights.copy()
    east, north = gradient(heights)
    for stride, sideways in (1, north.ravel()), (width, east.ravel()):
        rise = flat[stride:] - flat[:-stride]
        across = (sideways[stride:] + sideways[:-stride]) * 0.5
        slope = np.sqrt(rise * rise + across * across)
        flux = rise * (1 - talus / np.maximum(slope, np.float32(talus))) * (RATE * strength)
        if stride == 1:
            flux[width - 1 :: width] = 0
        result.ravel()[:-stride] += flux
        result.ravel()[stride:] -= flux
    return result

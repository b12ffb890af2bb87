"""Widens river cuts into V-shaped valleys with sharp divides, by removing what stands too steep."""

import numpy as np

from ..raster.arithmetic import positive
from ..raster.grid import Field, bands


def slide(heights: Field, steepest: float) -> Field:
    """Lower each cell until its slope from below is at most `steepest` per cell.

    One upwind step of |∇h| = steepest, which favours no direction of the grid.
    """
    width, flat, result = heights.shape[1], heights.ravel(), heights.copy()
    for band in bands(heights.size - 2 * width):
        start, stop = band.start + width, band.stop + width
        across = np.minimum(flat[start - 1 : stop - 1], flat[start + 1 : stop + 1])
        along = np.minimum(flat[band], flat[start + width : stop + width])
        gap = np.minimum(np.abs(across - along), np.float32(steepest))
        foot = positive(np.minimum(across, along))
        highest = foot + 0.5 * (gap + np.sqrt(2 * steepest**2 - gap * gap))
        np.minimum(flat[start:stop], highest, out=result.ravel()[start:stop])
    return result

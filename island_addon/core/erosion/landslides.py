"""Threshold hillslopes: what stands too steep is removed, which leaves sharp divides."""

import numpy as np

from ..raster.arithmetic import positive
from ..raster.grid import Field, bands


def slide(heights: Field, steepest: Field) -> Field:
    """Lower each cell until its slope from below is at most `steepest` per cell. The grid's edge stays.

    One upwind step of the eikonal equation |∇h| = steepest, which favours no direction of the grid.
    """
    width, flat, result = heights.shape[1], heights.ravel(), heights.copy()
    for band in bands(heights.size - 2 * width):
        start, stop = band.start + width, band.stop + width
        limit = steepest.ravel()[start:stop]
        across = np.minimum(flat[start - 1 : stop - 1], flat[start + 1 : stop + 1])
        along = np.minimum(flat[band], flat[start + width : stop + width])
        gap = np.minimum(np.abs(across - along), limit)
        highest = positive(np.minimum(across, along)) + 0.5 * (gap + np.sqrt(2 * limit * limit - gap * gap))
        np.minimum(flat[start:stop], highest, out=result.ravel()[start:stop])
    result[:, 0], result[:, -1] = heights[:, 0], heights[:, -1]  # in a flat array they saw the other side
    return result

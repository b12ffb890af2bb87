"""Moisture on the coarse grid: patches of its own, and rain that the mountains wring from the wind."""

import math

import numpy as np

from ..fields.smooth import Variation
from ..raster.arithmetic import positive
from ..raster.edges import Edges
from ..raster.filters import blurs
from ..raster.grid import COARSE, Field
from ..raster.resampling import resample

UPWIND_CELLS = np.array([2, 4, 7, 11, 16])


def moisture_pattern(
    variation: Variation, wind_direction: float, rain_shadow: float, edges: Edges, heights: Field
) -> Field:
    """What each place has over or under the island's moisture."""
    pattern = 0.09 * variation.moisture
    coarse = positive(resample(heights, COARSE, cubic=False))
    coarse *= 1 / max(float(coarse.max()), 1e-9)
    margin = int(UPWIND_CELLS[-1])
    padded = np.zeros((COARSE + 2 * margin,) * 2, np.float32)
    padded[margin:-margin, margin:-margin] = coarse
    if edges is not Edges.SEA:
        padded = edges.padded(coarse, margin)
    bearing = math.radians(wind_direction)
    barrier = coarse.copy()
    for distance in UPWIND_CELLS.tolist():
        row, column = (margin + round(distance * toward) for toward in (math.cos(bearing), math.sin(bearing)))
        np.maximum(barrier, padded[row : row + COARSE, column : column + COARSE], out=barrier)
    (shadow,) = blurs(barrier - coarse, 0.05)
    return edges.joined(pattern + rain_shadow * (0.15 - np.minimum(1.3 * shadow, 0.55)))

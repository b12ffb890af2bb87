"""Moisture on a coarse grid: patches of its own, and rain that the mountains wring from the wind."""

import math

import numpy as np

from ..raster.arithmetic import positive
from ..raster.edges import Edges
from ..raster.filters import blurs
from ..raster.grid import Field
from ..raster.resampling import resample
from ..raster.window import Layer
from ..state import Domain, Land

UPWIND_CELLS = 2, 4, 7, 11, 16


def moisture_pattern(wind_direction: float, rain_shadow: float, domain: Domain, noise: Field, land: Land) -> Layer:
    """What each place has over or under the climate's moisture."""
    window, edges, margin = domain.window.halved(), domain.edges, UPWIND_CELLS[-1]
    coarse = positive(resample(land.ground, window.shape, cubic=False))
    padded = np.pad(coarse, margin) if edges is Edges.SEA else edges.padded(coarse, margin)
    bearing, barrier = math.radians(wind_direction), coarse.copy()
    for distance in UPWIND_CELLS:
        row, column = (margin + round(distance * toward) for toward in (math.cos(bearing), math.sin(bearing)))
        np.maximum(barrier, padded[row : row + window.rows, column : column + window.columns], out=barrier)
    (shadow,) = blurs(barrier - coarse, edges, 1.6)
    return Layer(window, edges.joined(0.09 * noise + rain_shadow * (0.15 - np.minimum(1.3 * shadow, 0.55))))

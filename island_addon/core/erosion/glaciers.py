"""Fjords: ice followed the largest valleys and ground them into troughs below the sea."""

import numpy as np

from ..hydrology.courses import courses
from ..hydrology.depressions import drain
from ..hydrology.dry_cells import DryCells
from ..hydrology.routing import steepest_descent
from ..raster.arithmetic import smoothstep
from ..raster.grid import COARSE, Field
from ..raster.resampling import resample
from ..raster.strokes import draw


def troughs(heights: Field, extent: float) -> Field:
    """The share of its height that each cell loses."""
    coarse = resample(heights, COARSE, cubic=False)
    network = drain(coarse, steepest_descent(coarse, DryCells.of(coarse > 0))).network
    source_area = 0.03 * 0.1**extent
    ice = courses(network, network.drainage_area() / coarse.size, source_area)
    radii = 0.035 + 0.3 * np.sqrt(np.minimum(ice.flow - source_area, 0.04))
    depths = np.minimum(ice.flow / source_area - 0.6, 1)

    def profile(batch: slice, along: Field, distance2: Field) -> Field:
        result: Field = smoothstep(1, 0.4, np.sqrt(distance2) / radii[batch]) * depths[batch]
        return result

    loss = np.zeros_like(heights)
    draw(loss, ice.starts, ice.ends, float(radii.max(initial=0)), profile)
    return loss * (0.97 * min(1, 5 * extent))

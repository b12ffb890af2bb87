"""Fjords: ice followed the largest valleys and ground them into troughs below the sea."""

import math

import numpy as np

from ..raster.arithmetic import smoothstep
from ..raster.filters import soften
from ..raster.grid import Field
from ..raster.indexing import gather, indices_of
from ..raster.strokes import draw
from ..state import Domain
from .valleys import Valleys

ICE_AREA = 0.02, 0.25  # that feeds a glacier with Fjords at 0, and the factor on that at 1


def troughs(extent: float, domain: Domain, plan: Valleys) -> Field:
    """The share of its height that each cell loses."""
    window, least = domain.window, ICE_AREA[0] * ICE_AREA[1] ** extent
    cells = indices_of(plan.area > 0.18 * least)
    rows, columns = np.divmod(cells, window.columns)
    places, area = window.in_sizes(columns + 1j * rows), gather(plan.area, cells)[:, None, None]
    radii = 0.016 + 0.13 * np.sqrt(np.minimum(area, np.float32(0.03)))
    depths = smoothstep(-1.7, 0.8, np.log(area / least))

    def profile(batch: slice, along: Field, distance2: Field) -> Field:
        return smoothstep(1, 0.35, np.sqrt(distance2) / radii[batch]) * depths[batch]

    loss = np.zeros(window.shape, np.float32)
    draw(loss, window, places, places, float(radii.max(initial=0)), profile)
    return soften(loss) * math.pow(extent, 0.8) * min(1, 8 * extent)

"""Puts the peak exactly at the height that was asked for."""

import numpy as np

from ..raster.arithmetic import ramp
from ..raster.edges import Edges
from ..raster.indexing import gather, indices_of
from ..state import Land

TOP = 0.7  # share of the peak's height above which ground may move
MOST = 0.1  # that the top alone makes up


def with_peak(edges: Edges, measured: Land, land: Land) -> Land:
    """Fine detail moves the summit a little. Only the top makes up for that, so the rest stays put.

    The peak is that of `measured`, which may be the same land without its features.
    """
    ground, peak = land.ground.copy(), float(measured.ground.max())
    if peak <= 0:
        if (
            edges is Edges.SEA and measured is land
        ):  # the grid is too coarse to catch the land: raise its shallowest point
            ground.ravel()[ground.argmax()] = 1
        return land.with_ground(ground)
    if abs(peak - 1) > MOST:
        nearer = min(max(peak, 1 - MOST), 1 + MOST)
        ground, peak = np.where(ground > 0, ground * (nearer / peak), ground), nearer
    top = indices_of(ground > TOP * peak)
    heights = gather(ground, top)
    ground.ravel()[top] = heights + np.square(ramp(TOP * peak, peak, heights)) * (1 - peak)
    return land.with_ground(ground)

"""Turns the cells that much water runs through into smooth line segments."""

from typing import NamedTuple

import numpy as np

from ..raster.grid import Field, Index
from ..raster.indexing import gather, indices_of
from ..raster.strokes import Points
from .routing import Network


class Courses(NamedTuple):
    starts: Points
    ends: Points
    flow: Field  # [segment, 1, 1], ready to meet the windows that strokes are drawn in


def courses(network: Network, area: Field, source_area: float) -> Courses:
    width = network.land.width
    chosen = indices_of(area > source_area)
    cells, targets = gather(network.land.cells, chosen), gather(network.targets, chosen)

    def points(cells: Index) -> Points:
        rows, columns = np.divmod(cells, width)
        result: Points = (columns + 1j * rows) * (2 / (width - 1)) - (1 + 1j)
        return result

    # Averaging each point with those downstream irons out the grid's zigzag.
    onward = np.minimum(np.searchsorted(cells, targets), len(cells) - 1)
    goes_on = gather(cells, onward) == targets
    starts = points(cells)
    steps = points(targets) - starts
    if network.land.homes is not None:  # a step across the seam is one cell back, not a whole tile on
        parts, cell = steps.view(np.float64), 2 / (width - 1)
        parts[:] = np.where(np.abs(parts) > 1.5 * cell, -np.sign(parts) * cell, parts)
    for _ in range(2):
        starts, steps = starts + steps / 2, (steps + gather(steps, onward) * goes_on) / 2
    return Courses(starts, starts + steps, gather(area, chosen)[:, None, None])

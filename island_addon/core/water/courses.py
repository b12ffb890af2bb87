"""Turns the cells that much water runs through into smooth line segments."""

from typing import NamedTuple

import numpy as np

from ..grid import Field, Index
from ..strokes import Points
from .routing import Network


class Courses(NamedTuple):
    starts: Points
    ends: Points
    flow: Field  # [segment, 1, 1], ready to meet the windows that strokes are drawn in


def courses(network: Network, area: Field, source_area: float) -> Courses:
    width = network.land.width
    chosen = np.flatnonzero(area > source_area)
    cells, targets = network.land.cells.take(chosen), network.targets.take(chosen)

    def points(cells: Index) -> Points:
        rows, columns = np.divmod(cells, width)
        return (columns + 1j * rows) * (2 / (width - 1)) - (1 + 1j)

    # Averaging each point with those downstream irons out the grid's zigzag.
    onward = np.minimum(np.searchsorted(cells, targets), len(cells) - 1)
    goes_on = cells.take(onward) == targets
    starts, mouths = points(cells), points(targets)
    for _ in range(2):
        starts = (starts + np.where(goes_on, starts.take(onward), mouths)) / 2
    return Courses(starts, np.where(goes_on, starts.take(onward), mouths), area.take(chosen)[:, None, None])

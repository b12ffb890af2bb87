"""Gives each facet one colour: that of one of its vertices, since a mean of them would muddy the palette."""

from itertools import combinations

import numpy as np

from ..raster.grid import Field
from .topology import Numbers


def key_vertices(faces: Numbers, heights: Field, sea_level: float) -> Numbers:
    """Each face's vertex of middle height. One that reaches out of the sea takes its highest, and so is land."""
    rising, levels = list(faces.T), list(heights[faces.T])
    for low, high in combinations(range(len(rising)), 2):  # numpy's own sort is slow on such short rows
        swap = levels[low] > levels[high]
        for each in rising, levels:
            each[low], each[high] = np.where(swap, each[high], each[low]), np.where(swap, each[low], each[high])
    middle, highest = rising[len(rising) // 2], rising[-1]
    keys: Numbers = np.where((heights[middle] <= sea_level) & (heights[highest] > sea_level), highest, middle)
    return keys

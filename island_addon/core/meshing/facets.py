"""Gives each facet one colour: that of one of its vertices, since a mean of them would muddy the palette."""

import numpy as np

from ..raster.grid import Field
from .topology import Numbers


def key_vertices(faces: Numbers, heights: Field, sea_level: float) -> Numbers:
    """Each triangle's vertex of middle height. One that reaches out of the sea takes its highest, and so is land."""
    first, second, third = heights[faces.T]
    rises, goes_on, ends_higher = first <= second, second <= third, first <= third
    middle = np.where(rises == goes_on, faces[:, 1], np.where(rises == ends_higher, faces[:, 2], faces[:, 0]))
    highest = np.where(goes_on & ends_higher, faces[:, 2], np.where(rises, faces[:, 1], faces[:, 0]))
    return np.where((heights[middle] <= sea_level) & (heights[highest] > sea_level), highest, middle)

"""Gives each facet one colour: that of one of its vertices, since a mean of them would muddy the palette."""

import numpy as np

from ..raster.grid import Field
from .topology import Numbers


def key_vertices(faces: Numbers, heights: Field, sea_level: float) -> Numbers:
    """The vertex at each face's middle height. A face that reaches out of the sea takes its highest, and so is land."""
    rising = np.take_along_axis(faces, heights[faces].argsort(axis=1, kind="stable"), 1)
    middle, highest = rising[:, faces.shape[1] // 2], rising[:, -1]
    return np.where((heights[middle] <= sea_level) & (heights[highest] > sea_level), highest, middle)

"""The last of erosion: hard beds stand out of the bedrock, and sediment buries the bottoms of its valleys."""

import numpy as np

from ..raster.arithmetic import positive
from ..raster.grid import Field, bands
from ..raster.window import Layer
from ..state import Land
from ..tuning import Floors
from .hardness import beds_at
from .wear import Wear

MOST_RISE = 0.008  # of land that erosion may only wear down


def eroded(relief: float, rock_level: Layer, worn: Wear, ceiling: Field | None) -> Land:
    """With a `ceiling`, nothing ends much above it, nor above its peak."""
    window, bedrock = rock_level
    floor = window.view(worn.floor, worn.window)
    smooth = [window.view(each, worn.window, cubic=False) for each in (worn.bedding, worn.exposure, worn.patches)]
    ground, sediment, hardness = (np.empty(window.shape, np.float32) for _ in range(3))
    for rows in bands(*window.shape):
        bedding, exposure, patches = (each[rows] for each in smooth)
        hard, shift = beds_at(bedrock[rows] + bedding)
        rock = bedrock[rows] + shift * exposure
        np.multiply(positive(floor[rows] - rock), 1 - Floors.BURIED_RELIEF, out=sediment[rows])
        np.add(rock, sediment[rows], out=ground[rows])
        np.maximum(hard * exposure, patches, out=hardness[rows])
        if ceiling is not None:
            top: Field = np.maximum(ceiling[rows], np.float32(1))
            highest: Field = np.minimum(ceiling[rows] + MOST_RISE, top)
            np.minimum(ground[rows], highest, out=ground[rows])
    return Land.bare(window, relief, ground)._replace(sediment=sediment, hardness=hardness)

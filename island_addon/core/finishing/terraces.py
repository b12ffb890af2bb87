"""Table land, ledges and walls. The mapping of heights only ever rises, so water still runs the same way."""

import numpy as np

from ..params.settings import Terraces
from ..raster.arithmetic import mix, positive, smoothstep
from ..raster.grid import Field, banded
from ..state import Land


def terraced(terraces: Terraces, land: Land) -> Land:
    table, planing = 1 - 0.8 * terraces.plateau, 0.96 * min(1, 4 * terraces.plateau)
    lift = 1 / (table + (1 - table) * (1 - planing))  # so that the table is as high as the peak was
    step = table / (terraces.steps + 0.02)

    def formula(heights: Field) -> Field:
        heights = np.minimum(heights, table + (heights - table) * (1 - planing))
        layers = positive(heights) * (1 / step)
        within = layers - np.floor(layers)
        # From a ledge, a talus slope leads up to the next wall.
        stepped = 0.12 * within + 0.3 * smoothstep(0.25, 0.9, within) + 0.58 * smoothstep(0.7, 0.97, within)
        result: Field = (heights + (mix(within, stepped, terraces.strength) - within) * step) * lift
        return result

    return land.with_ground(banded(formula, land.ground))

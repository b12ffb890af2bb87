"""Table land, ledges and walls. The mapping of heights only ever rises, so water still runs the same way."""

import numpy as np

from ..params.settings import Terraces
from ..raster.arithmetic import mix, positive, smoothstep
from ..raster.grid import Field, banded


def terraced(terraces: Terraces, reference: Field, heights: Field) -> Field:
    table = max(float(reference.max()), 1e-6) * (1 - 0.8 * terraces.plateau)
    step = table / (terraces.steps + 0.02)

    def formula(heights: Field) -> Field:
        heights = np.minimum(heights, table + (heights - table) * (1 - 0.96 * min(1, 4 * terraces.plateau)))
        layers = positive(heights) * (1 / step)
        within = layers - np.floor(layers)
        # From a ledge, a talus slope leads up to the next wall.
        stepped = 0.12 * within + 0.3 * smoothstep(0.25, 0.9, within) + 0.58 * smoothstep(0.7, 0.97, within)
        result: Field = heights + (mix(within, stepped, terraces.strength) - within) * step
        return result

    return banded(formula, heights)

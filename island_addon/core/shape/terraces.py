"""Ledges and walls. The mapping of heights only ever rises, so water still runs the same way."""

import numpy as np

from ..grid import Field, banded, mix, smoothstep
from ..settings import Terraces


def terraced(terraces: Terraces, heights: Field) -> Field:
    step = max(float(heights.max()), 1e-6) / (terraces.steps + 0.12)

    def formula(heights: Field) -> Field:
        layers = np.maximum(heights, 0) * (1 / step)
        whole = np.floor(layers)
        within = layers - whole
        # A talus slope leads up to each wall, and the ledge lies on top of it.
        stepped = 0.25 * within + 0.75 * smoothstep(0.55, 0.85, within)
        return heights + (mix(within, stepped, terraces.strength) - within) * step

    return banded(formula, heights)

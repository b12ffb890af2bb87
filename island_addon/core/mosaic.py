"""Joins what was surveyed in neighbouring domains."""

from typing import Any

import numpy as np

from .raster.window import Window
from .state import Domain

MARGIN = 4


def mosaic(window: Window, domains: tuple[Domain, ...], *surveys: Any) -> Any:
    """Each survey is a named tuple of a window and the fields that cover it. They fade into each other."""
    first = surveys[0]
    cells = round(first.window.cells)
    around = window.covering(cells, MARGIN + cells // 3)
    sums = np.zeros((len(first), *around.shape), np.float32)
    for domain, survey in zip(domains, surveys, strict=True):
        if (here := around.overlap(survey.window)) and (there := survey.window.overlap(around)):
            weights = domain.weights(survey.window.shape)[there]
            for total, field in zip(sums, (1, *(each[there] for each in survey[1:])), strict=True):
                total[here] += field * weights
    return type(first)(around, *(sums[1:] / np.maximum(sums[0], np.float32(1e-6))))

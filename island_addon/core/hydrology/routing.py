"""D8 flow routing (O'Callaghan and Mark 1984): each land cell drains to one of its eight neighbours, its receiver.

Random weights on the slopes hide the grid's directions, as in Fairfield and Leymarie's Rho8 (1991).
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from ..engine.seeds import stream
from ..raster.grid import BAND_CELLS, Field, Index, bands
from ..raster.indexing import gather
from .dry_cells import DryCells
from .paths import FlowPaths

STEPS = ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1))  # (north, east)
DIRECTIONS = np.arange(1, 9, dtype=np.int32)[:, None]
JITTER_PERIOD = 16381


@lru_cache(maxsize=32)
def neighbour_offsets(width: int) -> Index:
    return np.array([north * width + east for north, east in STEPS])


@dataclass(frozen=True)
class Network:
    land: DryCells
    targets: Index  # flat grid index that each land cell drains to; a pit names itself

    def receivers(self) -> Index:
        """The number of each cell's target, then the outlet's. Pits count as outlets."""
        outlet = len(self.targets)
        receivers = np.empty(outlet + 1, np.intp)
        receivers[:-1] = gather(self.land.numbers, self.targets)
        receivers[:-1][self.targets == self.land.cells] = receivers[-1] = outlet
        return receivers

    def drainage_area(self) -> Field:
        return FlowPaths(self.receivers()).areas()

    def distances(self) -> Field:
        stride = np.abs(np.subtract(self.targets, self.land.cells, dtype=np.int32, casting="unsafe"))
        diagonal = (stride > 1) & (stride != self.land.width)
        return diagonal * np.float32(math.sqrt(2) - 1) + np.float32(1)


@cache
def _slope_weights() -> tuple[Field, Field]:
    """One over the distance to each neighbour: plain, and times random numbers."""
    plain = np.array([[1 / math.hypot(*step)] for step in STEPS[1:]], np.float32)
    return plain, plain * (0.15 + 0.85 * stream(0, "jitter").random((8, JITTER_PERIOD + BAND_CELLS), np.float32))


def steepest_descent(heights: Field, land: DryCells, jitter: int | None = None) -> Network:
    """`jitter` seeds the weights. Each belongs to its cell, so a change elsewhere leaves it alone."""
    flat, offsets = heights.ravel(), neighbour_offsets(land.width)
    if not len(land.cells):
        return Network(land, land.cells)
    first = int(land.cells[0])
    count = int(land.cells[-1]) - first + 1
    plain, jittered = _slope_weights()
    best = np.empty(count, np.int32)
    for band in bands(count, 4):
        start, stop = first + band.start, first + band.stop
        here, slopes = flat[start:stop], np.empty((8, stop - start), np.float32)
        for slope, offset in zip(slopes, offsets[1:].tolist(), strict=True):
            np.subtract(here, flat[start + offset : stop + offset], out=slope)
        if jitter is None:
            slopes *= plain
        else:
            slopes *= jittered[:, (jitter * 7919 + start) % JITTER_PERIOD :][:, : len(here)]
        # Positive floats order as their bits do, so the direction can ride in the lowest four.
        packed = slopes.view(np.int32)
        packed &= -16
        packed += DIRECTIONS
        packed.max(0, out=best[band], initial=16)
    return Network(land, land.home(land.cells + gather(offsets, gather(best, land.cells - first) & 15)))

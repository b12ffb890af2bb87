"""Sends each land cell's water to one of its eight neighbours, and sums along those paths.

Paths are followed by pointer doubling: round k links each cell to the one 2^k steps
downstream, so a path of any length takes about log2(length) array passes.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..grid import Field, Index, Mask, bands

STEPS = ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1))  # (north, east)
JITTER_PERIOD = 1 << 16


def neighbour_offsets(width: int) -> Index:
    return np.array([north * width + east for north, east in STEPS])


@dataclass(frozen=True)
class Land:
    """The cells that water runs over, numbered from 0. All others are outlets and share the next number."""

    width: int
    cells: Index  # flat grid index of each numbered cell
    numbers: NDArray[np.int32]  # number of each flat grid cell

    @staticmethod
    def of(mask: Mask) -> "Land":
        inner = np.zeros_like(mask)
        inner[1:-1, 1:-1] = mask[1:-1, 1:-1]
        cells = np.flatnonzero(inner)
        numbers = np.full(mask.size, len(cells), np.int32)
        numbers[cells] = np.arange(len(cells), dtype=np.int32)
        return Land(mask.shape[1], cells, numbers)


@dataclass(frozen=True)
class Network:
    land: Land
    targets: Index  # flat grid index that each land cell drains to; a pit names itself

    def receivers(self) -> Index:
        """The number of each cell's target, then the outlet's. Pits count as outlets."""
        outlet = len(self.targets)
        receivers = np.empty(outlet + 1, np.intp)
        receivers[:-1] = self.land.numbers.take(self.targets)
        receivers[:-1][self.targets == self.land.cells] = receivers[-1] = outlet
        return receivers

    def distances(self) -> Field:
        stride = np.abs(self.targets - self.land.cells)
        diagonal = (stride > 1) & (stride != self.land.width)
        return diagonal * np.float32(math.sqrt(2) - 1) + np.float32(1)


def slope_jitter(random: np.random.Generator, cells: int) -> Field:
    """Random weights on the slopes to the neighbours, which hide the grid's eight directions."""
    weights = random.random(min(cells, JITTER_PERIOD) + JITTER_PERIOD // 2 * (cells > JITTER_PERIOD // 2) + 512, np.float32)
    return weights * 0.85 + 0.15


def steepest_descent(heights: Field, land: Land, jitter: Field | None = None) -> Network:
    flat, offsets = heights.ravel(), neighbour_offsets(land.width)
    if not len(land.cells):
        return Network(land, land.cells)
    first, count = int(land.cells[0]), int(land.cells[-1] - land.cells[0]) + 1
    best = np.full(count, 16, np.int32)
    for number, band in enumerate(bands(count)):
        start, stop = first + band.start, first + band.stop
        here, steepest = flat[start:stop], best[band]
        for direction, offset in enumerate(offsets[1:].tolist(), 1):
            slope = here - flat[start + offset : stop + offset]
            if direction > 4:
                slope *= math.sqrt(0.5)
            if jitter is not None:
                shift = number * 7919 % (len(jitter) - len(slope) - 500) + 61 * direction
                slope *= jitter[shift : shift + len(slope)]
            # Positive floats order as their bits do, so the direction can ride in the lowest four.
            packed = slope.view(np.int32)
            packed &= -16
            packed += direction
            np.maximum(steepest, packed, out=steepest)
    return Network(land, land.cells + offsets.take(best.take(land.cells - first) & 15))


def doublings(receivers: Index) -> Iterator[Index]:
    """Each cell's 1st, 2nd, 4th ... receiver, until all have reached the outlet."""
    outlet = len(receivers) - 1
    while receivers.min() < outlet:
        yield receivers
        receivers = receivers.take(receivers, mode="clip")


def drainage_area(receivers: Index, rounds: int | None = None) -> Field:
    """How many cells drain through each cell, itself included; only from within 2^rounds steps if given."""
    area = np.ones(len(receivers))
    for ahead in islice(doublings(receivers), rounds):
        area += np.bincount(ahead, area)
    return area[:-1].astype(np.float32)


def solve_downstream(receivers: Index, own: Field, share: Field, rounds: int | None = None) -> Field:
    """Solve x = own + share * x[receiver], with x = 0 at the outlet, by composing the affine maps."""
    own, share = np.append(own, np.float32(0)), np.append(share, np.float32(0))
    for ahead in islice(doublings(receivers), rounds):
        own += share * own.take(ahead, mode="clip")
        share *= share.take(ahead, mode="clip")
        # Denormal numbers are many times slower, and these weights no longer matter.
        share[share < 1e-9] = 0
    return own[:-1]


def roots(parents: Index) -> Index:
    """The end of each chain, in a forest whose roots are their own parents."""
    while not ((grandparents := parents.take(parents, mode="clip")) == parents).all():
        parents = grandparents
    return parents

"""Hydraulic erosion by droplets that pick up soil on steep ground and drop it where they slow (Beyer 2015).

All droplets of a shower run at once over the same surface. Their paths are traced first,
so that those sharing a cell can share its allowance; unlimited, they dig without bound.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..params.settings import Erosion
from ..raster.arithmetic import positive
from ..raster.filters import gradient
from ..raster.grid import Field, Index, bands
from ..raster.indexing import gather

LIFETIME = 11  # steps of one cell
DRAG = 0.7  # share of its energy that a droplet keeps from step to step


class Shower(NamedTuple):
    change: Field  # gain in height per cell
    exported: float  # what reached the sea, or was still in the water and washes out to it


def rain_on(heights: Field, starts: NDArray[np.complex64], erosion: Erosion, typical_drop: float) -> Shower:
    """`starts` are column + i row. `typical_drop` is the fall per cell of an ordinary hillside."""
    flat = heights.ravel()
    east, north = gradient(heights)
    downhill = np.empty(heights.size, np.complex64)
    downhill.real, downhill.imag = east.ravel(), north.ravel()
    downhill *= -1 / typical_drop
    paths = np.empty((LIFETIME + 1, len(starts)), np.intp)
    for batch in bands(len(starts), 4):
        _trace(paths[:, batch], starts[batch], downhill, heights.shape, erosion.inertia)

    visits = np.bincount(paths[:-1].ravel(), minlength=heights.size).astype(np.float32)
    gains = np.empty((LIFETIME, len(starts)), np.float32)
    exported = 0.0
    for batch in bands(len(starts), 4):
        cells = paths[:, batch]
        ground = gather(flat, cells) * (1 / typical_drop)
        exported += _carry(gains[:, batch], ground, 1 / gather(visits, cells[:-1]), erosion)
    change = np.bincount(paths[:-1].ravel(), gains.ravel(), heights.size).astype(np.float32)
    return Shower(change.reshape(heights.shape) * typical_drop, exported * typical_drop)


def _trace(
    paths: Index, starts: NDArray[np.complex64], downhill: NDArray[np.complex64], shape: tuple[int, ...], inertia: float
) -> None:
    position, heading = starts + np.complex64(0.5 + 0.5j), np.zeros_like(starts)
    width, last = shape[1], np.tile(np.array(shape[::-1], np.float32) - 1, len(starts))
    for cells in paths:
        parts = position.view(np.float32)
        whole = np.minimum(positive(parts), last, out=parts).astype(np.intp)
        np.add(whole[1::2] * width, whole[::2], out=cells)
        heading *= inertia
        heading += gather(downhill, cells) * (1 - inertia)
        heading *= 1 / (np.abs(heading) + 1e-6)
        position += heading


def _carry(gains: Field, ground: Field, shares: Field, erosion: Erosion) -> float:
    """Fill in what each step lays down (or takes, if negative). Returns the load left over."""
    drops = ground[:-1] - ground[1:]
    falls = positive(drops)
    ashore = ground[:-1] > 0
    most_cut = np.minimum(falls, ground[:-1]) * shares * ashore * -0.5
    most_laid = (0.35 + np.minimum(falls - drops, 1)) * shares * ashore
    load, energy = np.zeros((2, ground.shape[1]), np.float32)
    water = 4 * erosion.capacity
    for step in range(LIFETIME):
        energy = energy * DRAG + falls[step]
        surplus = load - np.sqrt(energy) * falls[step] * water
        spare = positive(surplus)
        laid = np.minimum(spare * erosion.deposition, most_laid[step])
        np.add(laid, np.maximum((surplus - spare) * erosion.pickup, most_cut[step]), out=gains[step])
        load -= gains[step]
        water *= 1 - erosion.evaporation
    return float(load.sum(dtype=np.float64))

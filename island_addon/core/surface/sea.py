"""The sea's surface: a grid over the island's own, inside two rings that make it round."""

import numpy as np

from ..raster.filters import gradient
from ..raster.grid import Field, axis
from ..raster.resampling import resample
from ..tuning import Shore

FINEST = 256
DENSITY = 0.6  # of the land's grid, along each side
RINGS = 2
RADIUS = 0.8  # in island sizes
HORIZON = 150
DIP = 0.002  # at the rim; where two islands' seas overlap, the nearer one's lies on top


def sea_floor(size: float, heights: Field, level: float = 0, density: float = DENSITY) -> Field:
    """The heights under the sea's vertices, from its level and as shares of the size."""
    inner = resample(heights, min(int(max(heights.shape) * density), FINEST), cubic=False) - np.float32(level)
    floor = np.empty((len(inner) + 2 * RINGS,) * 2, np.float32)
    np.multiply(inner, 1 / size, out=floor[RINGS:-RINGS, RINGS:-RINGS])
    for view in floor, floor.T:
        view[:RINGS], view[-RINGS:] = view[RINGS], view[-RINGS - 1]
    return floor


def open_depth(floor: Field) -> Field:
    """For a round sea, which has no bed beyond the land's grid and must not be seen through there."""
    depth = np.maximum(-floor, np.float32(Shore.SEA_DEPTH))
    inner = slice(RINGS + 1, -RINGS - 1)
    depth[inner, inner] = -floor[inner, inner]
    return depth


def shore_distance(floor: Field) -> Field:
    """Roughly, in island sizes, and good only near the shore."""
    east, north = gradient(floor)
    return -floor / np.minimum(np.sqrt(east * east + north * north) * len(floor) + 0.06, np.float32(0.5))


def is_surrounded(heights: Field, level: float = 0) -> bool:
    """Whether the sea can go on beyond a square grid."""
    rim = np.concatenate([heights[0], heights[-1], heights[:, 0], heights[:, -1]])
    return heights.shape[0] == heights.shape[1] and float(rim.max()) < level


def square_sea(half_lengths: tuple[float, float], resolution: int) -> Field:
    """For land that reaches the grid's edge: the rings are drawn in to almost nothing."""
    side = np.interp(
        np.arange(resolution), [0, RINGS, resolution - 1 - RINGS, resolution - 1], [-1, -0.9999, 0.9999, 1]
    )
    return np.stack(np.broadcast_arrays(side * half_lengths[0], side[:, None] * half_lengths[1], 0), -1).astype(
        np.float32
    )


def round_sea(size: float, resolution: int) -> tuple[Field, Field]:
    """The vertices, and the offsets that take the outer ring to the horizon."""
    side = np.pad(axis(resolution - 2 * RINGS) / 2, RINGS, "edge")
    positions = np.stack(np.broadcast_arrays(side, side[:, None], np.float32(0)), -1)
    # Each ring is spread evenly along its own square, so that no face collapses at the corners.
    for ring, radius in enumerate((RADIUS, 0.95 * RADIUS)):
        square, along = positions[ring : resolution - ring, ring : resolution - ring], axis(resolution - 2 * ring)
        distance = np.hypot(along, along[:, None])
        edge = np.maximum(np.abs(along), np.abs(along[:, None])) > 1 - 1e-4
        rows, columns = np.nonzero(edge)
        square[edge] = np.stack([along[columns], along[rows], -DIP * distance[edge]], -1) * (
            radius / distance[edge, None]
        )
    offsets = positions * np.float32(HORIZON / RADIUS)
    offsets[1:-1, 1:-1] = 0
    return positions * size, offsets * size

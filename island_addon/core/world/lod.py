"""Coarser meshes for far chunks. Their borders keep every vertex, so any two levels meet without a crack."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ..engine.steps import finish
from ..meshing.topology import Topology, grid_topology
from ..raster.grid import Index

BYTES_PER_VERTEX = 400
NEAR, RING = 4.5, 6  # in chunks


@lru_cache(maxsize=16)
def chunk_topology(cells: int, step: int) -> tuple[Index, Topology]:
    """The flat grid index of each vertex, and the faces. `step` divides the cells at least in two."""
    side = cells + 1
    if step == 1:
        return np.arange(side * side), finish(grid_topology((side, side)))
    index = np.arange(side * side).reshape(side, side)
    inner = index[step:-step:step, step:-step:step]
    a, b, c, d = (each.ravel() for each in (inner[:-1, :-1], inner[:-1, 1:], inner[1:, 1:], inner[1:, :-1]))
    faces = [np.array([a, b, c]), np.array([a, c, d])]
    for turns in range(4):
        # Each piece of the border fans to the nearest inner vertex, and a triangle fills between two fans.
        border, beside = np.rot90(index, turns)[0], np.rot90(inner, turns)[0]
        nearest = np.clip((np.arange(cells) + step // 2) // step - 1, 0, len(beside) - 1)
        faces.append(np.array([border[:-1], border[1:], beside[nearest]]))
        faces.append(np.array([border[1:-1][np.diff(nearest) > 0], beside[1:], beside[:-1]]))
    used, numbers = np.unique(np.concatenate(faces, 1).T.ravel(), return_inverse=True)
    corners = numbers.reshape(-1, 3)
    ends = np.sort([corners.ravel(), np.roll(corners, -1, 1).ravel()], 0)
    keys, sides = np.unique(ends[0] * len(used) + ends[1], return_inverse=True)
    uvs = np.stack(np.divmod(used[corners], side)[::-1], -1) / cells
    edges = np.stack(np.divmod(keys, len(used)), 1).astype(np.int32)
    return used, Topology(edges, corners.astype(np.int32), sides.astype(np.int32), uvs.astype(np.float32))


def wanted_chunks(east: float, north: float, distance: int) -> dict[tuple[int, int], int]:
    """The chunks within a distance of a point, with the step of each. All in chunks.

    The nearest come first, and the rest in turn round broad rings, so that each shares cached work with the last few.
    """
    home = round(east), round(north)
    around = range(-distance, distance + 1)
    offsets = [(x, y) for x in around for y in around if x * x + y * y <= (distance + 0.5) ** 2]

    def turn(offset: tuple[int, int]) -> tuple[float, float]:
        ring = math.ceil((math.hypot(*offset) - NEAR) / RING)
        return ring, math.atan2(*offset) if ring > 0 else math.dist(offset, (east - home[0], north - home[1]))

    offsets.sort(key=turn)
    return {(home[0] + x, home[1] + y): 1 if x * x + y * y < 7 else 2 if x * x + y * y < 43 else 4 for x, y in offsets}


def mesh_bytes(cells: int, steps: Iterable[int]) -> float:
    """A guess at the memory that Blender needs to hold and draw chunks with these steps, sea included."""
    return BYTES_PER_VERTEX * sum((cells / step + 1) ** 2 + 4 * cells * (step > 1) for step in steps)

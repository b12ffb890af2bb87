"""The faces, edges and UVs of a grid mesh. Vertices run row by row from the south-west, X fastest."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.seeds import stream
from ..engine.steps import Steps
from ..raster.grid import Field, axis, bands
from ..raster.indexing import gather

Numbers = NDArray[np.int32]


class Topology(NamedTuple):
    edges: Numbers  # [edge, end]
    corner_vertices: Numbers  # [face, corner], anticlockwise from above
    corner_edges: Numbers  # the edge that leaves each corner
    uvs: Field  # per corner


def grid_topology(shape: tuple[int, ...], triangles: bool = False) -> Steps[Topology]:
    rows, columns = shape
    vertex = np.arange(rows * columns, dtype=np.int32).reshape(shape)
    count = rows * (columns - 1)
    east_edge = np.arange(count, dtype=np.int32).reshape(rows, -1)
    north_edge = count + vertex[:-1]
    edges = np.empty((count + north_edge.size, 2), np.int32)
    edges[:count, 0], edges[count:, 0] = vertex[:, :-1].ravel(), vertex[:-1].ravel()
    edges[:count, 1], edges[count:, 1] = edges[:count, 0] + 1, edges[count:, 0] + columns
    yield 0.2
    corners = np.stack([vertex[:-1, :-1], vertex[:-1, 1:], vertex[1:, 1:], vertex[1:, :-1]], -1).reshape(-1, 4)
    yield 0.4
    sides = np.stack([east_edge[:-1], north_edge[:, 1:], east_edge[1:], north_edge[:, :-1]], -1).reshape(-1, 4)
    yield 0.6
    if triangles:
        edges, corners, sides = _split(edges, corners, sides)
    places = ((axis(columns) + 1) / 2 + ((axis(rows) + 1) * np.complex64(0.5j))[:, None]).astype(
        np.complex64, copy=False
    )
    yield 0.8
    uvs = np.empty(corners.shape, np.complex64)
    for faces in bands(*corners.shape):
        uvs[faces] = gather(places, corners[faces].astype(np.intp))
    return Topology(edges, corners, sides, uvs.view(np.float32))


def _split(edges: Numbers, corners: Numbers, sides: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Two triangles a cell, on a random diagonal so that facets form no stripes."""
    turned = stream(0, "diagonals").random((len(corners), 1)) < 0.5
    corners, sides = (np.where(turned, np.roll(each, 1, 1), each) for each in (corners, sides))
    diagonals = np.arange(len(edges), len(edges) + len(corners), dtype=np.int32)
    sides = np.column_stack([sides[:, :2], diagonals, sides[:, 2:], diagonals])
    return (
        np.concatenate([edges, corners[:, ::2]]),
        corners.take([0, 1, 2, 2, 3, 0], 1).reshape(-1, 3),
        sides.reshape(-1, 3),
    )


def element_counts(shape: tuple[int, ...], triangles: bool) -> tuple[int, int, int]:
    """Vertices, edges and faces."""
    rows, columns = shape
    cells = (rows - 1) * (columns - 1)
    return rows * columns, 2 * rows * columns - rows - columns + cells * triangles, cells * (1 + triangles)


def half_lengths(shape: tuple[int, ...], size: float) -> tuple[float, float]:
    """East and north. The size is that of the longer side."""
    north, east = (size / 2 * (side - 1) / (max(shape) - 1) for side in shape)
    return east, north


def vertex_positions(heights: Field, size: float) -> Field:
    (rows, columns), (east, north) = heights.shape, half_lengths(heights.shape, size)
    positions = np.empty((rows, columns, 3), np.float32)
    row = np.zeros((columns, 3), np.float32)
    row[:, 0] = axis(columns) * east
    for band in bands(rows, 3 * columns):
        positions[band] = row
        positions[band, :, 1], positions[band, :, 2] = axis(rows)[band, None] * north, heights[band]
    return positions

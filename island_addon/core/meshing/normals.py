"""Normals of a fitted mesh, and the map that turns them into those of the land."""

import numpy as np

from ..engine.steps import Steps
from ..raster.filters import gradient, unit_normals
from ..raster.grid import Field, Index, bands
from .misfit import interpolate


def face_normals(positions: Field, triangles: Index) -> Field:
    first, second, third = positions.astype(np.float64)[triangles.T]
    return _unit(np.cross(second - first, third - first))


def vertex_normals(positions: Field, triangles: Index) -> Field:
    """Weighted by the angle at each corner (Thürmer and Wüthrich 1998), as importers do that work them out again."""
    corners = positions.astype(np.float64)[triangles]
    sides = _unit(np.roll(corners, -1, 1) - corners)
    angles = np.arccos(np.clip(-np.einsum("tcx,tcx->tc", sides, np.roll(sides, 1, 1)), -1, 1)) + 1e-6
    weighted = face_normals(positions, triangles).T[..., None] * angles
    return _unit(np.stack([np.bincount(triangles.ravel(), each.ravel()) for each in weighted], -1))


def tangents(normals: Field) -> Field:
    """Eastward along the surface, which is where u grows and v does not."""
    return _unit(np.stack([normals[..., 2], np.zeros_like(normals[..., 0]), -normals[..., 0]], -1))


def relative_normals(
    heights: Field, spacing: tuple[float, float], corners: Index, cells: Index, normals: Field
) -> Steps[Field]:
    """The land's normal at each sample, along the mesh's tangent, bitangent and normal there.

    `corners` are the triangles as flat indices, and `cells` those of the vertices that have the normals.
    """
    smooth = np.zeros((3, *heights.shape), np.float32)
    smooth.reshape(3, -1)[:, cells] = normals.T
    interpolate(smooth, corners.T)
    yield 0.5
    east, north = gradient(heights)
    result = np.empty((*heights.shape, 3), np.float32)
    for rows in bands(*heights.shape):
        x, y, z = smooth[:, rows] / np.sqrt(np.einsum("x...,x...->...", smooth[:, rows], smooth[:, rows]))
        true_x, true_y, true_z = np.moveaxis(unit_normals(east[rows] / spacing[0], north[rows] / spacing[1]), -1, 0)
        level, upright = np.sqrt(x * x + z * z), true_x * x + true_z * z
        result[rows] = np.stack(
            [(true_x * z - true_z * x) / level, true_y * level - y * upright / level, upright + true_y * y], -1
        )
    return result


def _unit(vectors: np.ndarray) -> Field:
    return np.asarray(vectors / np.sqrt(np.einsum("...x,...x->...", vectors, vectors))[..., None], np.float32)

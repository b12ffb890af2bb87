"""Moves the weights of a vertex group in and out of arrays."""

from typing import Any

import numpy as np

from ...core.raster.grid import Field
from ..parts import blocks


def read_weights(mesh: Any, group: str) -> Field:
    """Blender has no bulk access to weights, but a shape key that the group limits moves each vertex by its weight."""
    weights = _through_shape_key(mesh, group)
    # A mesh without any weights ignores the limit.
    return weights if mesh.vertices[0].groups or not weights[0] else np.zeros_like(weights)


def _through_shape_key(mesh: Any, group: str) -> Field:
    with blocks.scratch_object(mesh) as scratch:
        scratch.shape_key_clear()
        values = np.empty(3 * len(mesh.vertices), np.float32)
        for place in 0, 1:
            values.fill(place)
            (key := scratch.shape_key_add(from_mix=False)).points.foreach_set("co", values)
        key.vertex_group, key.value = group, 1
        scratch.shape_key_add(from_mix=True).points.foreach_get("co", values)
        return values[::3].copy()


def write_weights(group: Any, weights: Field) -> None:
    members = np.flatnonzero(weights)
    members = members[np.argsort(weights[members], kind="stable")]
    values, starts = np.unique(weights[members], return_index=True)
    for value, alike in zip(values.tolist(), np.split(members, starts)[1:], strict=True):
        group.add(alike.tolist(), value, "REPLACE")

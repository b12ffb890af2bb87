"""Writes terrain into a grid mesh in place, and remembers what it wrote."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.grid import Field
from ..core.terrain import Terrain
from ..core.topology import Topology, element_counts, vertex_positions
from . import arrays

COLOR = "Color"
UV_MAP = "UVMap"
# Custom properties, which the materials read.
SCALE = "island_size"
FACETED = "island_faceted"

Layers = Mapping[str, Field]


def grid_shape(mesh: Any) -> tuple[int, bool] | None:
    """The resolution and whether the faces are triangles, if the counts are those of a grid."""
    resolution, counts = math.isqrt(len(mesh.vertices)), (len(mesh.vertices), len(mesh.edges), len(mesh.polygons))
    return next(((resolution, each) for each in (False, True) if counts == element_counts(resolution, each)), None)


def set_topology(mesh: Any, resolution: int, topology: Topology) -> None:
    """Replaces all geometry, with every attribute and weight on it."""
    faces, corners = topology.corner_vertices.shape
    mesh.clear_geometry()
    mesh.vertices.add(resolution**2)
    mesh.edges.add(len(topology.edges))
    mesh.loops.add(faces * corners)
    mesh.polygons.add(faces)
    mesh.polygons.foreach_set("loop_start", np.arange(0, faces * corners, corners, dtype=np.int32))
    arrays.write(mesh, ".edge_verts", topology.edges, "INT32_2D", "EDGE")
    arrays.write(mesh, ".corner_vert", topology.corner_vertices, "INT", "CORNER")
    arrays.write(mesh, ".corner_edge", topology.corner_edges, "INT", "CORNER")
    arrays.write(mesh, UV_MAP, topology.uvs, "FLOAT2", "CORNER")
    mesh.uv_layers.active = mesh.uv_layers[UV_MAP]
    mesh.uv_layers[UV_MAP].active_render = True
    if corners == 3:
        mesh.shade_flat()


def layers_of(terrain: Terrain) -> Layers:
    return {"position": vertex_positions(terrain.heights, terrain.size), COLOR: terrain.colors, **terrain.attributes}


def write_layers(mesh: Any, layers: Layers) -> None:
    for name, values in layers.items():
        arrays.write(mesh, name, values)
    if not mesh.attributes.default_color_name:
        mesh.attributes.default_color_name = COLOR
    if not mesh.attributes.active_color_name:
        mesh.attributes.active_color_name = COLOR
    mesh.update()


def checksums_of(layers: Layers) -> dict[str, int]:
    return {name: arrays.checksum(values) for name, values in layers.items()}


def recorded_checksums(mesh: Any) -> dict[str, int]:
    """The attributes that are ours to overwrite, with their checksums when we last did."""
    recorded: dict[str, int] = json.loads(mesh.island.checksums or "{}")
    return recorded


def record_checksums(mesh: Any, checksums: Mapping[str, int]) -> None:
    mesh.island.checksums = json.dumps(checksums)


def heights_of(mesh: Any, resolution: int) -> Field:
    return np.ascontiguousarray(arrays.read(mesh, "position")[:, 2]).reshape(resolution, resolution)

"""Writes terrain into a grid mesh in place, and remembers what it wrote."""

import json
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...core.meshing.facets import key_vertices
from ...core.meshing.topology import Numbers, Topology, element_counts, vertex_positions
from ...core.raster.grid import Field
from ...core.terrain import Terrain
from . import arrays, colors
from .colors import COLOR

UV_MAP = "UVMap"
GRID = "island_grid"
SCALE = "island_size"

BASELINE = ".island_height"  # as last written, so that edits by hand can be told apart

Layers = Mapping[str, Field]


class _Prepared(NamedTuple):
    source: Field
    values: Field
    checksum: int


_last: dict[str, _Prepared] = {}


class Grid(NamedTuple):
    shape: tuple[int, ...]  # rows and columns of vertices
    triangles: bool = False


def recorded_grid(mesh: Any) -> Grid | None:
    if GRID not in mesh:
        return None
    rows, columns, triangles = mesh[GRID].to_list()
    return Grid((rows, columns), bool(triangles))


def grid_of(mesh: Any) -> Grid | None:
    """The grid that was last written, if the mesh still has its counts."""
    grid = recorded_grid(mesh)
    return grid if grid and (len(mesh.vertices), len(mesh.edges), len(mesh.polygons)) == element_counts(*grid) else None


def set_topology(mesh: Any, grid: Grid, topology: Topology) -> None:
    """Replaces all geometry, with every attribute and weight on it."""
    mesh.clear_geometry()
    mesh[GRID] = (*grid.shape, int(grid.triangles))
    add_geometry(mesh, math.prod(grid.shape), topology)
    if grid.triangles:
        shade_flat(mesh)


def shade_flat(mesh: Any) -> None:
    """Blender's own call loops in Python."""
    arrays.write(mesh, "sharp_face", np.ones(len(mesh.polygons), np.bool_), "BOOLEAN", "FACE")


def add_faces(mesh: Any, vertex_count: int, corner_vertices: Numbers) -> None:
    """Blender finds the edges, which is slow for more than a few thousand."""
    _add_faces(mesh, vertex_count, corner_vertices)
    mesh.update(calc_edges=True)


def _add_faces(mesh: Any, vertex_count: int, corner_vertices: Numbers) -> None:
    faces, corners = corner_vertices.shape
    mesh.vertices.add(vertex_count)
    mesh.loops.add(faces * corners)
    mesh.polygons.add(faces)
    # With a signed type, Blender would copy these one by one.
    mesh.polygons.foreach_set("loop_start", np.arange(0, faces * corners, corners, dtype=np.uint32))
    arrays.write(mesh, ".corner_vert", corner_vertices, "INT", "CORNER")


def add_geometry(mesh: Any, vertex_count: int, topology: Topology) -> None:
    mesh.edges.add(len(topology.edges))
    _add_faces(mesh, vertex_count, topology.corner_vertices)
    arrays.write(mesh, ".edge_verts", topology.edges, "INT32_2D", "EDGE")
    arrays.write(mesh, ".corner_edge", topology.corner_edges, "INT", "CORNER")
    arrays.write(mesh, UV_MAP, topology.uvs, "FLOAT2", "CORNER")
    mesh.uv_layers.active = mesh.uv_layers[UV_MAP]
    mesh.uv_layers[UV_MAP].active_render = True


def prepared(terrain: Terrain) -> tuple[Layers, dict[str, int]]:
    """The layers with their checksums. The pipeline hands back the same array for what did not change."""
    ready = {}
    sources = {"position": terrain.heights, COLOR: terrain.colors, **terrain.attributes, **terrain.shader_maps}
    for name, source in sources.items():
        if name in _last and _last[name].source is source:
            ready[name] = _last[name]
        else:
            values = vertex_positions(source, terrain.size) if name == "position" else source
            ready[name] = _Prepared(source, values, arrays.checksum(values))
    _last.clear()
    if terrain.heights.size < 2_000_000:  # larger ones would hold too much memory
        _last.update(ready)
    return {name: each.values for name, each in ready.items()}, {name: each.checksum for name, each in ready.items()}


def write_layers(mesh: Any, layers: Layers) -> None:
    for name, values in layers.items():
        arrays.write(mesh, name, values)
    if not mesh.attributes.default_color_name:
        mesh.attributes.default_color_name = COLOR
    if not mesh.attributes.active_color_name:
        mesh.attributes.active_color_name = COLOR
    if "position" in layers:
        mesh.vertices[0].co = mesh.vertices[0].co  # Blender 4 otherwise keeps the old bounds, and culls by them
    mesh.update()


def write_tracked(mesh: Any, layers: Layers, checksums: Mapping[str, int]) -> None:
    """Write the layers so that later edits by hand can be found. The checksums are of all that is ours."""
    if "position" in layers:
        arrays.write(mesh, BASELINE, np.ascontiguousarray(layers["position"][..., 2]))
    converted = colors.write(mesh, layers[COLOR], _facet_keys(mesh)) if COLOR in layers else {}
    write_layers(mesh, {name: each for name, each in layers.items() if name != COLOR})
    mesh.island.checksums = json.dumps({**checksums, **converted})


def _facet_keys(mesh: Any) -> Numbers | None:
    if not (grid := grid_of(mesh)) or not grid.triangles or not mesh.island.is_shaded:
        return None
    faces = arrays.read(mesh, ".corner_vert").reshape(-1, 3)
    return key_vertices(faces, arrays.read(mesh, BASELINE).ravel(), mesh.island.sea.level)


def checksums_of(layers: Layers) -> dict[str, int]:
    return {name: arrays.checksum(values) for name, values in layers.items()}


def recorded_checksums(mesh: Any) -> dict[str, int]:
    """The attributes that are ours to overwrite, with their checksums when we last did."""
    recorded: dict[str, int] = json.loads(mesh.island.checksums or "{}")
    return recorded


def differs(mesh: Any, name: str, recorded: Mapping[str, int]) -> bool:
    if name not in recorded or not (attribute := mesh.attributes.get(name)):
        return False
    return attribute.data_type not in arrays.LAYOUTS or arrays.checksum(arrays.read(mesh, name)) != recorded[name]


def written_heights(mesh: Any) -> Field | None:
    """As they were last written, before any edit by hand."""
    if not (grid := grid_of(mesh)) or BASELINE not in mesh.attributes or mesh.is_editmode:
        return None
    return arrays.read(mesh, BASELINE).reshape(grid.shape)


def is_in_order(mesh: Any) -> bool:
    """Whether its vertices still run row by row. Sorting, or splitting and joining, keeps a grid's counts."""
    if not (grid := grid_of(mesh)):
        return False
    spans, columns = np.abs(np.diff(arrays.read(mesh, ".edge_verts"))), grid.shape[1]
    if not ((spans == 1) | (np.abs(spans - columns) <= grid.triangles)).all():
        return False
    # A reversed grid has the same edges. The baseline moves with the vertices, and so tells.
    recorded, heights = recorded_checksums(mesh).get("position"), written_heights(mesh)
    return recorded is None or heights is None or recorded == arrays.checksum(vertex_positions(heights, mesh[SCALE]))

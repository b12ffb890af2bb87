"""Changes a mesh's grid, and carries the user's weights, attributes and face materials over."""

from typing import Any

import numpy as np

from ...core.grid import Index
from ...core.topology import Topology
from ..parts.users import users_of
from . import arrays
from .grid import Grid, grid_of, recorded_checksums, set_topology
from .weights import read_weights, write_weights

Shape = tuple[int, ...]
SCULPT_LAYERS = {".sculpt_mask", ".sculpt_face_set"}


def _nearest(old: Shape, new: Shape, faces: bool = False) -> Index:
    """For each vertex or cell of the new grid, the flat index of the nearest old one."""
    rows, columns = (
        ((np.arange(b - 1) + 0.5) * (a - 1) / (b - 1) if faces else np.linspace(0.5, a - 0.5, b)).astype(np.intp)
        for a, b in zip(old, new, strict=True)
    )
    return (rows[:, None] * (old[1] - faces) + columns).ravel()


def regrid(mesh: Any, grid: Grid, topology: Topology) -> None:
    old, users = grid_of(mesh), users_of(mesh)
    groups = [(group.name, group.lock_weight) for group in users[0].vertex_groups] if users else []
    active_group = users[0].vertex_groups.active_index if groups else 0
    colors = mesh.attributes.active_color_name, mesh.attributes.default_color_name
    carried, weights = [], [np.zeros(0, np.float32)] * len(groups)
    if old:
        carried = _carried_attributes(mesh, old, grid)
        weights = [read_weights(mesh, name)[_nearest(old.shape, grid.shape)] for name, _ in groups]
        _move_vertex_children(users, old, grid)

    set_topology(mesh, grid, topology)

    for attribute in carried:
        arrays.write(mesh, *attribute)
    for (name, lock), own in zip(groups, weights, strict=True):
        group = users[0].vertex_groups.get(name) or users[0].vertex_groups.new(name=name)
        write_weights(group, own)
        group.lock_weight = lock
    if groups:
        users[0].vertex_groups.active_index = active_group
    mesh.attributes.active_color_name, mesh.attributes.default_color_name = (
        name if name in mesh.attributes else "" for name in colors
    )


def _carried_attributes(mesh: Any, old: Grid, new: Grid) -> list[tuple[Any, ...]]:
    ours = {*recorded_checksums(mesh), "position", *(["sharp_face"] if old.triangles != new.triangles else [])}
    carried = []
    for name, data_type, domain in [(each.name, each.data_type, each.domain) for each in mesh.attributes]:
        hidden = name.startswith(".") and name not in SCULPT_LAYERS
        if name in ours or hidden or domain not in {"POINT", "FACE"} or data_type not in arrays.LAYOUTS:
            continue
        if domain == "POINT":
            sources = _nearest(old.shape, new.shape)
        else:
            sources = np.repeat(_nearest(old.shape, new.shape, faces=True) * (1 + old.triangles), 1 + new.triangles)
        carried.append((name, arrays.read(mesh, name)[sources], data_type, domain))
    return carried


def _move_vertex_children(users: list[Any], old: Grid, new: Grid) -> None:
    for child in (child for each in users for child in each.children if child.parent_type in {"VERTEX", "VERTEX_3"}):
        child.parent_vertices = _nearest(new.shape, old.shape).take(child.parent_vertices, mode="clip").tolist()

"""Changes a mesh's grid, and carries the user's weights, attributes and face materials over."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.handwork.carrying import Copy, Layout, is_shown_by, merged, nearest
from ...core.meshing.topology import Topology, half_lengths
from ..parts import blocks
from ..parts.family import users_of
from . import arrays, colors
from .grid import SCALE, Grid, recorded_grid, set_topology
from .weights import read_weights, write_weights

SCULPT_LAYERS = {".sculpt_mask", ".sculpt_face_set"}
ANCHOR = "island_anchor"  # on a child of vertices: the grid that it was parented on, and those vertices


def regrid(
    mesh: Any,
    grid: Grid,
    topology: Topology,
    ours: Collection[str],
    finest: Mapping[str, Copy] | None = None,
    by_position: bool = False,
) -> dict[str, Copy]:
    """Takes the finest copies that the last call returned. `by_position` is for a mesh that may be reordered."""
    old, users = recorded_grid(mesh), users_of(mesh)
    groups = [(group.name, group.lock_weight) for group in users[0].vertex_groups] if users else []
    active_group = users[0].vertex_groups.active_index if groups else 0
    color_names = mesh.attributes.active_color_name, mesh.attributes.default_color_name
    color_form, forms, copies = colors.form_of(mesh), {}, {}
    if old and mesh.vertices:
        forms = _carried_attributes(mesh, {*ours, *(["sharp_face"] if old.triangles != grid.triangles else [])})
        values = {name: (arrays.read(mesh, name), domain) for name, (_, domain) in forms.items()}
        values |= {name: (read_weights(mesh, name)[:, None], "POINT") for name, _ in groups}
        for name, (each, domain) in values.items():
            layout = _layout(old, domain)
            now = Copy(layout, _by_position(mesh, layout, each) if by_position else each)
            copies[name] = merged(_finest_of(finest or {}, name, now), now)
        _move_vertex_children(users, old, grid, mesh if by_position else None)

    set_topology(mesh, grid, topology)

    if color_form != colors.OUR_FORM:
        mesh.attributes.new(colors.COLOR, *color_form)
    for name, form in forms.items():
        arrays.write(mesh, name, copies[name].at(_layout(grid, form[1])), *form)
    for name, lock in groups:
        group = users[0].vertex_groups.get(name) or users[0].vertex_groups.new(name=name)
        if name in copies:
            write_weights(group, copies[name].at(_layout(grid, "POINT"))[:, 0])
        group.lock_weight = lock
    if groups:
        users[0].vertex_groups.active_index = active_group
    mesh.attributes.active_color_name, mesh.attributes.default_color_name = (
        name if name in mesh.attributes else "" for name in color_names
    )
    present = _layout(grid, "POINT"), _layout(grid, "FACE")
    return {name: each for name, each in copies.items() if each.layout not in present and each.values.any()}


def _layout(grid: Grid, domain: str) -> Layout:
    return Layout(grid.shape[0], grid.shape[1], 1 + grid.triangles if domain == "FACE" else 0)


def _finest_of(finest: Mapping[str, Copy], name: str, now: Copy) -> Copy | None:
    """One that was renamed is known by its values."""
    alike = (each for each in finest.values() if now.values.any() and is_shown_by(each, now))
    return finest.get(name) or next(alike, None)


def _carried_attributes(mesh: Any, ours: Collection[str]) -> dict[str, tuple[str, str]]:
    return {
        each.name: (each.data_type, each.domain)
        for each in mesh.attributes
        if each.name not in {*ours, "position"}
        and (not each.name.startswith(".") or each.name in SCULPT_LAYERS)
        and each.domain in {"POINT", "FACE"}
        and each.data_type in arrays.LAYOUTS
    }


def _places(mesh: Any, layout: Layout) -> NDArray[np.intp]:
    """The grid's vertex or cell that each of the mesh's vertices or faces lies over."""
    faces = bool(layout.faces_per_cell)
    points = np.empty((len(mesh.polygons if faces else mesh.vertices), 3), np.float32)
    (mesh.polygons if faces else mesh.vertices).foreach_get("center" if faces else "co", points.ravel())
    cells = np.array(layout[1::-1]) - 1
    along = np.nan_to_num(points[:, :2] / half_lengths(layout[:2], mesh[SCALE]) + 1) / 2 * cells
    column, row = np.clip(along + (0 if faces else 0.5), 0, cells - faces).astype(np.intp).T
    return np.asarray(row * (layout.columns - faces) + column)


def _by_position(mesh: Any, layout: Layout, values: NDArray[Any]) -> NDArray[Any]:
    """In the grid's order, with zeros where the mesh has holes."""
    faces = bool(layout.faces_per_cell)
    ordered = np.zeros(((layout.rows - faces) * (layout.columns - faces), values.shape[1]), values.dtype)
    ordered[_places(mesh, layout)] = values
    return ordered.repeat(layout.faces_per_cell or 1, 0)


def _move_vertex_children(users: list[Any], old: Grid, new: Grid, reordered: Any) -> None:
    before, after = _layout(old, "POINT"), _layout(new, "POINT")
    for child in (child for each in users for child in each.children if child.parent_type in {"VERTEX", "VERTEX_3"}):
        vertices = child.parent_vertices[:]
        if reordered:
            vertices = _places(reordered, before).take(vertices, mode="clip").tolist()
        rows, columns, *first = child.get(ANCHOR, (*old.shape, *vertices))
        if nearest(before, Layout(rows, columns)).take(first, mode="clip").tolist() != list(vertices):
            (rows, columns), first = old.shape, vertices
        child[ANCHOR] = rows, columns, *first
        blocks.assign(child, parent_vertices=nearest(after, Layout(rows, columns)).take(first, mode="clip").tolist())

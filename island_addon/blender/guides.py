"""Guides in the scene: curve objects that are children of an island."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..core.grid import Reals
from ..core.inputs import Guides, Lines
from .users import adopt, users_of

MARK = "island_guide"
KINDS = {"COAST": "coasts", "RIDGE": "ridges", "RIVER": "rivers", "SITE": "sites"}
CLOSED = {"COAST", "SITE"}


def guides_of(island: Any) -> list[Any]:
    return [
        each for each in island.children if each.type == "CURVE" and each.get(MARK) in KINDS and each.users_collection
    ]


def _owner(mesh: Any) -> Any:
    """Linked duplicates share a mesh, which the first of them with any guides steers."""
    return next((each for each in users_of(mesh) if guides_of(each)), None) if bpy.data.curves else None


def read_lines(mesh: Any) -> dict[str, Lines]:
    if not (owner := _owner(mesh)):
        return {}
    curves: dict[str, list[Reals]] = {name: [] for name in KINDS.values()}
    for guide in guides_of(owner):
        # Not matrix_local, which is stale until the scene is evaluated.
        matrix = np.array(guide.matrix_parent_inverse @ guide.matrix_basis)
        for points in map(_points, guide.data.splines):
            curves[KINDS[guide[MARK]]].append(np.einsum("ij,pj->pi", matrix[:3, :3], points) + matrix[:3, 3])
    return Guides(**curves).lines(mesh.island.size)


def _points(spline: Any) -> Reals:
    def read(points: Any, key: str, width: int) -> Reals:
        values = np.empty((len(points), width), np.float32)
        points.foreach_get(key, values.ravel())
        return values[:, :3].astype(np.float64)

    if spline.type == "BEZIER":
        knots, left, right = (read(spline.bezier_points, key, 3) for key in ("co", "handle_left", "handle_right"))
        controls = np.array([knots, right, np.roll(left, -1, 0), np.roll(knots, -1, 0)])
        t = np.arange(8) / 8
        weights = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3])
        points: Reals = np.einsum("kt,ksc->stc", weights, controls).reshape(-1, 3)
        return np.concatenate([points, knots[:1]]) if spline.use_cyclic_u else points[: max(len(points) - 7, 0)]
    points = read(spline.points, "co", 4)
    if spline.use_cyclic_u:
        points = np.concatenate([points, points[:1]])
    for _ in range(2 * (spline.type == "NURBS" and len(points) > 2)):  # cutting corners tends to a B-spline
        cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], 1).reshape(
            -1, 3
        )
        points = np.concatenate([cuts, cuts[:1]] if spline.use_cyclic_u else [points[:1], cuts, points[-1:]])
    return points


def add_guide(island: Any, kind: str, lines: Iterable[Reals] = ()) -> Any:
    curve: Any = bpy.data.curves.new(f"{island.name} {kind.title()}", "CURVE")
    curve.dimensions = "3D"
    for line in lines:
        spline = curve.splines.new("BEZIER")
        spline.bezier_points.add(len(line) - 1)
        spline.use_cyclic_u = kind in CLOSED
        spline.bezier_points.foreach_set("co", line.astype(np.float32).ravel())
        for point in spline.bezier_points:
            point.handle_left_type = point.handle_right_type = "AUTO"
    guide: Any = bpy.data.objects.new(curve.name, curve)
    guide[MARK], guide.show_in_front, guide.hide_render = kind, True, True
    return adopt(island, guide)


def keep_in_step(mesh: Any) -> None:
    """Guides scale with Size, are copied with an island, and pass to a linked duplicate that outlives it."""
    island, users = mesh.island, users_of(mesh) if mesh.island.guides else []
    if users and not _owner(mesh) and island.guide_owner not in {each.name for each in users}:
        for guide in [each.object for each in island.guides if each.object and each.object.users_collection]:
            if guide.parent:
                guide = guide.copy()
                guide.data = guide.data.copy()
            adopt(users[0], guide)
    if (owner := _owner(mesh)) and island.guide_size not in {0, island.size} and island.size > 0:
        growth = island.size / island.guide_size
        scaling = Matrix.Diagonal((growth, growth, 1 if island.mode == "HEIGHTMAP" else growth, 1))
        for guide in guides_of(owner):
            guide.matrix_parent_inverse = scaling @ guide.matrix_parent_inverse
    if (state := (owner.name if owner else "", island.size)) != (island.guide_owner, island.guide_size):
        island.guide_owner, island.guide_size = state
    remember(mesh)


def remember(mesh: Any) -> None:
    present = guides_of(owner) if (owner := _owner(mesh)) else []
    if present != [each.object for each in mesh.island.guides]:
        mesh.island.guides.clear()
        for guide in present:
            mesh.island.guides.add().object = guide

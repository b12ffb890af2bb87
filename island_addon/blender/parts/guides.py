"""Guides in the scene: curve objects that are children of an island."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...core.grid import Reals
from ...core.inputs import Guides, Lines
from ..geometry.splines import add_spline, spline_points
from .users import adopt, users_of

MARK = "island_guide"
KINDS = {"COAST": "coasts", "RIDGE": "ridges", "RIVER": "rivers", "SITE": "sites"}
CLOSED = {"COAST", "SITE"}

_last_seen_in: dict[int, int] = {}  # by session_uid, a collection of each guide


def guides_of(island: Any) -> list[Any]:
    return [
        each for each in island.children if each.type == "CURVE" and each.get(MARK) in KINDS and not _is_deleted(each)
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
        for points in map(spline_points, guide.data.splines):
            curves[KINDS[guide[MARK]]].append(np.einsum("ij,pj->pi", matrix[:3, :3], points) + matrix[:3, 3])
    return Guides(**curves).lines(mesh.island.size)


def add_guide(island: Any, kind: str, lines: Iterable[Reals] = (), smooth: bool = True) -> Any:
    curve: Any = bpy.data.curves.new(f"{island.name} {kind.title()}", "CURVE")
    curve.dimensions = "3D"
    for line in lines:
        add_spline(curve, line, kind in CLOSED, smooth)
    guide: Any = bpy.data.objects.new(curve.name, curve)
    guide[MARK], guide.show_in_front, guide.hide_render = kind, True, True
    return adopt(island, guide)


def keep_in_step(mesh: Any) -> None:
    _inherit(mesh)
    if owner := _owner(mesh):
        for guide in guides_of(owner):
            if not guide.users_collection and not guide.library:  # it came into the file behind its island
                adopt(owner, guide)
    _follow_size(mesh.island, owner)
    remember(mesh)


def _inherit(mesh: Any) -> None:
    """A copy of an island gets copies of its guides, and a linked duplicate that outlives it gets the guides."""
    island, users = mesh.island, users_of(mesh) if mesh.island.guides else []
    if users and not _owner(mesh) and island.guide_owner_uid not in {each.session_uid for each in users}:
        for guide in [each.object for each in island.guides if each.object and not _is_deleted(each.object)]:
            if guide.parent:
                guide = guide.copy()
                guide.data = guide.data.copy()
            adopt(users[0], guide)


def _follow_size(island: Any, owner: Any) -> None:
    if island.guide_size == island.size:
        return
    if owner and island.guide_size and island.size > 0:
        growth = island.size / island.guide_size
        scaling = Matrix.Diagonal((growth, growth, 1 if island.mode == "HEIGHTMAP" else growth, 1))
        for guide in guides_of(owner):
            guide.matrix_parent_inverse = scaling @ guide.matrix_parent_inverse
    island.guide_size = island.size


def remember(mesh: Any) -> None:
    """Point the mesh at its guides, and note whose and where they are."""
    island, present = mesh.island, guides_of(owner) if (owner := _owner(mesh)) else []
    if present != [each.object for each in island.guides]:
        island.guides.clear()
        for guide in present:
            island.guides.add().object = guide
    if owner and island.guide_owner_uid != owner.session_uid:
        island.guide_owner_uid = owner.session_uid
    _last_seen_in.update(
        {each.session_uid: homes[0].session_uid for each in present if (homes := each.users_collection)}
    )


def _is_deleted(guide: Any) -> bool:
    """The mesh's pointer keeps a deleted guide in the file, but it has left a collection that is still there."""
    if guide.users_collection:
        return False
    collections: list[Any] = [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]
    return not guide.users or _last_seen_in.get(guide.session_uid) in {each.session_uid for each in collections}

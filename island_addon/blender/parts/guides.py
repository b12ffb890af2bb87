"""Guides in the scene: curve objects that are children of an island."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from mathutils import Matrix

from ...core.handwork.affine import transformed
from ...core.inputs import Guides
from ...core.raster.grid import Reals
from ..geometry.splines import add_spline, spline_points
from ..storage.stored import quietly
from . import blocks, family, undo
from .marks import GUIDE

KINDS = {"COAST": "coasts", "RIDGE": "ridges", "RIVER": "rivers", "SITE": "sites"}
CLOSED = {"COAST", "SITE"}


def listed(mesh: Any) -> list[Any]:
    """The guides that steer a mesh. It points to them, so that appending it brings them."""
    guides = (each.object for each in mesh.island.guides)
    return [each for each in guides if each and each.type == "CURVE" and each.get(GUIDE) in KINDS]


def relist(mesh: Any, guides: list[Any]) -> bool:
    """Returns whether the list changed."""
    if changed := guides != [each.object for each in mesh.island.guides]:
        undo.note_change()
        mesh.island.guides.clear()
        for guide in guides:
            mesh.island.guides.add().object = guide
    return changed


def read_lines(mesh: Any) -> dict[str, Any]:
    if not (guides := listed(mesh)):
        return {}
    curves: dict[str, list[Reals]] = {name: [] for name in KINDS.values()}
    for guide in guides:
        # Not matrix_local, which is stale until the scene is evaluated.
        matrix = np.array(guide.matrix_parent_inverse @ guide.matrix_basis)
        for points in map(spline_points, guide.data.splines):
            curves[KINDS[guide[GUIDE]]].append(transformed(matrix, points))
    return Guides(**curves).lines(mesh.island.size)


def pin_ridges(mesh: Any) -> None:
    """Gives the highest point of the drawn ridges the island's Height. Later edits count from there."""
    top = max((float(each.values[:, 2].max()) for each in read_lines(mesh).get("ridges", ())), default=0)
    with quietly():
        blocks.assign(mesh.island.ridges, drawn_peak=top if top > 5e-5 else 0)


def follow_ridges(mesh: Any) -> bool:
    """A first stroke lands on whatever ground is there, and should still make a mountain.

    Returns whether that changed a setting.
    """
    ridges = [each for each in listed(mesh) if each[GUIDE] == "RIDGE" and each.data.splines]
    if any(each.mode == "EDIT" for each in ridges) and not mesh.island.ridges.drawn_peak:
        pin_ridges(mesh)
        return bool(mesh.island.ridges.drawn_peak)
    return False


def add_guide(island: Any, kind: str, lines: Iterable[Reals] = (), smooth: bool = True) -> Any:
    curve = blocks.new("curves", f"{island.name} {kind.title()}", "CURVE")
    curve.dimensions = "3D"
    for line in lines:
        add_spline(curve, line, kind in CLOSED, smooth)
    # Of linked duplicates, only one has the guides.
    owner = next((each.parent for each in listed(island.data) if each.parent), island)
    guide = family.new_part(owner, curve.name, curve)
    guide[GUIDE], guide.show_in_front, guide.hide_render = kind, True, True
    return guide


def follow_size(mesh: Any) -> None:
    island = mesh.island
    if island.guide_size == island.size:
        return
    if island.guide_size and island.size > 0:
        growth = island.size / island.guide_size
        scaling = Matrix.Diagonal((growth, growth, 1 if island.mode == "HEIGHTMAP" else growth, 1))
        for guide in listed(mesh):
            blocks.assign(guide, matrix_parent_inverse=scaling @ guide.matrix_parent_inverse)
    island.guide_size = island.size

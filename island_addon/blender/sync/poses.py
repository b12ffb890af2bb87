"""Remembers where an island's guides stood for its last finished build, so that Esc can put them back."""

from typing import Any, NamedTuple

from ..geometry.splines import Points, read_points, write_points
from ..parts import blocks, guides


class _Pose(NamedTuple):
    basis: Any
    parent_inverse: Any
    points: list[Points]


class _Scene(NamedTuple):
    size: float  # that the guides are scaled for
    erosion_mask: str
    poses: dict[int, _Pose]


_scenes: dict[int, dict[str, _Scene]] = {}  # by the mesh's session_uid, then by the digest of its inputs


def remember(mesh: Any, digest: str) -> None:
    island = mesh.island
    poses = {
        each.session_uid: _Pose(
            each.matrix_basis.copy(), each.matrix_parent_inverse.copy(), list(map(read_points, each.data.splines))
        )
        for each in guides.listed(mesh)
    }
    earlier = {key: each for key, each in _scenes.get(mesh.session_uid, {}).items() if key == island.built_inputs}
    _scenes[mesh.session_uid] = earlier | {digest: _Scene(island.guide_size, island.erosion_mask, poses)}


def restore(mesh: Any) -> None:
    """What was moved goes back. A stroke that was drawn or deleted since is the user's to undo."""
    if not (scene := _scenes.get(mesh.session_uid, {}).get(mesh.island.built_inputs)):
        return
    blocks.assign(mesh.island, guide_size=scene.size, erosion_mask=scene.erosion_mask)
    for guide in guides.listed(mesh):
        if pose := scene.poses.get(guide.session_uid):
            if guide.matrix_basis != pose.basis:
                guide.matrix_basis = pose.basis
            guide.matrix_parent_inverse = pose.parent_inverse
            now = map(read_points, guide.data.splines)
            if [len(each["co"]) for each in now] == [len(each["co"]) for each in pose.points]:
                for spline, points in zip(guide.data.splines, pose.points, strict=True):
                    write_points(spline, points)
                guide.data.update_tag()


def forget() -> None:
    _scenes.clear()

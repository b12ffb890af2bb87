"""Animates a camera across a world."""

from typing import Any

from mathutils import Matrix, Vector

from ..geometry.animation import keyed_curves
from ..parts import undo
from .scene import set_up_scene

CHUNKS_A_SECOND = 0.3


def fly_over(scene: Any, world: Any) -> None:
    """Key the scene's camera to fly north at an even pace, from the first frame to the last."""
    if scene.camera and keyed_curves(scene.camera):
        raise ValueError(f"'{scene.camera.name}' is animated already. Clear its keyframes, or choose another camera")
    set_up_scene(scene, world)
    camera, frames = scene.camera, scene.frame_end - scene.frame_start
    start = camera.location.copy()
    space = camera.parent.matrix_world @ camera.matrix_parent_inverse if camera.parent else Matrix()
    north = (space.inverted_safe() @ world.matrix_world).to_3x3() @ Vector((0, world.data.island.size, 0))
    undo.note_change()  # the first keyframe makes an action
    for frame, share in (scene.frame_end, 1), (scene.frame_start, 0):
        camera.location = start + north * (share * CHUNKS_A_SECOND * frames / scene.render.fps)
        camera.keyframe_insert("location", frame=frame)
    for curve in keyed_curves(camera):
        for key in curve.keyframe_points:
            key.interpolation = "LINEAR"

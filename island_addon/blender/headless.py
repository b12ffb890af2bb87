"""Renders and saves an island without a window, in a scene of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..core.blueprint import Blueprint
from ..core.disk.files import replacing
from ..core.scenery.viewpoints import Viewpoint
from .islands import add_island, add_world
from .parts import guides
from .staging.flight import fly_over
from .staging.scene import set_up_scene
from .sync import live

# Blender takes no notice when a write fails part way. A compressed .blend ends with Zstandard's table of frames.
LAST_BYTES = {".png": b"IEND\xaeB`\x82", ".jpg": b"\xff\xd9", ".blend": b"\xb1\xea\x92\x8f"}


def island_alone(blueprint: Blueprint, endless: bool = False) -> Any:
    """Empties the file."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    if endless:
        world = add_world(bpy.context, blueprint.settings)
        live.raise_if_held(world.data)
        return world
    heightmap = blueprint.inputs.heightmap
    curves = {
        kind: [each.values * blueprint.settings.size for each in lines]
        for kind, name in guides.KINDS.items()
        if (lines := getattr(blueprint.inputs, name))
    }
    island = add_island(
        bpy.context,
        blueprint.settings,
        blueprint.name,
        heightmap.values if heightmap else None,
        curves,
        blueprint.place,
        blueprint.scale[0],
    )
    live.raise_if_held(island.data)
    return island


def render(island: Any, path: Path, width: int, height: int, samples: int, viewpoint: Viewpoint) -> list[str]:
    """Returns what Set Up Scene had to say."""
    scene: Any = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = width, height
    scene.render.image_settings.file_format = "PNG" if path.suffix.lower() == ".png" else "JPEG"
    scene.render.image_settings.color_mode = "RGB"
    # Sun and sky give little noise; the denoiser would take longer than the render, and smear fine detail.
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = samples, 2, False
    scene.cycles.adaptive_threshold, scene.cycles.adaptive_min_samples = 0.6 / samples, max(samples // 4, 4)
    scene.cycles.caustics_reflective, scene.cycles.filter_width = False, 1.2
    notes = set_up_scene(scene, island, viewpoint)
    bpy.ops.render.render()
    with _written_by_blender(path) as temporary:
        bpy.data.images["Render Result"].save_render(str(temporary))
    return notes


def save_blend(island: Any, path: Path, viewpoint: Viewpoint) -> list[str]:
    notes = []
    if island.data.island.is_world and viewpoint == Viewpoint():
        fly_over(bpy.context.scene, island)
    else:
        notes = set_up_scene(bpy.context.scene, island, viewpoint)
        bpy.data.scenes[0].view_layers[0].update()  # chunks gather around the camera
    with _written_by_blender(path) as temporary:
        bpy.ops.wm.save_as_mainfile(filepath=str(temporary), compress=True, copy=True)
    return notes


@contextmanager
def _written_by_blender(path: Path) -> Iterator[Path]:
    try:
        with replacing(path) as temporary:
            yield temporary
            if not temporary.read_bytes().endswith(LAST_BYTES[path.suffix.lower()]):
                raise OSError(f"cannot write {path}: it was cut short, so the disk may be full")
    except RuntimeError as error:
        raise OSError(f"cannot write {path}: {str(error).strip().rpartition(': ')[2]}") from None

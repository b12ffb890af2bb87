"""Renders and exports an island without a window, in a scene of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..core.files import replacing
from ..core.settings import Settings
from . import registration
from .islands import add_island
from .scene import set_up_scene

IMAGE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".exr": "OPEN_EXR"}


@contextmanager
def island_scene(settings: Settings) -> Iterator[Any]:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    registration.register()
    try:
        yield add_island(bpy.context, settings)
    finally:
        registration.unregister()


def render(island: Any, path: Path, width: int, height: int, samples: int) -> None:
    scene: Any = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = width, height
    scene.render.image_settings.file_format = IMAGE_FORMATS[path.suffix.lower()]
    scene.render.image_settings.color_mode = "RGB"
    # Sun and sky give little noise; the denoiser would take longer than the render, and smear fine detail.
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = samples, 2, False
    scene.cycles.caustics_reflective, scene.cycles.filter_width = False, 1.2
    set_up_scene(scene, island)
    bpy.ops.render.render()
    with replacing(path) as temporary:
        bpy.data.images["Render Result"].save_render(str(temporary))


def export_gltf(path: Path) -> None:
    with replacing(path) as temporary:
        kind: Any = "GLB" if path.suffix.lower() == ".glb" else "GLTF_EMBEDDED"
        if kind != "GLB":
            preferences: Any = bpy.context.preferences
            preferences.addons["io_scene_gltf2"].preferences.allow_embedded_format = True
        bpy.ops.export_scene.gltf(filepath=str(temporary), export_format=kind)

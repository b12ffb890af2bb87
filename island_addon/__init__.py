"""Island Generator: procedural islands as numpy arrays, and live in Blender."""

from .core.fields.methods import random_field
from .core.formats.api import export_gltf, export_heightmap
from .core.inputs import Guides
from .core.params.presets import load_settings, preset, save_settings
from .core.params.settings import Settings
from .core.pipeline import generate
from .core.terrain import Terrain
from .core.world.chunks import generate_chunk

__all__ = [
    "Guides",
    "Settings",
    "Terrain",
    "export_gltf",
    "export_heightmap",
    "generate",
    "generate_chunk",
    "load_settings",
    "preset",
    "random_field",
    "register",
    "save_settings",
    "unregister",
]


def register() -> None:
    from .blender import registration
    from .cli import main

    registration.register(main)


def unregister() -> None:
    from .blender import registration

    registration.unregister()


def glTF2_pre_export_callback(export_settings: object) -> None:
    """Blender's glTF exporter calls this by name, so it never exports a preview."""
    from .blender.sync import live

    live.finish_all()

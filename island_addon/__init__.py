"""Island Generator: procedural islands as numpy arrays, and live in Blender."""

from .core.pipeline import generate
from .core.presets import load_settings, preset, save_settings
from .core.settings import Settings
from .core.terrain import Terrain

__all__ = ["Settings", "Terrain", "generate", "load_settings", "preset", "register", "save_settings", "unregister"]


def register() -> None:
    from .blender import registration

    registration.register()


def unregister() -> None:
    from .blender import registration

    registration.unregister()


def glTF2_pre_export_callback(export_settings: object) -> None:
    """Blender's glTF exporter calls this by name, so it never exports a preview."""
    from .blender import live

    live.finish_all()

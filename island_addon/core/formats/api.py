"""The exports as plain functions, for scripts."""

import os
from pathlib import Path
from typing import Any

from ..blueprint import Blueprint
from ..engine.steps import finish
from ..params.settings import Settings
from ..pipeline import inputs_of
from .game_export import game_steps
from .heightmap_export import heightmap_steps
from .options import GameExport, HeightmapExport


def _source(settings: Settings, options: dict[str, Any]) -> Blueprint:
    """Takes the arrays out of the options."""
    arrays = {name: options.pop(name, None) for name in ("heightmap", "guides", "erosion_mask")}
    return Blueprint(settings, inputs_of(settings, **arrays))


def export_heightmap(settings: Settings, path: str | os.PathLike[str], **options: Any) -> str:
    """Options are those of HeightmapExport and of `generate`. Returns a sentence on what was written."""
    return finish(heightmap_steps(_source(settings, options), Path(path), HeightmapExport().updated(options)))


def export_gltf(settings: Settings, path: str | os.PathLike[str], **options: Any) -> str:
    """Options are those of GameExport and of `generate`. Returns a sentence on what was written."""
    return finish(game_steps(_source(settings, options), Path(path), GameExport().updated(options)))

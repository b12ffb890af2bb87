"""The exports as plain functions, for scripts."""

import os
from pathlib import Path
from typing import Any

from ..pipeline import inputs_of
from ..settings import Settings
from ..source import Source
from ..stages import finish
from .game_export import game_steps
from .heightmap_export import heightmap_steps
from .options import GameExport, HeightmapExport


def export_heightmap(settings: Settings, path: str | os.PathLike[str], heightmap: Any = None, **options: Any) -> str:
    """Options are those of HeightmapExport. Returns a sentence on what was written."""
    return finish(
        heightmap_steps(Source(settings, inputs_of(heightmap)), Path(path), HeightmapExport().updated(options))
    )


def export_gltf(settings: Settings, path: str | os.PathLike[str], heightmap: Any = None, **options: Any) -> str:
    """Options are those of GameExport. Returns a sentence on what was written."""
    return finish(game_steps(Source(settings, inputs_of(heightmap)), Path(path), GameExport().updated(options)))

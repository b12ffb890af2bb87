"""A short sum of the generator and the settings that decide a chunk, which is stored with it."""

import json
import zlib
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..params.outward import land_settings
from ..params.settings import GENERATOR, Settings


@lru_cache(maxsize=8)
def signature(settings: Settings, shaded: bool) -> int:
    """Of what decides a chunk's meshes. The materials' values are changed in place."""
    land = land_settings(settings)
    switches = {f"{name}.enabled": getattr(settings, name).enabled for name in ("sea", "freshwater")}
    return digest(land.updated(switches)) ^ shaded


def digest(settings: Settings) -> int:
    """Values at their defaults are left out, so that new parameters change no old sum."""

    def changed(values: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
        differing = {key: value for key, value in values.items() if value != defaults[key]}
        own = {key: changed(value, defaults[key]) for key, value in differing.items() if isinstance(value, dict)}
        return differing | own

    settings = replace(settings, world=replace(settings.world, distance=Settings.world.distance))
    text = json.dumps([GENERATOR, changed(settings.as_dict(), Settings().as_dict())], sort_keys=True)
    return zlib.crc32(text.encode()) >> 1

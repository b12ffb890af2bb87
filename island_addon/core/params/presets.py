"""Settings as versioned JSON: the built-in presets, and files that users save and share."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ..disk.files import replacing
from ..disk.json_files import read_json
from .migrations import upgraded
from .settings import FORMAT_VERSION, GENERATOR, Settings

FOLDER = Path(__file__).parents[2] / "presets"
# Unless a preset states them.
KEPT = "seed", "resolution", "size", "real_size", "mode", "plain", "attributes", "world", "sites"


@dataclass(frozen=True)
class Preset:
    name: str
    description: str
    values: Mapping[str, Any]
    generator: int = GENERATOR  # that it was saved with

    def applied_to(self, current: Settings, own_resolution: int = 0) -> Settings:
        """`own_resolution` is the one that the user had before an earlier preset set another."""
        kept = {name: getattr(current, name) for name in KEPT}
        if own_resolution:
            kept["resolution"] = own_resolution
        elif current.faceted and current.resolution < 64:  # so coarse a grid was part of that look
            del kept["resolution"]
        if current.mode == "HEIGHTMAP":  # real land is only eroded on request
            kept |= {"erosion": current.erosion, "water": current.water}
        result = Settings(**kept).updated(self.values)
        if "HEIGHTMAP" not in {current.mode, result.mode}:
            return result
        # A heightmap is no part of a preset, so only the look passes to or from imported land.
        resolution = result.resolution if result.faceted else kept.get("resolution", Settings.resolution)
        return replace(result, mode=current.mode, heightmap=current.heightmap, size=current.size, resolution=resolution)


@cache
def built_in() -> dict[str, Preset]:
    return {path.stem.upper(): read_preset(path) for path in sorted(FOLDER.glob("*.json"))}


def find_preset(name: str) -> Preset:
    if (key := str(name).upper()) not in built_in():
        raise ValueError(f"preset must be one of {', '.join(built_in())}, not {name!r}")
    return built_in()[key]


def preset(name: str, **changes: Any) -> Settings:
    """A built-in preset, with any top-level values or groups changed."""
    return find_preset(name).applied_to(Settings()).updated(changes)


def load_settings(path: str | os.PathLike[str]) -> Settings:
    return Settings().updated(read_preset(Path(path)).values)


def save_settings(settings: Settings, path: str | os.PathLike[str]) -> None:
    document = {"format_version": FORMAT_VERSION, "generator": GENERATOR, "settings": settings.as_dict()}
    with replacing(Path(path)) as temporary:
        temporary.write_text(json.dumps(document, indent=2) + "\n", encoding="utf-8")


def read_preset(path: Path) -> Preset:
    return read_json(path, lambda document: _parsed(document, path.stem))


def _parsed(document: Any, default_name: str) -> Preset:
    keys = ("format_version", "generator", "name", "description", "settings")
    if not isinstance(document, dict):
        raise ValueError("expected an object with 'format_version' and 'settings'")
    version = document.get("format_version")
    if type(version) is int and version > FORMAT_VERSION:
        raise ValueError(f"format_version {version} needs a newer Island Generator; this one reads {FORMAT_VERSION}")
    if unknown := [key for key in document if key not in keys]:
        raise ValueError(f"unknown key '{unknown[0]}'; the keys are {', '.join(keys)}")
    if version not in range(1, FORMAT_VERSION + 1) or version is True:
        raise ValueError(f"format_version must be from 1 to {FORMAT_VERSION}, not {version!r}")
    if "settings" not in document:
        raise ValueError("'settings' is missing")
    document = upgraded(document)
    if type(generator := document.get("generator", GENERATOR)) is not int or generator < 1:
        raise ValueError(f"generator must be a whole number from 1, not {generator!r:.60}")
    Settings().updated(document["settings"])
    name, description = str(document.get("name", default_name)), str(document.get("description", ""))
    return Preset(name, description, document["settings"], generator)

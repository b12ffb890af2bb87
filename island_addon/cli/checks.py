"""Refuses arguments that do not go together, before any work is done."""

import argparse
import importlib.util
from pathlib import Path
from typing import Any

from ..core.formats.contact_sheet import MOST_TILES
from ..core.formats.options import MAPS, GameExport, HeightmapExport, HeightmapImport
from ..core.formats.side_file import side_path
from ..core.params.schema import Group, parameters
from ..core.scenery.viewpoints import Viewpoint
from ..core.world.chunks import FINEST
from .arguments import OUTPUTS, flag


def given_options(words: argparse.Namespace, group: type[Group]) -> dict[str, Any]:
    return {name: value for name in parameters(group) if (value := getattr(words, name)) is not None}


def need_bpy(purpose: str) -> None:
    if not importlib.util.find_spec("bpy"):
        raise ValueError(
            f"{purpose} needs Blender: install this package with its 'bpy' extra, or use blender -c island"
        )


def check(words: argparse.Namespace, outputs: dict[str, Path]) -> None:
    _check_outputs(words, outputs)
    for group, needed, name in (
        (HeightmapExport, words.heightmap, "heightmap"),
        (GameExport, words.gltf, "gltf"),
        (HeightmapImport, words.imported, "import"),
    ):
        if (idle := sorted(given_options(words, group).keys() - {"resolution", "size"})) and not needed:
            raise ValueError(f"{flag(idle[0])} needs {flag(name)}")
    if (idle := sorted(given_options(words, Viewpoint))) and not words.render and not words.blend:
        raise ValueError(f"{flag(idle[0])} needs --render or --blend")
    if words.world or words.tiles:
        _check_world(words)
    elif (idle := [name for name, _ in words.set if name.startswith("world.")]) and list(outputs) != ["save_settings"]:
        raise ValueError(f"{idle[0]} needs --world or --tiles")


def _check_outputs(words: argparse.Namespace, outputs: dict[str, Path]) -> None:
    if not outputs:
        raise ValueError(f"name an output: {', '.join(map(flag, OUTPUTS))}")
    paths = list(outputs.values())
    if path := words.heightmap:
        paths += [
            side_path(path),
            *(path.with_name(f"{path.stem}_{name}.png") for name in MAPS if getattr(words, name)),
        ]
    if len(set(paths)) < len(paths):
        raise ValueError("two outputs have the same file name")
    for source in filter(None, (*(words.imported or ()), words.guides)):
        if source.exists() and any(path.exists() and path.samefile(source) for path in paths):
            raise ValueError(f"an output would replace the input {source.name}")
    if words.render or words.blend:
        need_bpy("--render" if words.render else "--blend")
    if words.sheet and len(words.seeds or []) > MOST_TILES:
        raise ValueError(f"a sheet holds at most {MOST_TILES} seeds")


def _check_world(words: argparse.Namespace) -> None:
    if words.imported or words.guides or words.sheet:
        raise ValueError("an endless world does not go with --import, --guides or --sheet")
    if (words.heightmap or words.gltf) and not words.tiles:
        raise ValueError("to export an endless world, choose its chunks with --tiles")
    if words.tiles and (words.render or words.blend):
        raise ValueError("--tiles goes with --heightmap and --gltf; for --render and --blend, use --world")
    options = given_options(words, HeightmapExport) | given_options(words, GameExport)
    if idle := sorted(options.keys() - {"resolution", "overwrite", "target", "colors"}):
        raise ValueError(f"--tiles does not go with {flag(idle[0])}")
    resolution = dict(words.set).get("resolution", words.resolution)
    if isinstance(resolution, int) and resolution > FINEST + 1:
        raise ValueError(f"resolution must be from 8 to {FINEST + 1} for an endless world, not {resolution}")

"""Turns the arguments into an order, and checks it before any work is done."""

import argparse
import importlib.util
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core import presets
from ..core.files import with_suffix
from ..core.formats.contact_sheet import MOST_TILES
from ..core.formats.engines import TARGETS, nearest_size
from ..core.formats.heightmap_import import RAW_SUFFIXES, read_heightmap
from ..core.formats.options import MAPS, GameExport, HeightmapExport, HeightmapImport, Region
from ..core.formats.side_file import side_path
from ..core.grid import Field
from ..core.pipeline import inputs_of
from ..core.schema import Group, parameters
from ..core.settings import Settings
from ..core.source import Source
from ..core.world.chunks import FINEST
from .arguments import OUTPUTS, make_parser


@dataclass(frozen=True)
class Order:
    source: Source
    seeds: list[int]
    numbered: bool  # whether file names take the seed
    outputs: dict[str, Path]
    heightmap: HeightmapExport
    game: GameExport | None
    picture: tuple[int, int, int]  # width, height and samples
    region: Region | None
    jobs: int
    worker: tuple[str, str] | None  # this process's number among the jobs, and the folder for its tiles


def _given(words: argparse.Namespace, group: type[Group]) -> dict[str, Any]:
    return {name: value for name in parameters(group) if (value := getattr(words, name)) is not None}


def _need_bpy(purpose: str) -> None:
    if not importlib.util.find_spec("bpy"):
        raise ValueError(
            f"{purpose} needs Blender: install this package with its 'bpy' extra, or use blender -c island"
        )


def _decode(path: Path) -> Field:
    from ..blender.images import decode

    return decode(path)


def _source(words: argparse.Namespace) -> Source:
    settings, heightmap = Settings(), None
    if words.imported:
        if words.imported.suffix.lower() not in RAW_SUFFIXES:
            _need_bpy("reading a picture")
        settings, heightmap = read_heightmap(words.imported, HeightmapImport(**_given(words, HeightmapImport)), _decode)
    if words.preset or words.settings:
        preset = presets.read_preset(words.settings) if words.settings else presets.find_preset(words.preset)
        settings = preset.applied_to(settings)
    changes = {"size": words.size, "seed": max(words.seeds) if words.seeds else words.seed}
    # Only a heightmap can be finer than a mesh.
    if not words.heightmap or (words.resolution or 0) <= 4097 or words.render or words.blend or words.gltf:
        changes["resolution"] = words.resolution
    settings = settings.updated({name: value for name, value in changes.items() if value is not None} | dict(words.set))
    return Source(settings, inputs_of(settings, heightmap))


def _order(words: argparse.Namespace) -> Order:
    outputs = {name: path for name in OUTPUTS if (path := getattr(words, name))}
    if not outputs:
        raise ValueError(f"name an output: {', '.join('--' + name.replace('_', '-') for name in OUTPUTS)}")
    paths = list(outputs.values())
    if words.heightmap:
        maps = [name for name in MAPS if getattr(words, name)]
        paths += [
            side_path(words.heightmap),
            *(words.heightmap.with_name(f"{words.heightmap.stem}_{name}.png") for name in maps),
        ]
    if len(set(paths)) < len(paths):
        raise ValueError("two outputs have the same file name")
    if words.render or words.blend:
        _need_bpy("--render" if words.render else "--blend")
    if words.sheet and len(words.seeds or []) > MOST_TILES:
        raise ValueError(f"a sheet holds at most {MOST_TILES} seeds")
    heightmap, game = _given(words, HeightmapExport), _given(words, GameExport)
    imports = _given(words, HeightmapImport)
    for given, needed, flag in (
        (heightmap, words.heightmap, "--heightmap"),
        (game, words.gltf, "--gltf"),
        (imports, words.imported, "--import"),
    ):
        if (idle := sorted(given.keys() - {"resolution", "size"})) and not needed:
            raise ValueError(f"--{idle[0].replace('_', '-')} needs {flag}")
    if words.tiles and (
        outputs.keys() - {"heightmap", "gltf", "save_settings"}
        or words.imported
        or (heightmap | game).keys() - {"resolution", "overwrite"}
    ):
        raise ValueError("--tiles goes with --heightmap and --gltf, and of their options only with --overwrite")
    if words.tiles and (words.resolution or 0) > FINEST + 1:
        raise ValueError(f"resolution must be from 8 to {FINEST + 1} for --tiles, not {words.resolution}")
    source, heightmap_options = _source(words), HeightmapExport()
    if words.heightmap:
        by_suffix = {".png": "PNG", ".r16": "UNREAL", ".raw": "UNITY", ".exr": "EXR"}[words.heightmap.suffix.lower()]
        own_size = (
            {"resolution": source.settings.resolution}
            if source.settings.resolution != Settings.resolution or "resolution" in dict(words.set)
            else {}
        )
        heightmap_options = HeightmapExport(**{"target": by_suffix, **own_size, **heightmap})
        target = TARGETS[heightmap_options.target]
        with_suffix(words.heightmap, target.suffixes, heightmap_options.target)
        nearest_size(target.sizes, heightmap_options.resolution, heightmap_options.target)
    adaptive = (
        GameExport(**{"triangles": 0, **game} if "max_error" in game else game)
        if game.keys() - {"resolution"}
        else None
    )
    seeds = words.seeds or [source.settings.seed]
    # A render uses every core by itself, and a large grid needs gigabytes.
    alone = words.render or max(source.settings.resolution, heightmap_options.resolution) > 2100
    jobs = min(words.jobs or (1 if alone else min(os.cpu_count() or 1, 8, len(seeds) // 4 or 1)), len(seeds))
    picture = words.width, words.height or max(words.width * 9 // 16, 1), words.samples
    return Order(
        source, seeds, bool(words.seeds), outputs, heightmap_options, adaptive, picture, words.tiles, jobs, words.worker
    )


def parse(arguments: list[str]) -> Order:
    parser = make_parser()
    try:
        return _order(parser.parse_args(arguments))
    except (ValueError, OSError) as error:
        parser.error(str(error))

"""Reads and checks the arguments, before any work is done."""

import argparse
import ast
import importlib.util
import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..core import presets
from ..core.formats.contact_sheet import MOST_TILES
from ..core.formats.engines import TARGETS, nearest_size
from ..core.formats.heightmap_export import with_suffix
from ..core.formats.heightmap_import import RAW_SUFFIXES, read_heightmap
from ..core.formats.options import MAPS, GameExport, HeightmapExport, HeightmapImport, Region
from ..core.formats.side_file import side_path
from ..core.grid import Field
from ..core.pipeline import inputs_of
from ..core.schema import Group, Kind, parameters, walk
from ..core.settings import Settings
from ..core.source import Source
from ..core.world.chunks import FINEST

MOST_SEEDS = 100_000
EPILOG = """examples:
  island --seed 7 --render island.png --gltf island.glb
  island --preset volcano --set size=4000 --heightmap land.raw --target unity --resolution 2049 --splat
  island --seeds 1-36 --sheet seeds.png

With --seeds, {seed} in a file name is replaced; a name without it gets _SEED before its suffix.
exit codes: 0 done, 1 the work failed, 2 bad arguments"""
OUTPUTS = {
    "render": ((".png", ".jpg"), "a Cycles render with sun, sky and camera (needs bpy)"),
    "blend": ((".blend",), "the same scene as a file (needs bpy)"),
    "gltf": ((".glb",), "a glTF of the whole grid; any game mesh option makes it adaptive"),
    "heightmap": ((".png", ".r16", ".raw", ".exr"), "a heightmap, with a side file that gives its scale"),
    "save_settings": ((".json",), "the settings"),
    "sheet": ((".png",), "shaded maps of all the seeds, to choose from"),
}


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


def _output(suffixes: tuple[str, ...]) -> Callable[[str], Path]:
    def checked(text: str) -> Path:
        path = Path(text).absolute()
        if path.suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"{text} must end in {' or '.join(suffixes)}")
        if not path.parent.is_dir():
            raise argparse.ArgumentTypeError(f"the folder of {text} does not exist")
        return path

    return checked


def _assignment(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=VALUE")
    try:
        return name.strip(), ast.literal_eval(value.strip().capitalize())  # capitalised, for true and false
    except (ValueError, SyntaxError):
        return name.strip(), value


def _seeds(text: str) -> list[int]:
    if not re.fullmatch(r"\d+(-\d+)?(,\d+(-\d+)?)*", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not like 1-20 or 3,7,10-12")
    spans = [(int(each.split("-")[0]), int(each.split("-")[-1])) for each in text.split(",")]
    if any(last < first for first, last in spans) or sum(last - first + 1 for first, last in spans) > MOST_SEEDS:
        raise argparse.ArgumentTypeError(f"ranges must rise, and hold at most {MOST_SEEDS} seeds")
    return list(dict.fromkeys(seed for first, last in spans for seed in range(first, last + 1)))


def _tiles(text: str) -> Region:
    if not (match := re.fullmatch(r"(-?\d+)(?::(-?\d+))?,(-?\d+)(?::(-?\d+))?", text)):
        raise argparse.ArgumentTypeError(f"'{text}' is not like 0:3,-2:2")
    west, east, south, north = match.groups()
    try:
        return Region(
            x=int(west),
            y=int(south),
            columns=int(east or west) - int(west) + 1,
            rows=int(north or south) - int(south) + 1,
        )
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _count(most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not 1 <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from 1 to {most}, not {text}")
        return int(text)

    return count


def _add_group(parser: argparse.ArgumentParser, title: str, group: type[Group]) -> None:
    section = parser.add_argument_group(title)
    types = {Kind.INTEGER: int, Kind.REAL: float, Kind.CHOICE: str.upper}
    for name, each in parameters(group).items():
        if name == "resolution":
            continue
        how: dict[str, Any] = {"action": "store_true", "default": None}
        if each.kind is not Kind.SWITCH:
            how = {"type": types[each.kind], **({"choices": dict(each.choices)} if each.choices else {"metavar": "N"})}
        section.add_argument(f"--{name.replace('_', '-')}", help=each.tip, **how)


class _ListParameters(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        for path, each in walk(Settings):
            print(f"{path} = {json.dumps(each.default)}\n    {each.tip}. Takes {each.allowed}.")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="island",
        usage="island [terrain options] OUTPUT [OUTPUT ...]",
        description="Generate terrain, then render or export it.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    terrain = parser.add_argument_group("terrain")
    start, seeds = terrain.add_mutually_exclusive_group(), terrain.add_mutually_exclusive_group()
    start.add_argument("--preset", metavar="NAME", help=", ".join(presets.built_in()).lower())
    start.add_argument("--settings", type=Path, metavar="FILE", help="a settings file or a preset of your own")
    seeds.add_argument("--seed", type=int, metavar="N", help=parameters(Settings)["seed"].tip)
    seeds.add_argument("--seeds", type=_seeds, metavar="RANGE", help="many, such as 1-20 or 3,7,10-12")
    terrain.add_argument("--resolution", type=int, metavar="N", help="samples along a side, for every output")
    terrain.add_argument(
        "--set", type=_assignment, action="append", default=[], metavar="NAME=VALUE", help="any parameter"
    )
    terrain.add_argument("--parameters", action=_ListParameters, nargs=0, help="list them, and exit")
    terrain.add_argument("--import", dest="imported", type=Path, metavar="FILE", help="start from a heightmap")
    terrain.add_argument(
        "--tiles",
        type=_tiles,
        metavar="X:X,Y:Y",
        help="export these chunks of an endless world, such as --tiles=-1:1,0:3",
    )
    outputs = parser.add_argument_group("outputs")
    for name, (suffixes, tip) in OUTPUTS.items():
        outputs.add_argument(f"--{name.replace('_', '-')}", type=_output(suffixes), metavar="FILE", help=tip)
    outputs.add_argument("--width", type=_count(16384), default=1280, metavar="N", help="of the render (1280)")
    outputs.add_argument("--height", type=_count(16384), metavar="N", help="of the render (9/16 of its width)")
    outputs.add_argument("--samples", type=_count(65536), default=16, metavar="N", help="of the render (16)")
    outputs.add_argument(
        "--jobs", type=_count(256), metavar="N", help="processes for --seeds (one a core, as memory allows)"
    )
    outputs.add_argument("--worker", nargs=2, help=argparse.SUPPRESS)
    _add_group(parser, "heightmap options", HeightmapExport)
    _add_group(parser, "game mesh options", GameExport)
    _add_group(parser, "import options", HeightmapImport)
    return parser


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
    parser = _parser()
    try:
        return _order(parser.parse_args(arguments))
    except (ValueError, OSError) as error:
        parser.error(str(error))

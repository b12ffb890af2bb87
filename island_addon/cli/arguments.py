"""The arguments that the command takes."""

import argparse
import ast
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..core.formats.engines import TARGETS_BY_SUFFIX
from ..core.formats.options import GameExport, HeightmapExport, HeightmapImport, Region
from ..core.params import presets
from ..core.params.schema import Group, Kind, parameters, walk
from ..core.params.settings import Settings, World
from ..core.scenery.daylight import MOODS
from ..core.scenery.viewpoints import Viewpoint

MOST_SEEDS = 100_000
EPILOG = """examples:
  island --seed 7 --render island.png --gltf island.glb
  island --preset tropical --view shore --mood golden_hour --render beach.png
  island --preset volcano --set size=4000 --heightmap land.raw --target unity --resolution 2049 --splat
  island --seeds 1-36 --sheet seeds.png

With --seeds, {seed} in a file name is replaced; a name without it gets _SEED before its suffix.
exit codes: 0 done, 1 the work failed, 2 bad arguments"""
OUTPUTS = {
    "render": ((".png", ".jpg"), "a Cycles render with sun, sky and camera (needs bpy)"),
    "blend": ((".blend",), "the same scene as a file (needs bpy)"),
    "gltf": ((".glb",), "a glTF of the whole grid; any game mesh option makes it adaptive"),
    "heightmap": (tuple(TARGETS_BY_SUFFIX), "a heightmap, with a side file that gives its scale"),
    "save_settings": ((".json",), "the settings"),
    "sheet": ((".png",), "shaded maps of all the seeds, to choose from"),
}


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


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
        section.add_argument(flag(name), help=each.tip, **how)


class _ListParameters(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        for path, each in walk(Settings):
            print(f"{path} = {json.dumps(each.default)}\n    {each.tip}. Takes {each.allowed}.")
        parser.exit()


def make_parser() -> argparse.ArgumentParser:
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
    terrain.add_argument(
        "--resolution",
        type=int,
        metavar="N",
        help="samples along a side (128 for a mesh, 1025 for exports, and finer with a render's width)",
    )
    terrain.add_argument(
        "--set", type=_assignment, action="append", default=[], metavar="NAME=VALUE", help="any parameter"
    )
    terrain.add_argument("--parameters", action=_ListParameters, nargs=0, help="list them, and exit")
    terrain.add_argument(
        "--import",
        dest="imported",
        type=Path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="start from a heightmap, or from georeferenced neighbours",
    )
    terrain.add_argument(
        "--guides", type=Path, metavar="FILE", help='JSON curves in metres, such as {"coasts": [[[x, y], ...]]}'
    )
    kinds = [key.lower() for key, _ in parameters(World)["kind"].choices]
    terrain.add_argument("--world", type=str.lower, choices=kinds, help="an endless world; its --blend has a fly-over")
    terrain.add_argument(
        "--tiles",
        type=_tiles,
        metavar="X:X,Y:Y",
        help="export these chunks of an endless world, such as --tiles=-1:1,0:3",
    )
    terrain.add_argument("--mood", type=str.upper, choices=MOODS, help="sets the time of day, the haze and the clouds")
    outputs = parser.add_argument_group("outputs")
    for name, (suffixes, tip) in OUTPUTS.items():
        outputs.add_argument(flag(name), type=_output(suffixes), metavar="FILE", help=tip)
    outputs.add_argument("--width", type=_count(16384), default=1280, metavar="N", help="of the render (1280)")
    outputs.add_argument("--height", type=_count(16384), metavar="N", help="of the render (9/16 of its width)")
    outputs.add_argument("--samples", type=_count(65536), default=16, metavar="N", help="of the render (16)")
    outputs.add_argument(
        "--jobs", type=_count(256), metavar="N", help="processes for --seeds (one a core, as memory allows)"
    )
    outputs.add_argument("--worker", nargs=2, help=argparse.SUPPRESS)
    _add_group(parser, "camera options", Viewpoint)
    _add_group(parser, "heightmap options", HeightmapExport)
    _add_group(parser, "game mesh options", GameExport)
    _add_group(parser, "import options", HeightmapImport)
    return parser

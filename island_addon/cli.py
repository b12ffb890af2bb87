"""The `island` command."""

import argparse
import importlib.util
import json
import os
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

from .core import presets
from .core.settings import Settings


def _output(suffixes: Collection[str]) -> Callable[[str], Path]:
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
        return name, json.loads(value.lower())
    except json.JSONDecodeError:
        return name, value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="island", description="Generate an island, then render or export it.")
    parser.add_argument("--preset")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--resolution", type=int)
    parser.add_argument("--set", type=_assignment, action="append", default=[])
    parser.add_argument("--render", type=_output((".png", ".jpg")))
    parser.add_argument("--gltf", type=_output((".glb", ".gltf")))
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    given = {name: value for name in ("seed", "resolution") if (value := getattr(options, name)) is not None}
    try:
        settings = (presets.preset(options.preset) if options.preset else Settings()).updated(dict(options.set) | given)
    except ValueError as error:
        parser.error(str(error))
    if not importlib.util.find_spec("bpy"):
        parser.error("needs bpy")
    from .blender import headless

    with headless.island_scene(settings) as island:
        if options.gltf:
            headless.export_gltf(options.gltf)
        if options.render:
            headless.render(island, options.render, 1280, 720, 16)
    return 0


def run() -> None:
    status = main()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)

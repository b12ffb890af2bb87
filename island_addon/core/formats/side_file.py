"""The JSON beside an exported heightmap: its scale, and which files are ours to replace."""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from .engines import TARGETS

GENERATOR = "Island Generator"
SUFFIXES = {suffix for target in TARGETS.values() for suffix in target.suffixes}


class Scale(NamedTuple):
    shape: tuple[int, int]
    covered: tuple[int, int]  # without the padding
    south_first: bool
    size: float
    low: float
    high: float


def side_path(heightmap: Path) -> Path:
    return heightmap.with_name(f"{heightmap.name}.json")


def _text_checksum(facts: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps({key: value for key, value in facts.items() if key != "checksum"}).encode())


def _file_checksum(path: Path) -> int:
    return zlib.crc32(path.read_bytes())


def write_side_file(heightmap: Path, facts: dict[str, Any], maps: Iterable[Path], folder: Path) -> None:
    """`folder` is where the files will end up. Earlier maps that are still there stay listed as ours."""
    listed = {path.name: _file_checksum(path) for path in maps}
    earlier = _listed_maps(side_path(folder / heightmap.name)) or {}
    earlier = {name: each for name, each in earlier.items() if name not in listed and (folder / name).exists()}
    facts = {"generator": GENERATOR, **facts, "maps": listed} | ({"earlier_maps": earlier} if earlier else {})
    text = json.dumps({**facts, "checksum": _text_checksum(facts)}, indent=2, ensure_ascii=False)
    side_path(heightmap).write_text(text + "\n", encoding="utf-8")


def read_side_file(heightmap: Path) -> dict[str, Any]:
    """Empty if there is none, or if it is another program's."""
    path = side_path(heightmap)
    if not path.is_file():
        return {}
    try:
        facts = json.loads(path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{path.name}, which gives the scale, is not valid JSON: {error}") from None
    return facts if isinstance(facts, dict) and facts.get("generator") == GENERATOR else {}


def foreign_files(heightmap: Path, maps: Iterable[Path]) -> list[Path]:
    """Those side files that exist, and are not just as an earlier export left them."""
    own = side_path(heightmap)
    # Heightmaps that differ only in their suffix share their maps.
    lists = [_listed_maps(side_path(heightmap.with_suffix(suffix))) or {} for suffix in {heightmap.suffix, *SUFFIXES}]
    changed = [
        path for path in maps if path.exists() and _file_checksum(path) not in [each.get(path.name) for each in lists]
    ]
    return [own] * (own.exists() and _listed_maps(own) is None) + changed


def _listed_maps(side_file: Path) -> dict[str, int] | None:
    """None unless the side file is ours, and unchanged."""
    try:
        facts = read_side_file(side_file.with_suffix(""))
    except ValueError:
        return None
    return facts.get("earlier_maps", {}) | facts["maps"] if facts.get("checksum") == _text_checksum(facts) else None


def read_scale(heightmap: Path) -> Scale | None:
    if not (facts := read_side_file(heightmap)):
        return None
    try:
        shape = int(facts["rows"]), int(facts["columns"])
        columns, rows = map(int, facts.get("columns_and_rows_without_padding", shape[::-1]))
        lengths = (float(facts[key]) for key in ("size_m", "lowest_m", "highest_m"))
        return Scale(shape, (rows, columns), facts["first_row"] == "south", *lengths)
    except (KeyError, TypeError, ValueError) as error:
        name = side_path(heightmap).name
        raise ValueError(f"{name}, which gives the scale, has a missing or bad value: {error}") from None

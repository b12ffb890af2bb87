"""The JSON beside an exported heightmap: its scale, and which files are ours to replace."""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

GENERATOR = "Island Generator"


def side_path(heightmap: Path) -> Path:
    return heightmap.with_name(f"{heightmap.name}.json")


def _text_checksum(facts: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps({key: value for key, value in facts.items() if key != "checksum"}).encode())


def _file_checksum(path: Path) -> int:
    return zlib.crc32(path.read_bytes())


def write_side_file(heightmap: Path, facts: dict[str, Any], maps: Iterable[Path]) -> None:
    facts = {"generator": GENERATOR, **facts, "maps": {path.name: _file_checksum(path) for path in maps}}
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
    """Those side files that exist, and are not just as an earlier export of this heightmap left them."""
    try:
        earlier = read_side_file(heightmap)
    except ValueError:
        earlier = {}
    if earlier.get("checksum") != _text_checksum(earlier):
        return [path for path in (side_path(heightmap), *maps) if path.exists()]
    return [path for path in maps if path.exists() and earlier["maps"].get(path.name) != _file_checksum(path)]

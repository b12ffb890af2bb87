"""Reads the JSON files that users write, with errors that name the file."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
LARGEST_FILE = 1 << 20


def read_json(path: Path, parse: Callable[[Any], T]) -> T:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError("the file must be at most 1 MB")
        return parse(json.loads(path.read_bytes(), object_pairs_hook=_without_repeats))
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ValueError(f"{path.name} is not valid JSON: {error}") from None
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f"'{key}' is given twice")
        values[key] = value
    return values

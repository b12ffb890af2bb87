"""Turns a heightmap file into a normalised array and the settings that give it its scale."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..filters import soften
from ..grid import Field, Mask
from ..inputs import LARGEST_SIDE, check_sides
from ..settings import Settings
from .headers import read_header
from .options import HeightmapImport
from .side_file import read_side_file, side_path

RAW_SUFFIXES = (".raw", ".r16")
IMAGE_SUFFIXES = (".png", ".tif", ".tiff", ".exr")
# Real land has its valleys, coasts and lakes already.
GENTLE = {
    "erosion": {"enabled": False, "valleys": 0.05, "gullies": 0.35, "inlets": 0},
    "water": {"lakes": 0, "rivers": 0.4, "river_width": 0.1},
}
Decoder = Callable[[Path], Field]  # RGBA as stored in the file, south row first


class Samples(NamedTuple):
    values: Field  # south row first
    in_metres: bool  # otherwise from 0 to 1
    missing: Mask | bool = False


def read_heightmap(path: Path, options: HeightmapImport, decode: Decoder) -> tuple[Settings, Field]:
    if path.suffix.lower() not in RAW_SUFFIXES + IMAGE_SUFFIXES:
        raise ValueError(f"{path.name} is not a heightmap: use {', '.join(IMAGE_SUFFIXES + RAW_SUFFIXES)}")
    if not path.is_file():
        raise FileNotFoundError(f"{path} does not exist")
    facts = _Facts.beside(path)
    if path.suffix.lower() in RAW_SUFFIXES:
        values, in_metres, missing = _raw_samples(path, options, facts)
    else:
        header = read_header(path)
        if header.shape:  # before gigabytes are spent on decoding
            check_sides(path.name, header.shape)
        values, in_metres, missing = _image_samples(path, decode(path), header.metres_per_unit, options)
    if facts and values.shape != facts.shape:
        raise ValueError(f"{path.name} is not the size that {side_path(path).name} says; remove that file to import it")
    missing = missing | ~np.isfinite(values)
    if in_metres and not facts:
        missing = missing | (np.abs(values) > 1e6) | (values <= -32767) | (values == np.float32(options.no_data))
    if missing.all():
        raise ValueError(f"{path.name} holds no heights: every cell is marked as no data")
    if missing.any():
        values = _filled(np.where(missing, np.float32(0), values), (~missing).astype(np.float32))
    if facts:
        values = values[: facts.covered[0], : facts.covered[1]]
    return _scaled(values[::-1] if options.flip else values, in_metres, options, facts)


class _Facts(NamedTuple):
    shape: tuple[int, int]
    covered: tuple[int, int]
    south_first: bool
    size: float
    low: float
    high: float

    @staticmethod
    def beside(path: Path) -> "_Facts | None":
        if not (facts := read_side_file(path)):
            return None
        try:
            shape = int(facts["rows"]), int(facts["columns"])
            columns, rows = map(int, facts.get("columns_and_rows_without_padding", shape[::-1]))
            lengths = (float(facts[key]) for key in ("size_m", "lowest_m", "highest_m"))
            return _Facts(shape, (rows, columns), facts["first_row"] == "south", *lengths)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(
                f"{side_path(path).name}, which gives the scale, has a missing or bad value: {error}"
            ) from None


def _scaled(values: Field, in_metres: bool, options: HeightmapImport, facts: _Facts | None) -> tuple[Settings, Field]:
    size = options.size or (facts.size if facts else Settings.size)
    low, high = (facts.low, facts.high) if facts else (0, Settings.relief * size)
    if in_metres:
        low, high = float(values.min()), float(values.max())
        values = (values - low) / ((high - low) or 1)
        if not options.size and not facts:
            size = min(max(float(f"{(high - low) / Settings.relief:.2g}"), 0.01), 1e6) if high > low else size
    changes: dict[str, Any] = {"mode": "HEIGHTMAP", "size": size, "resolution": min(max(*values.shape, 8), 4097)}
    return Settings().updated({**changes, "heightmap": {"low": low, "high": high}, **GENTLE}), values


def _raw_samples(path: Path, options: HeightmapImport, facts: _Facts | None) -> Samples:
    length = path.stat().st_size
    if length > 2 * LARGEST_SIDE**2:
        raise ValueError(f"{path.name} has more than the limit of {LARGEST_SIDE} × {LARGEST_SIDE} samples")
    width = options.raw_width or (facts.shape[1] if facts else math.isqrt(length // 2))
    rows = facts.shape[0] if facts else length // (2 * width) if options.raw_width else width
    if length != 2 * width * rows or not length:
        expected = f"rows of {width}" if options.raw_width or facts else "a square of"
        raise ValueError(
            f"{path.name} has {length:,} bytes, which is not {expected} 16-bit samples:"
            " it is truncated, or it is not square and needs its RAW Width"
        )
    check_sides(path.name, (rows, width))
    values = np.fromfile(path, ">u2" if options.big_endian else "<u2").reshape(rows, width) / np.float32(65535)
    south_first = facts.south_first if facts else path.suffix.lower() == ".raw"  # as Unity writes it
    return Samples(values if south_first else values[::-1], False)


def _image_samples(path: Path, pixels: Field, metres_per_unit: float | None, options: HeightmapImport) -> Samples:
    red, green, blue, alpha = np.moveaxis(pixels, -1, 0)
    missing = alpha == 0
    if options.terrain_rgb:
        code = sum(np.rint(each * 255).astype(np.int32) << shift for each, shift in ((red, 16), (green, 8), (blue, 0)))
        return Samples(np.asarray((code - 100_000) / 10, np.float32), True, missing | (code == 0))
    grey = all(np.array_equal(red, each, equal_nan=True) for each in (green, blue))
    if not grey and (green.any() or blue.any()):
        raise ValueError(
            f"{path.name} is in colour, so its heights are ambiguous: make it grey, or turn Terrain-RGB on"
        )
    if metres_per_unit is None:
        return Samples(red, False, missing)
    return Samples(red if metres_per_unit == 1 else np.rint(red * np.float32(metres_per_unit)), True, missing)


def _filled(sums: Field, weights: Field) -> Field:
    """Gaps take the smoothed mean of what is around them, from as coarse a grid as it takes."""
    known = weights > 0
    means = sums / np.where(known, weights, np.float32(1))
    if known.all():
        return means
    rows, columns = sums.shape

    def halved(field: Field) -> Field:
        even = np.pad(field, [(0, rows % 2), (0, columns % 2)])
        return even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2]

    coarse = _filled(halved(sums), halved(weights)).repeat(2, 0).repeat(2, 1)
    return np.where(known, means, soften(coarse)[:rows, :columns])

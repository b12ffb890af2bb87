"""Shaded maps of many seeds in one picture, each with its number."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..blueprint import Blueprint
from ..disk.files import replacing
from ..engine.steps import finish
from ..pipeline import results
from ..raster.grid import Field
from .images import Bytes, to_srgb, write_png
from .maps import shaded_colors

TILE = 256
MOST_TILES = 1024
DIGITS = (0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717)  # 3 × 5 dots


def tile(blueprint: Blueprint) -> Bytes:
    """North row first."""
    colors: Field = finish(results.run(shaded_colors(blueprint, TILE)))[0]
    return to_srgb(colors)[::-1]


def _label(number: int) -> Bytes:
    glyphs = [
        np.pad((DIGITS[int(digit)] >> np.arange(14, -1, -1) & 1).reshape(5, 3), ((1, 1), (1, 0)))
        for digit in str(number)
    ]
    dots = np.pad(np.hstack(glyphs), ((0, 0), (0, 1)))
    return (255 * dots.repeat(3, 0).repeat(3, 1)[..., None]).astype(np.uint8)


def write_sheet(path: Path, tiles: Mapping[int, Bytes]) -> None:
    columns = math.ceil(math.sqrt(len(tiles)))
    sheet = np.zeros((math.ceil(len(tiles) / columns) * TILE, columns * TILE, 3), np.uint8)
    for place, (seed, pixels) in enumerate(tiles.items()):
        corner = sheet[place // columns * TILE :, place % columns * TILE :]
        for picture in pixels, _label(seed):
            corner[: picture.shape[0], : picture.shape[1]] = picture
    with replacing(path) as staged, staged.open("wb") as file:
        finish(write_png(file, sheet))

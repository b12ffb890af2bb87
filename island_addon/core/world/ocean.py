"""An endless ocean: each cell of two by two chunks may hold one island, drawn from the cell's own stream."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..engine.seeds import stream
from ..params.settings import Palette, Settings
from ..raster.grid import Field
from ..surface.paint import DRAINED, water_colors
from ..tuning import Shore
from .windows import Region, overlap

CELL = 2  # chunks along a side, and the most that an island's size can be
RIM = 2  # samples of open sea kept inside a cell, so that no chunk depends on another cell


class Placed(NamedTuple):
    settings: Settings
    region: Region


def island_in(settings: Settings, cells: int, east: int, north: int) -> Placed | None:
    random = stream(settings.seed, "ocean", east % 2**63, north % 2**63)
    chance, bigness, across, along, kind, strength, damp = random.random(7).tolist()
    if (east, north) == (0, 0):  # there is always land to start from
        bigness, across, along = 0.8, 0, 0
    elif chance >= settings.world.islands:
        return None
    variety, room = settings.world.variety, CELL * cells + 1 - 2 * RIM
    side = round(room * (1 - 0.6 * variety * (1 - bigness)))
    column, row = (
        place * CELL * cells + RIM + round(share * (room - side)) for place, share in ((east, across), (north, along))
    )
    changes = {"seed": int(random.integers(2**31)), "mode": "ISLAND", "attributes": Settings.attributes}
    changes["relief"] = max(settings.relief * (1 - 0.5 * variety * strength), 0.001)
    changes["biomes"] = replace(
        settings.biomes, moisture=min(max(settings.biomes.moisture + variety * 0.4 * (damp - 0.55), 0), 1)
    )
    if settings.sea.level > 0:  # its heights will grow with its width
        changes["sea"] = replace(settings.sea, level=min(settings.sea.level * cells / (side - 1), 1e6))
    forms = [{"cone": 0.85, "crater": 0.6}, {"scatter": 0.9}, {"lagoon": 0.3}, {"elongation": 0.9}]
    if kind < 0.7 * variety:
        changes["landform"] = settings.landform.updated(forms[int(kind / (0.7 * variety) * len(forms))])
    return Placed(replace(settings, **changes), Region(column, row, side))  # type: ignore[arg-type]


def open_sea(palette: Palette, level: float, shaded: bool, has_lava: bool, region: Region) -> Field:
    """As the channels of `chunks.py`. The sea's level is in sizes."""
    depth = np.full((1, 1), -Shore.SEA_DEPTH - level, np.float32)
    color = water_colors(palette, depth)[0, 0, :3] if depth < 0 else np.multiply(palette.sand, DRAINED)
    shader_maps = [0, 0, 1, 0, 0, 0, *color, *[0] * has_lava] * shaded
    channels = np.array([-Shore.SEA_DEPTH, *color, 0, 0, 0, 0, *shader_maps], np.float32)
    return np.tile(channels[:, None, None], (1, region.side, region.side))


def with_island(sea: Field, region: Region, place: Region, island: Field) -> Field:
    (here, there), channels = overlap(region, place), sea.copy()
    channels[:, here[0], here[1]] = island[:, there[0], there[1]]
    return channels

"""Erosion from coarse to fine, which gives the same island at every resolution.

Each rung of a ladder of grids inherits the coarser rungs' work as the ratio of eroded
to uneroded height, and adds only the valleys, fans and scree of its own scale.
"""

import math
from typing import NamedTuple

import numpy as np

from ..grid import REFERENCE, Field, banded, between, resample, soften, positive
from ..seeds import stream
from ..settings import Erosion
from ..shape.landforms import draining_land
from ..stages import Steps, part
from .droplets import rain_on
from .glaciers import troughs
from .thermal import crumble
from .valleys import Recipe, carve

VALLEYS = {
    32: Recipe(cycles=3, cuts=1, rate=0.6, reach=4, bumps=0.5, blur=0.1, steepest=7.8, drains=2, uplift=0.9),
    64: Recipe(cycles=3, cuts=1, rate=0.34, reach=5, bumps=0.9, blur=0.1, steepest=8.3, drains=1, uplift=0.9),
    REFERENCE: Recipe(cycles=2, cuts=1, rate=0.4, reach=5, bumps=1.1, blur=0, steepest=10.5, drains=1, lowland=0.5),
}
GULLIES = Recipe(cycles=1, cuts=2, rate=0.17, reach=5, bumps=0.7, blur=0.25, steepest=12.5, drains=0, lowland=0.05, uplift=1.08)
MOST_DROPLETS = 50_000


class Rung(NamedTuple):
    heights: Field  # above the sea
    ratio: Field  # eroded over uneroded height, both from the rivers' base level
    sea_level: float  # above the rivers' base level
    sediment: Field
    scree: Field


def ladder(resolution: int) -> list[int]:
    """The grids after REFERENCE: doublings, the last stretched to fit."""
    count = max(0, math.ceil(math.log2(resolution / REFERENCE / 1.2)))
    return [*(REFERENCE << step for step in range(1, count)), resolution][:count]


def first_rung(seed: int, erosion: Erosion, crater: float, relief: float, uneroded: Field) -> Steps[Rung]:
    random = stream(seed, "valleys")
    ground = uneroded + _base_depth(erosion)
    ratio = np.ones((2, 2), np.float32)
    for size, recipe in VALLEYS.items():
        base = resample(ground, size)
        ratio = _inherited(ratio, size)
        steps = carve(base * ratio, draining_land(base, crater), recipe, 2 * erosion.valleys, random)
        heights = yield from part(steps, 0, 0)
        ratio = _ratio(heights, base, ratio)
    heights, sediment, scree = yield from _weather(heights, random, erosion, relief)
    # Rivers cut below the sea, which then rises until as much land is left as there was.
    last_wet = np.count_nonzero(uneroded <= 0) - 1
    sea_level = float(np.partition(heights.ravel(), last_wet)[last_wet]) if _base_depth(erosion) else 0
    sea_level = min(max(sea_level, 0), 0.9 * abs(float(heights.max())))
    if erosion.fjords:
        heights = heights - positive(heights) * troughs(heights, erosion.fjords)
    return Rung(heights - sea_level, _ratio(heights, ground, ratio), sea_level, sediment, scree)


def next_rung(seed: int, erosion: Erosion, crater: float, relief: float, coarser: Rung, uneroded: Field) -> Steps[Rung]:
    size = len(uneroded)
    random = stream(seed, "gullies", size)
    base = uneroded + _base_depth(erosion)
    ratio = _inherited(coarser.ratio, size)
    land = draining_land(base, crater)
    yield 0.1
    # Each rung adds slope to the last one's, so finer ones must add less or the land turns to fur.
    fade = (2 * REFERENCE / size) ** 0.4
    recipe = GULLIES._replace(rate=GULLIES.rate * fade, bumps=GULLIES.bumps * fade, steepest=GULLIES.steepest / fade**0.8)
    heights = yield from part(carve(base * ratio, land, recipe, 2 * erosion.gullies, random), 0.1, 0.6)
    heights, sediment, scree = yield from part(_weather(heights, random, erosion, relief), 0.6, 0.9)
    yield 0.9
    sediment += resample(coarser.sediment, size, cubic=False)
    scree += resample(coarser.scree, size, cubic=False)
    return Rung(heights - coarser.sea_level, _ratio(heights, base, ratio), coarser.sea_level, sediment, scree)


def _base_depth(erosion: Erosion) -> float:
    return 0.25 * max(erosion.inlets, min(0.5, 3 * erosion.fjords))


def _inherited(ratio: Field, size: int) -> Field:
    return np.maximum(resample(ratio, size), np.float32(0.02))


def _ratio(heights: Field, base: Field, at_sea: Field) -> Field:
    def formula(heights: Field, base: Field, at_sea: Field) -> Field:
        # Eases from one to the other at the shore, where both heights are next to nothing.
        return between((heights * base + 1e-7 * at_sea) / (base * base + 1e-7), 0.02, 3)

    return banded(formula, heights, base, at_sea)


def _weather(heights: Field, random: np.random.Generator, erosion: Erosion, relief: float) -> Steps[tuple[Field, ...]]:
    """Rain, then rockfall. Returns the heights, and the sediment and scree that they left."""
    size = len(heights)
    peak = max(float(heights.max()), 1e-6)
    yield 0
    dry = np.flatnonzero(heights > 0)
    sediment = np.zeros_like(heights)
    if count := int(erosion.rain * min(0.5 * len(dry), MOST_DROPLETS)):
        rows, columns = np.divmod(dry.take(np.sort(random.integers(0, len(dry), count))), size)
        starts = (columns + 1j * rows + random.uniform(-0.5, 0.5, 2 * count).view(complex)).astype(np.complex64)
        change = soften(rain_on(heights, starts, erosion, typical_drop=3 * peak / size).change)
        heights, sediment = heights + change, positive(change)
    yield 0.6
    talus = math.tan(math.radians(erosion.talus_angle)) * peak / relief / (size - 1)
    settled = crumble(heights, talus, erosion.scree) if erosion.scree else heights
    return settled, sediment, positive(settled - heights)

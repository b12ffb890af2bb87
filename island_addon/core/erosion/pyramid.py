"""Erosion from coarse to fine, which gives the same island at every resolution.

Each rung of a ladder of grids inherits the coarser rungs' work as the ratio of eroded
to uneroded height, and adds only the valleys, fans and scree of its own scale.
"""

import math
from typing import NamedTuple

import numpy as np

from ..engine.seeds import stream
from ..engine.steps import Steps, part
from ..params.settings import Erosion
from ..raster.arithmetic import between, clamp, mix, positive
from ..raster.edges import Edges
from ..raster.grid import REFERENCE, Field, banded
from ..raster.resampling import resample, resampled
from ..sources.island.landforms import draining_land
from .glaciers import troughs
from .valleys import Recipe, Scale, carve
from .weathering import weather

VALLEYS = {
    32: Recipe(cycles=3, cuts=1, rate=0.6, reach=4, bumps=0.5, blur=0.1, steepest=7.8, drains=1, uplift=0.9),
    64: Recipe(cycles=3, cuts=1, rate=0.34, reach=5, bumps=0.9, blur=0.1, steepest=8.3, drains=1, uplift=0.9),
    REFERENCE: Recipe(cycles=2, cuts=1, rate=0.42, reach=6, bumps=1.1, blur=0, steepest=10.5, drains=1, lowland=0.5),
}
GULLIES = Recipe(
    cycles=1, cuts=2, rate=0.17, reach=5, bumps=0.7, blur=0.25, steepest=12.5, drains=0, lowland=0.05, uplift=1.08
)
MARGIN = 10  # cells of land beyond an open edge


class Site(NamedTuple):
    relief: float
    crater: float
    edges: Edges


class Rung(NamedTuple):
    heights: Field  # above the sea
    ratio: Field  # eroded over uneroded height, both from the rivers' base level
    base_depth: float  # of that level below the uneroded land's sea
    sea_level: float  # above that level
    sediments: tuple[Field, ...]  # of each rung so far
    scree: Field


def ladder(resolution: int) -> list[int]:
    """The grids after REFERENCE: doublings, the last stretched to fit."""
    count = max(0, math.ceil(math.log2(resolution / REFERENCE / 1.2)))
    return [*(REFERENCE << step for step in range(1, count)), resolution][:count]


def first_rung(seed: int, erosion: Erosion, site: Site, uneroded: Field) -> Steps[Rung]:
    random = stream(seed, "valleys")
    sea_cells = np.count_nonzero(uneroded <= 0)
    # Rivers cut below the sea, which then rises until as much land is left as there was.
    base_depth = 0.25 * max(erosion.inlets, min(0.5, 3 * erosion.fjords)) * bool(sea_cells)
    ground = uneroded + base_depth
    ratio = np.ones((32, 32), np.float32)
    for size, recipe in VALLEYS.items():
        base, ratio = resample(ground, size), _inherited(ratio, size)
        strength = (erosion.valleys + (erosion.gullies if size == REFERENCE else erosion.valleys)) ** 1.6
        heights = yield from part(_carved(base * ratio, site, recipe, strength, random), 0, 0)
        if size < REFERENCE:
            ratio = _ratio(heights, base, ratio)
    heights, sediment, scree = yield from _weathered(heights, site, erosion, random)
    sea_level = float(np.partition(heights.ravel(), sea_cells - 1)[sea_cells - 1]) if base_depth else 0
    sea_level = min(max(sea_level, 0), 0.9 * abs(float(heights.max())))
    if erosion.fjords and sea_cells:
        heights = site.edges.joined(heights - positive(heights) * troughs(heights, erosion.fjords))
    return Rung(heights - sea_level, _ratio(heights, ground, ratio), base_depth, sea_level, (sediment,), scree)


def next_rung(seed: int, erosion: Erosion, site: Site, coarser: Rung, uneroded: Field) -> Steps[Rung]:
    size = len(uneroded)
    random = stream(seed, "gullies", size)
    base, ratio = uneroded + coarser.base_depth, _inherited(coarser.ratio, size)
    yield 0.1
    heights = yield from part(
        _carved(before := base * ratio, site, gullies(size), 2 * erosion.gullies, random), 0.1, 0.6
    )
    heights, sediment, scree = yield from part(_weathered(heights, site, erosion, random), 0.6, 0.9)
    yield 0.9

    def calm_shore(before: Field, after: Field) -> Field:
        """On a flat shore the least change would move the coastline far."""
        return mix(before, after, clamp((before - coarser.sea_level) * 25))

    heights = banded(calm_shore, before, heights)
    scree += resample(coarser.scree, size, cubic=False)
    ratio = _ratio(heights, base, ratio)
    return Rung(
        heights - coarser.sea_level, ratio, coarser.base_depth, coarser.sea_level, (*coarser.sediments, sediment), scree
    )


def gullies(size: int) -> Recipe:
    """Each rung adds slope to the last one's, so finer ones must add less or the land turns to fur."""
    fade = (2 * REFERENCE / size) ** 0.4
    reach = GULLIES.reach if size < 1500 else 3  # the finest gullies are short
    return GULLIES._replace(
        reach=reach, rate=GULLIES.rate * fade, bumps=GULLIES.bumps * fade, steepest=GULLIES.steepest / fade**0.8
    )


def _carved(heights: Field, site: Site, recipe: Recipe, strength: float, random: np.random.Generator) -> Steps[Field]:
    scale = Scale(max(float(heights.max()), 1e-6), len(heights))
    padded = site.edges.padded(heights, MARGIN)
    carved = yield from carve(
        padded, draining_land(padded, site.crater), recipe, scale, strength, random.random(padded.shape, np.float32)
    )
    return site.edges.cropped(carved, MARGIN)


def _weathered(heights: Field, site: Site, erosion: Erosion, random: np.random.Generator) -> Steps[list[Field]]:
    scale = Scale(max(float(heights.max()), 1e-6), len(heights))
    fields = yield from weather(site.edges.padded(heights, MARGIN), erosion, scale, site.relief, random)
    return [site.edges.cropped(field, MARGIN) for field in fields]


def _inherited(ratio: Field, size: int) -> Field:
    return banded(lambda rows: np.maximum(rows, np.float32(0.02)), resampled(ratio, size))


def _ratio(heights: Field, base: Field, at_sea: Field) -> Field:
    def formula(heights: Field, base: Field, at_sea: Field) -> Field:
        # Eases from one to the other at the shore, where both heights are next to nothing.
        return between((heights * base + 1e-7 * at_sea) / (base * base + 1e-7), 0.02, 3)

    return banded(formula, heights, base, at_sea)

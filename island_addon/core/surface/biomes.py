"""Decides what covers each land cell, as shares that sum to 1."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ..engine.seeds import stream
from ..engine.steps import Steps
from ..params.settings import Biomes
from ..raster.arithmetic import clamp, positive, ramp
from ..raster.grid import REFERENCE, Field, bands
from ..raster.resampling import sample
from ..raster.window import Layer
from ..tuning import Biomes as Tuning
from .form import Form, Soil

# From the top down: each hides those after it. The names are the palette's.
LAYERS = (
    "fresh_water",
    "snow",
    "lava",
    "cliff_rock",
    "sand",
    "scree",
    "high_rock",
    "marsh",
    "forest",
    "grass",
    "scrub",
)


class Cover(NamedTuple):
    shares: Field  # [layer, land cell]
    tone: Field  # brightness around 1: rock bands and mottling


def cover(
    biomes: Biomes, sand_height: float, ruggedness: float, datum: float, form: Form, soil: Soil, moisture: Layer
) -> Steps[Cover]:
    count = len(form.cells)
    shares, tone = np.empty((len(LAYERS), count), np.float32), np.empty(count, np.float32)
    damp = sample(form.window.view(moisture.values, moisture.window, cubic=False), form.cells)
    # Finer grids find steeper slopes on the same land, which should not turn it to rock.
    steepness = min(1, REFERENCE / form.window.cells) ** 0.06 / math.tan(math.radians(biomes.cliff_angle))
    for band in bands(count, 2):
        here, under = (
            Form._make([form.window, *(each[band] for each in form[1:])]),
            Soil._make(each[band] for each in soil),
        )
        if datum:  # climate goes by the height above the sea
            here = here._replace(height=(here.height + datum) / (1 + datum))
        jitter = under.grain * (2 * biomes.jitter)
        remaining = np.ones(len(jitter), np.float32)
        coverages = _coverages(biomes, steepness, sand_height, ruggedness, here, under, jitter, damp[band])
        for share, coverage in zip(shares[:-1, band], coverages, strict=True):
            np.multiply(remaining, coverage, out=share)
            remaining -= share
        shares[-1, band] = remaining
        tone[band] = _tone(biomes, here.height, jitter, damp[band], shares[:, band])
        yield band.stop / count
    return Cover(shares, tone)


def _coverages(
    biomes: Biomes,
    steepness: float,
    sand_height: float,
    ruggedness: float,
    form: Form,
    soil: Soil,
    jitter: Field,
    damp: Field,
) -> tuple[Field, ...]:
    """How much of what lies beneath each layer hides, in the order of LAYERS."""
    height, slope = form.height, np.sqrt(form.east * form.east + form.north * form.north)
    steep = slope * steepness * (1 + 0.35 * positive(-form.hollow))  # a crest is level, but its sides are not
    sheltered = (form.hollow + form.valley) * 0.5
    # Slopes that face south are warmer. That, and the noise, keep the belts off the contour lines.
    at_sea = Tuning.WARMTH[0] * biomes.temperature + Tuning.WARMTH[1]
    chill = ruggedness * height * positive(1 - height)
    warmth = (
        at_sea - height - 0.3 * chill + 0.035 * jitter + Tuning.SUNNY_SIDE * form.north / (0.5 + slope) - 0.3 * damp
    )
    alpine = warmth - biomes.barren - 0.2 * chill
    moisture = damp + biomes.moisture + 0.045 * jitter + Tuning.SHELTER * sheltered - 0.05 * steep
    moisture += Tuning.RIVERSIDE * soil.riverside

    snow = ramp(*Tuning.SNOW, warmth + biomes.snow_line - 0.13 * sheltered) * ramp(
        *Tuning.SNOW_SLOPE, steep - 0.55 * sheltered
    )
    rockiness = 1 + Tuning.HARD_ROCK * soil.hardness + ruggedness * np.minimum(height, np.float32(0.4))
    sand = 0 * height
    if soil.sandiness.any():
        rockiness += Tuning.SPRAY[0] * positive(-soil.sandiness) * ramp(*Tuning.SPRAY[1], height)
        sand = ramp(0.1, 0.35, soil.sandiness * (1 + 0.1 * jitter) - height * (1 / max(sand_height, 1e-9)))
    cliff = ramp(*Tuning.CLIFF, steep * rockiness + 0.09 * jitter - 0.22 * sheltered + 0.3 * ramp(0.3, -0.05, alpine))
    thick, steep_enough, dry_enough = Tuning.SCREE
    scree = (
        ramp(*thick, soil.scree + 0.15 * jitter)
        * ramp(*steep_enough, steep)
        * ramp(*dry_enough, moisture * clamp(warmth * 2))
    )
    high_rock = ramp(*Tuning.HIGH_ROCK, alpine + 0.08 * sheltered)
    level, low, wet = Tuning.MARSH
    marsh = ramp(*level, slope) * ramp(*low, height) * ramp(*wet, moisture)
    forest = ramp(*Tuning.FOREST, moisture - 0.5 * ramp(*Tuning.TREE_LINE, alpine) - Tuning.MEADOW * soil.alluvium)
    lava = 0 * height
    if biomes.lava:  # it runs down the valleys, and on one flank further than on another
        reach = height + Tuning.LAVA_CHANNELS * form.valley + 2 * damp + 0.01 * jitter - (1.3 - 1.2 * biomes.lava)
        lava = ramp(0, 0.05, reach) * ramp(1.3, 1, steep) * min(1, 10 * biomes.lava)
    return soil.wetness, snow, lava, cliff, sand, scree, high_rock, marsh, forest, ramp(*Tuning.GRASS, moisture)


def flooded(level: float, sand_height: float, form: Form, cover: Cover) -> Cover:
    """A risen sea has washed a new shore: sand where the land is gentle, and rock where it is steep."""
    berm = sand_height + 0.003
    washed = ramp(level + berm, level + 0.5 * berm, form.height) * min(1, level / berm)
    rocky = ramp(0.25, 0.45, np.hypot(form.east, form.north))
    shares = cover.shares * (1 - washed)
    shares[LAYERS.index("cliff_rock")] += washed * rocky
    shares[LAYERS.index("sand")] += washed * (1 - rocky)
    return Cover(shares, cover.tone)


@cache
def _rock_bands() -> Field:
    beds = stream(0, "strata").uniform(-1, 1, 128)
    return np.interp(np.arange(1024) / 8, np.arange(128), beds).astype(np.float32)


def _tone(biomes: Biomes, height: Field, jitter: Field, damp: Field, shares: Field) -> Field:
    water, snow, _, cliff, sand, _, high_rock, *_ = shares
    beds = _rock_bands().take(((height + 0.2 * damp + 0.004 * jitter + 1) * 260).astype(np.intp), mode="wrap")
    result: Field = (
        1 + beds * (cliff + 0.5 * high_rock) * (0.75 * biomes.strata) - jitter * (1 - water - snow - 0.7 * sand) * 0.055
    )
    return result

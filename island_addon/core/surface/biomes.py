"""Decides what covers each land cell, as shares that sum to 1."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..engine.seeds import stream
from ..engine.steps import Steps
from ..fields.methods import power_of_two_cells
from ..fields.spectral import spectral_tile
from ..params.settings import Biomes
from ..raster.arithmetic import clamp, positive, ramp
from ..raster.grid import REFERENCE, Field, bands
from ..raster.resampling import resample, sample
from .form import Form, Traces

# From the top down: each hides those after it. The names are the palette's.
LAYERS = ("fresh_water", "snow", "cliff_rock", "sand", "scree", "high_rock", "marsh", "forest", "grass", "scrub")


class Cover(NamedTuple):
    shares: Field  # [layer, land cell]
    tone: Field  # brightness around 1: rock bands and mottling


def grain(resolution: int) -> Field:
    """Fine noise that all seeds share, each starting at another place in it."""
    return resample(
        spectral_tile(min(power_of_two_cells(max(resolution, 32)), 2048), 1.9, stream(0, "grain"), 8), resolution
    )


@lru_cache(maxsize=1)
def _rock_bands() -> Field:
    beds = stream(0, "strata").uniform(-1, 1, 128)
    return np.interp(np.arange(1024) / 8, np.arange(128), beds).astype(np.float32)


def cover(
    seed: int,
    biomes: Biomes,
    relief: float,
    sand_height: float,
    form: Form,
    traces: Traces | None,
    noise: Field,
    moisture: Field,
    beach: Field,
    across: int = 0,
) -> Steps[Cover]:
    resolution = len(noise)
    start = round(seed * 0.618034 % 1 * (resolution - 1)) * resolution + round(seed * 0.414214 % 1 * (resolution - 1))
    shares = np.empty((len(LAYERS), len(form.cells)), np.float32)
    tone = np.empty(len(form.cells), np.float32)
    moisture, beach = (sample(field, resolution, form.cells) for field in (moisture, beach))
    # Finer grids find steeper slopes on the same land, which should not turn it to rock.
    steepness = min(1, REFERENCE / (across or resolution)) ** 0.1 / math.tan(math.radians(biomes.cliff_angle))
    for band in bands(len(form.cells), 2):
        cells = form.cells[band]
        here = Form._make(each[band] for each in form)
        jitter = noise.take(cells + start, mode="wrap") * (2 * biomes.jitter)
        damp = moisture[band]
        left = None if traces is None else Traces(*(each[band] for each in traces))
        remaining = np.ones(len(cells), np.float32)
        coverages = _coverages(biomes, steepness, relief, sand_height, here, left, jitter, damp, beach[band])
        for share, coverage in zip(shares[:-1, band], coverages, strict=True):
            np.multiply(remaining, coverage, out=share)
            remaining -= share
        shares[-1, band] = remaining
        tone[band] = _tone(biomes, here.height * (1 / relief), jitter, damp, shares[:, band])
        yield band.stop / len(form.cells)
    return Cover(shares, tone)


def _coverages(
    biomes: Biomes,
    steepness: float,
    relief: float,
    sand_height: float,
    form: Form,
    traces: Traces | None,
    jitter: Field,
    damp: Field,
    beach: Field,
) -> tuple[Field | float, ...]:
    """How much of what lies beneath each layer hides, in the order of LAYERS."""
    altitude = form.height * (1 / relief)
    slope = np.sqrt(form.east * form.east + form.north * form.north)
    steep = slope * steepness * (1 + 0.35 * positive(-form.hollow))  # a crest is level, but its sides are not
    sheltered = form.hollow * 0.5 + form.valley * 0.5
    # Slopes that face south are warmer. That, and the noise, keep the belts off the contour lines.
    warmth = (
        (1.9 * biomes.temperature - 0.28) - altitude + 0.035 * jitter + 0.07 * form.north / (0.5 + slope) - 0.3 * damp
    )
    alpine = warmth - biomes.barren
    moisture = damp + biomes.moisture + 0.045 * jitter + 0.17 * sheltered - 0.05 * steep
    if traces is not None:
        moisture += 0.25 * traces.riverside
    low = form.height * (1 / max(sand_height, 1e-9))

    snow = ramp(0.03, -0.03, warmth - 0.13 * sheltered) * ramp(1.35, 1.1, steep - 0.55 * sheltered)
    spray = positive(-beach) * ramp(0.12, 0.05, altitude)
    cliff = ramp(
        0.88, 1.12, steep * (1 + 2.2 * spray) + 0.09 * jitter - 0.22 * sheltered + 0.3 * ramp(0.2, -0.05, alpine)
    )
    sand = ramp(0, 0.25, beach * (1 + 0.1 * jitter) - 0.1 - low)
    high_rock = ramp(0.06, -0.06, alpine + 0.08 * sheltered)
    marsh = ramp(0.12, 0.04, slope) * ramp(0.12, 0.05, altitude) * ramp(0.55, 0.7, moisture)
    forest = ramp(0.53, 0.6, moisture - 0.5 * ramp(0.3, 0, alpine))
    grass = ramp(0.25, 0.48, moisture)
    if traces is None:
        return 0, snow, cliff, sand, 0, high_rock, marsh, forest, grass
    scree = (
        ramp(0.4, 1.2, traces.scree + 0.15 * jitter)
        * ramp(0.45, 0.7, steep)
        * ramp(0.65, 0.4, moisture * clamp(warmth * 2))
    )
    return traces.wetness, snow, cliff, sand, scree, high_rock, marsh, forest, grass


def _tone(biomes: Biomes, altitude: Field, jitter: Field, damp: Field, shares: Field) -> Field:
    water, snow, cliff, sand, _, high_rock, *_ = shares
    beds = _rock_bands().take(((altitude + 0.2 * damp + 0.004 * jitter + 1) * 260).astype(np.intp), mode="wrap")
    result: Field = (
        1 + beds * (cliff + 0.5 * high_rock) * (0.75 * biomes.strata) - jitter * (1 - water - snow - 0.7 * sand) * 0.055
    )
    return result

"""Combines coast, ridges and detail into uneroded land, with the sea at 0 and the peak near 1."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..fields.spectral import spectral_field
from ..grid import COARSE, Field, axis, banded, mix, ramp, resample, smoothstep, soften
from ..seeds import stream
from ..settings import Landform
from ..water.routing import Land
from .layout import Layout

LOWLAND = 0.2  # height of the land between ridges
ISLETS = 11
CRATER_FLOOR = 0.35  # of the crater's radius


class Massif(NamedTuple):
    """The smooth, large-scale form."""

    summit: Field  # the height that land tends to, away from the coast
    islets: Field | None  # like `inland`, for the archipelago


def detail_field(seed: int, roughness: float, resolution: int) -> Field:
    return spectral_field(resolution, 4 - 2 * roughness, stream(seed, "detail"), lowest=3)


def massif(seed: int, form: Landform, layout: Layout, frame: tuple[Field, Field], ridges: Field) -> Massif:
    resolution = len(ridges)
    x, y = axis(resolution), axis(resolution)[:, None]
    side = layout.lowland_side
    plain = smoothstep(-0.15, 0.3, x * side.real + y * side.imag) * form.plains
    summit = LOWLAND * (1 - 0.85 * plain) + ridges * ((1 - LOWLAND) * (1 - 0.8 * plain))
    if form.cone:
        cone = 0.06 + 1.25 * np.exp(-np.sqrt(x * x + y * y + 0.0005) * 4.2)
        summit = mix(summit, cone, form.cone)
    if not form.scatter:
        return Massif(summit, None)
    islets, stature = _archipelago(seed, frame)
    summit = mix(summit, resample(stature, resolution) * (0.75 + 0.5 * ridges), form.scatter)
    return Massif(summit, islets)


def _archipelago(seed: int, frame: tuple[Field, Field]) -> tuple[Field, Field]:
    """Discs of falling size, each put where it has most room. Returns inlandness and height."""
    random = stream(seed, "archipelago")
    radii = 0.31 * np.arange(1, ISLETS + 1) ** -0.55 * random.uniform(0.85, 1.15, ISLETS)
    tries = np.sqrt(random.random((ISLETS, 8))) * np.exp(1j * random.uniform(0, math.tau, (ISLETS, 8)))
    tries *= (0.8 - radii)[:, None]
    centres = tries[:, 0].copy()
    for placed in range(1, ISLETS):
        room = (np.abs(tries[placed, :, None] - centres[:placed]) - radii[:placed]).min(1)
        centres[placed] = tries[placed, room.argmax()]
    east, north, radius = np.array([centres.real, centres.imag, radii], np.float32)[..., None, None]
    inside = radius - np.sqrt((frame[0] - east) ** 2 + (frame[1] - north) ** 2)
    depth = soften(inside.max(0))
    return depth * 2.2, 0.2 + 3 * np.maximum(depth, 0)


@lru_cache(maxsize=4)
def _edge_distance(resolution: int) -> Field:
    return axis(resolution) ** 4


def rim(resolution: int) -> tuple[Field, Field]:
    """A row and a column whose sum is 0 at the centre and at least 1 on the grid's edge."""
    return _edge_distance(resolution)[None], _edge_distance(resolution)[:, None]


def uneroded(form: Landform, bumpiness: float, large: Massif, inland: Field, detail: Field) -> Field:
    resolution = len(inland)
    own = inland if large.islets is None else mix(inland, resample(large.islets, resolution), form.scatter)

    def formula(inland: Field, summit: Field, detail: Field, rim_x: Field, rim_y: Field) -> Field:
        inland = np.minimum(inland, 0.9 - 1.6 * (rim_x + rim_y))
        core = inland - 1.15 * form.lagoon if form.lagoon else inland
        rise = core / (np.abs(core) + 0.22)
        heights = summit * (1.25 * rise + detail * (bumpiness * 0.2) * ramp(-0.6, 0.1, rise))
        return np.maximum(heights, _reef(inland, detail, form.lagoon)) if form.lagoon else heights

    heights = banded(formula, own, resample(large.summit, resolution), detail, *rim(resolution))
    if form.plateau:
        heights = _planed(heights, 1 - 0.8 * form.plateau)
    return _with_crater(heights, form.crater) if form.crater else heights


def _reef(inland: Field, detail: Field, lagoon: float) -> Field:
    """A ring just inside the old coast, which breaks the surface as a chain of low islets."""
    crest = 0.02 + 0.014 * detail
    off_crest = (inland - 0.07) * (1 / 0.075)
    lagoon_floor = 0.085 - 0.016 * detail
    flank = off_crest * off_crest * 0.02
    ring = crest - np.where(off_crest > 0, flank * lagoon_floor / (0.5 * flank + np.abs(lagoon_floor) + 0.01), flank)
    return ring - 0.5 * max(0, 1 - lagoon / 0.15) ** 2


def _planed(heights: Field, share: float) -> Field:
    table = share * max(float(resample(heights, COARSE, cubic=False).max()), 1e-3)
    return np.minimum(heights, table + (heights - table) * 0.06) * (1 / share)


def _crater_distance(resolution: int, crater: float) -> Field:
    """Distance from the centre in crater radii."""
    squared = (axis(resolution) / (0.03 + 0.17 * crater)) ** 2
    return np.sqrt(squared + squared[:, None])


def _with_crater(heights: Field, crater: float) -> Field:
    """Inside the rim, the land is turned over about the rim's height."""
    distance = _crater_distance(len(heights), crater)
    coarse = resample(heights, COARSE, cubic=False)
    near_rim = np.exp(-8 * (_crater_distance(COARSE, crater) - 1) ** 2)
    level = max(float((coarse * near_rim).sum() / near_rim.sum()), 0.01)
    bowl = level * (1 - (0.15 + 0.3 * crater) * (1 - distance * distance))
    return np.minimum(heights, bowl)


def draining_land(heights: Field, crater: float) -> Land:
    """Water sinks away in a crater's floor, so that rivers neither fill the crater nor breach it."""
    dry = heights > 0
    if crater:
        distance = _crater_distance(len(heights), crater)
        dry &= distance > max(CRATER_FLOOR, distance.min())
    return Land.of(dry)

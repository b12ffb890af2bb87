"""Combines coast, ridges and detail into uneroded land, with the sea at 0 and the peak near 1."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...engine.seeds import stream
from ...fields.smooth import Variation
from ...hydrology.dry_cells import DryCells
from ...params.settings import Landform
from ...raster.arithmetic import mix, positive, ramp, smoothstep
from ...raster.filters import soften
from ...raster.grid import COARSE, Field, axis, banded
from ...raster.resampling import resample, resampled
from .layout import Layout

LOWLAND = 0.2  # height of the land between ridges
ISLETS = 16
CRATER_FLOOR = 0.35  # of the crater's radius


class Massif(NamedTuple):
    """The smooth, large-scale form."""

    summit: Field  # the height that land tends to, away from the coast
    islets: Field | None  # like `inland`, for the archipelago


def massif(
    seed: int, variation: Variation, form: Landform, layout: Layout, frame: tuple[Field, Field], ridges: Field
) -> Massif:
    resolution = len(ridges)
    x, y = axis(resolution), axis(resolution)[:, None]
    side = layout.lowland_side
    plain = smoothstep(-0.15, 0.3, x * side.real + y * side.imag) * form.plains
    summit = LOWLAND * (1 - 0.85 * plain) + ridges * ((1 - LOWLAND) * (1 - 0.8 * plain))
    summit *= resample(np.exp(variation.uplift * (0.42 * form.variety)), resolution)
    if form.cone:
        cone = 0.06 + 1.25 * np.exp(-np.sqrt(x * x + y * y + 0.0005) * 4.2)
        summit = mix(summit, cone, form.cone)
    if not form.scatter:
        return Massif(summit, None)
    islets, stature = _archipelago(seed, frame)
    summit = mix(summit, resample(stature, resolution) * (0.75 + 0.5 * ridges), _scattering(form))
    return Massif(summit, islets)


def _scattering(form: Landform) -> float:
    """The land only breaks up once the islets far outweigh the outline, so the slider gets there early."""
    return 1 - math.pow(1 - form.scatter, 2.5)


def _archipelago(seed: int, frame: tuple[Field, Field]) -> tuple[Field, Field]:
    """Discs of falling size, each put where it has most room. Returns inlandness and height."""
    random = stream(seed, "archipelago")
    radii = 0.29 * np.arange(1, ISLETS + 1) ** -0.58 * random.uniform(0.85, 1.15, ISLETS)
    tries = np.sqrt(random.random((ISLETS, 14))) * np.exp(1j * random.uniform(0, math.tau, (ISLETS, 14)))
    tries *= (0.8 - radii)[:, None]
    centres = tries[:, 0].copy()
    for placed in range(1, ISLETS):
        room = (np.abs(tries[placed, :, None] - centres[:placed]) - radii[:placed]).min(1)
        centres[placed] = tries[placed, room.argmax()]
    east, north, radius = np.array([centres.real, centres.imag, radii], np.float32)[..., None, None]
    inside = radius - np.sqrt((frame[0] - east) ** 2 + (frame[1] - north) ** 2)
    depth = soften(inside.max(0))
    return depth * 2.2, 0.3 + 2.6 * positive(depth)


@lru_cache(maxsize=4)
def _edge_distance(resolution: int) -> Field:
    return axis(resolution) ** 4


def rim(resolution: int) -> tuple[Field, Field]:
    """A row and a column whose sum is 0 at the centre and at least 1 on the grid's edge."""
    return _edge_distance(resolution)[None], _edge_distance(resolution)[:, None]


def within_grid(inland: Field, rim_x: Field, rim_y: Field) -> Field:
    """Whatever the warp does, the land ends before the grid."""
    return np.minimum(inland, 0.9 - 1.55 * (rim_x + rim_y))


def uneroded(form: Landform, bumpiness: float, large: Massif, inland: Field, detail: Field) -> Field:
    resolution = len(inland)
    own = inland if large.islets is None else mix(inland, resample(large.islets, resolution), _scattering(form))

    def formula(inland: Field, summit: Field, detail: Field, rim_x: Field, rim_y: Field) -> Field:
        inland = within_grid(inland, rim_x, rim_y) - 1.1 * form.lagoon
        rise = inland / (np.abs(inland) + 0.22)
        return summit * (1.25 * rise + detail * (bumpiness * 0.2) * ramp(-0.6, 0.1, rise))

    heights = banded(formula, own, resampled(large.summit, resolution), detail, *rim(resolution))
    return _with_crater(heights, form.crater) if form.crater else heights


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


def draining_land(heights: Field, crater: float, shape: tuple[int, int] | None = None) -> DryCells:
    """Water sinks away in a crater's floor, so that rivers neither fill the crater nor breach it."""
    dry = heights > 0
    if shape:
        dry[shape[0] :] = dry[:, shape[1] :] = False
    if crater:
        distance = _crater_distance(len(heights), crater)
        dry &= distance > max(CRATER_FLOOR, float(distance.min()))
    return DryCells.of(dry)

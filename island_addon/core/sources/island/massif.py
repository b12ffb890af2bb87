"""Combines coast, ridges and detail into uneroded land, with the sea at 0 and the peak near 1."""

import math
from typing import NamedTuple

import numpy as np

from ...engine.seeds import stream
from ...fields.smooth import Variation
from ...params.settings import Landform
from ...raster.arithmetic import clamp, mix, positive, ramp, smoothstep
from ...raster.filters import soften
from ...raster.grid import COARSE, Field, axis, banded
from ...raster.resampling import resample, resampled
from ...raster.rim import rim, within_grid
from ...tuning import Island as Tuning
from .layout import Layout

ISLETS = 16
LOWEST_PEAK = 0.02  # land lower than this is all but drowned, and is not stretched further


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
    summit = Tuning.LOWLAND * (1 - 0.7 * plain) + ridges * ((1 - Tuning.LOWLAND) * (1 - 0.8 * plain))
    summit *= resample(np.exp(variation.uplift * (0.42 * form.variety)), resolution)
    if form.cone:
        cone = 0.06 + 1.25 * np.exp(-np.sqrt(x * x + y * y + 0.0005) * 4.2)
        summit = mix(summit, cone, form.cone)
    if not form.scatter:
        return Massif(summit, None)
    islets, stature = _archipelago(seed, frame)
    summit = mix(summit, resample(stature, resolution) * (0.75 + 0.5 * ridges), _scattering(form))
    return Massif(summit, islets)


def lowland_share(plains: float) -> float:
    """Plains first draws the mountains back from every coast, and only its larger values are all for one side."""
    return 1 - math.pow(max(1 - plains / 0.35, 0), 1.5)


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


def uneroded(form: Landform, bumpiness: float, as_drawn: bool, large: Massif, inland: Field, detail: Field) -> Field:
    """With `as_drawn`, the crests get the massif's own heights."""
    resolution = len(inland)
    own = inland if large.islets is None else mix(inland, resample(large.islets, resolution), _scattering(form))

    room = Tuning.ROOM[0] * lowland_share(form.plains) * (1 - max(form.scatter, form.cone, form.lagoon))

    def formula(inland: Field, summit: Field, detail: Field, rim_x: Field, rim_y: Field) -> Field:
        inland = within_grid(inland, rim_x, rim_y) - 1.1 * form.lagoon
        rise = inland / (np.abs(inland) + Tuning.RISE)
        share = 1.25 * rise + detail * (bumpiness * Tuning.BUMPS) * ramp(-0.6, 0.1, rise)
        if as_drawn:
            return summit * mix(share, 1, ramp(0.3, 0.75, share) * 0.9)
        # Mountains need room: near the coast they are only hills.
        summit = summit - positive(summit - Tuning.LOWLAND) * (ramp(Tuning.ROOM[1], 0, inland) * room)
        return summit * share

    heights = banded(formula, own, resampled(large.summit, resolution), detail, *rim(resolution))
    return _with_crater(heights, form.crater) if form.crater else heights


def normalized(plains: float, reference: Field, heights: Field) -> Field:
    """With the reference's peak at 1. Low ground is flattened into plains."""
    scale = 1 / max(float(reference.max()), LOWEST_PEAK)
    dry = reference[::2, ::2][reference[::2, ::2] > 0]
    lowland = (
        min(max(float(np.sort(dry)[int(Tuning.LOWLAND_SHARE * len(dry))]) * scale, 0.02), 0.6) if len(dry) else 0.2
    )
    power = min(max(math.log(Tuning.FOOT) / math.log(lowland), 0.7), 1.6)
    share = Tuning.S_CURVE * lowland_share(plains)

    def formula(rows: Field) -> Field:
        rows = rows * scale
        land = clamp(rows.copy())
        # A plain still stands clear of the sea, or all of it would be beach.
        bench = Tuning.BENCH * land / (land + Tuning.BENCH)
        curve = smoothstep(0, 1, land**power)
        return rows + share * (curve + bench * (1 - curve) - land)

    return banded(formula, heights)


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

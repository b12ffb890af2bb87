"""Turns cover and depth into linear RGBA colours."""

import math
from functools import lru_cache

import numpy as np

from ..engine.steps import Steps
from ..hydrology.drainage import Watered
from ..params.schema import Rgb
from ..params.settings import Palette, Shading
from ..raster.arithmetic import clamp, mix, smoothstep
from ..raster.grid import Field, bands
from ..raster.indexing import gather, indices_of
from ..tuning import Shore
from .biomes import LAYERS, Cover
from .form import Form

DEPTH_STEPS = 2048
FOAM = 0.6
DRAINED = 0.7  # brightness of a bare seabed, against the sand's
RGBA = np.dtype((np.void, 16))  # one colour as one item, which numpy copies much faster


@lru_cache(maxsize=8)
def _depth_ramp(sand: Rgb, shallow: Rgb, deep: Rgb) -> Field:
    depth = np.linspace(0, 1, DEPTH_STEPS, dtype=np.float32)[:, None]
    # Mixed as roots, which is close to how the eye grades them.
    bed, near, far = (np.sqrt(np.array([*rgb, 1], np.float32)) for rgb in (sand, shallow, deep))
    water = mix(near, far, smoothstep(0, 0.95, depth**0.7) ** 1.1)
    return mix(water, bed, 0.6 * np.exp(-depth * 28)) ** 2


def water_colors(palette: Palette, heights: Field, unit: float = 1) -> Field:
    """The sea's colour over each height. One of those is `unit` sizes."""
    table = _depth_ramp(palette.sand, palette.shallow_water, palette.deep_water)
    colors = np.empty((*heights.shape, 4), np.float32)
    for rows in bands(*heights.shape):
        table.take((heights[rows] * (-DEPTH_STEPS * unit / Shore.SEA_DEPTH)).astype(np.intp), 0, colors[rows], "clip")
    return colors


def lighting(shading: Shading, form: Form, cover: Cover) -> Field:
    """A factor on each land cell's colour. Level, open ground keeps 1."""
    light = 1 - (form.hollow + form.valley) * (0.4 * shading.cavity) * (1 - cover.shares[0])
    if shading.hillshade:
        bearing, height = math.radians(shading.sun_direction), math.radians(shading.sun_height)
        toward_sun = form.east * math.sin(bearing) + form.north * math.cos(bearing)
        lit = (math.sin(height) - math.cos(height) * toward_sun) / np.sqrt(1 + form.east**2 + form.north**2)
        light *= 1 + shading.hillshade * ((0.15 + clamp(lit)) / (0.15 + math.sin(height)) - 1)
    result: Field = light * cover.tone
    return result


def paint(palette: Palette, sea_level: float, wet: Watered, form: Form, cover: Cover, light: Field) -> Steps[Field]:
    ground = wet.land.ground
    has_sea = len(form.cells) < ground.size
    colors = water_colors(palette, ground, wet.land.relief) if has_sea else np.empty((*ground.shape, 4), np.float32)
    yield 0.4
    inks = np.array([getattr(palette, layer) for layer in LAYERS], np.float32)
    for band in bands(len(form.cells), 3):
        channels = np.einsum("kc,kn->cn", inks, cover.shares[:, band])
        channels *= light[band]
        land = np.empty((channels.shape[1], 4), np.float32) if has_sea else colors.reshape(-1, 4)[band]
        land[:, 0], land[:, 1], land[:, 2], land[:, 3] = *clamp(channels), 1
        if has_sea:
            colors.view(RGBA).ravel()[form.cells[band]] = land.view(RGBA).ravel()
    foaming = indices_of(wet.rapids > 0.2)
    foam = np.square(gather(wet.rapids, foaming)) * gather(wet.wetness, foaming)
    pixels = colors.reshape(-1, 4)
    pixels[foaming, :3] = mix(pixels[foaming, :3], FOAM, foam[:, None])
    if sea_level:
        pixels[indices_of(ground <= 0), :3] = np.multiply(palette.sand, DRAINED)
        drowned = indices_of(ground < sea_level)
        pixels[drowned] = water_colors(palette, gather(ground, drowned)[:, None] - sea_level, wet.land.relief)[:, 0]
    return colors

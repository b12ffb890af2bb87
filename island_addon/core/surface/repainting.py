"""Lets colours painted by hand decide the cover, and so the splat map and the biome attributes."""

import numpy as np

from ..inputs import Data
from ..params.settings import Palette
from ..raster.arithmetic import mix
from ..raster.grid import Field
from ..raster.indexing import indices_of
from ..raster.resampling import resample
from .biomes import LAYERS, Cover
from .form import Form

BRIGHTNESS = 0.45  # its weight against hue and saturation, since shading changes it


def repainted(layers: tuple[Data, ...], palette: Palette, has_lava: bool, form: Form, cover: Cover) -> Cover:
    """Painted ground is the surface whose colour in the palette is nearest."""
    shares, inks = cover.shares.copy(), _perceived(np.array([getattr(palette, each) for each in LAYERS], np.float32))
    for layer in layers:
        paint = resample(layer.values, form.window.shape, cubic=False).reshape(-1, 4)[form.cells]
        brushed = indices_of(paint[:, 3] > 1e-3)
        alpha = paint[brushed, 3]
        colors = _perceived(paint[brushed, :3] / alpha[:, None])
        distances = np.array([np.square(colors - ink).sum(1) for ink in inks])
        if not has_lava:  # its colour is then hidden, and dark paint means rock
            distances[LAYERS.index("lava")] = np.inf
        nearest = distances.argmin(0)
        shares[:, brushed] = mix(shares[:, brushed], np.eye(len(LAYERS), dtype=np.float32)[:, nearest], alpha)
    return Cover(shares, cover.tone)


def _perceived(colors: Field) -> Field:
    roots = np.sqrt(np.maximum(colors, 0))
    result: Field = roots - roots.mean(1, keepdims=True) * (1 - BRIGHTNESS)
    return result

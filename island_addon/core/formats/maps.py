"""Texture maps as 8-bit pixels, south row first like everything in the core."""

from dataclasses import replace

import numpy as np

from ..filters import gradient, unit_normals
from ..graph import Graph
from ..grid import Field, bands
from ..source import Source
from ..surface.biomes import LAYERS, Cover
from ..surface.form import Form
from .images import Bytes, to_bytes

SPLAT = {
    "sand": ("sand", "fresh_water"),  # and the seabed
    "plants": ("marsh", "forest", "grass", "scrub"),
    "rock": ("cliff_rock", "high_rock", "scree"),
    "snow": ("snow",),
}


def normal_map(heights: Field, spacing: tuple[float, float], green_down: bool = False) -> Bytes:
    """Red is east, and green is north unless it is down."""
    east, north = gradient(heights)
    pixels = np.empty((*heights.shape, 3), np.uint8)
    for rows in bands(*heights.shape):
        normals = unit_normals(east[rows] / spacing[0], north[rows] / (-spacing[1] if green_down else spacing[1]))
        pixels[rows] = to_bytes(normals * 0.5 + 0.5)
    return pixels


def splat_map(form: Form, cover: Cover, resolution: int) -> Bytes:
    pixels = np.zeros((resolution**2, 4), np.uint8)
    pixels[:, 0] = 255
    for band in bands(len(form.cells)):
        shares = [cover.shares[list(map(LAYERS.index, layers)), band].sum(0) for layers in SPLAT.values()]
        # Rounding the running sum, and not each share, keeps the total.
        running = to_bytes(np.cumsum(shares, 0, np.float32))
        running[-1] = 255
        pixels[form.cells[band]] = np.diff(running, axis=0, prepend=np.uint8(0)).T
    return pixels.reshape(resolution, resolution, 4)


def shaded_colors(source: Source, resolution: int) -> Field:
    """A recipe for the colours of a map picture."""
    shading = replace(source.settings.shading, hillshade=source.settings.shading.hillshade or 0.9)
    return Graph(replace(source.settings, shading=shading), resolution, source.inputs).colors

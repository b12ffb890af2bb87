"""Texture maps as pixels, south row first like everything in the core."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..blueprint import Blueprint
from ..engine.stages import stage
from ..outputs import Outputs
from ..raster.filters import gradient, unit_normals
from ..raster.grid import Field, bands
from ..surface.biomes import LAYERS, Cover
from ..surface.form import Form
from .engines import TARGETS
from .images import Bytes, to_bytes, to_srgb
from .options import MAPS, HeightmapExport

SPLAT = {
    "sand": ("sand", "fresh_water"),  # and the seabed
    "plants": ("marsh", "forest", "grass", "scrub"),
    "rock": ("cliff_rock", "high_rock", "scree", "lava"),
    "snow": ("snow",),
}
NEUTRAL_ROUGHNESS = 128  # Terrain3D reads the colour map's alpha as a change of roughness

Pixels = NDArray[Any]


def recipes(blueprint: Blueprint, outputs: Outputs, options: HeightmapExport) -> dict[str, Pixels]:
    """The wanted maps, by the ends of their file names."""
    target, resolution = TARGETS[options.target], max(outputs.window.shape)
    spacing, cost = blueprint.width / (resolution - 1), 15 * resolution**2
    color = stage(to_srgb, cost)(outputs.colors)
    splat = stage(splat_map, cost)(outputs.form, outputs.cover)
    every = {
        "color": stage(_with_alpha)(color, NEUTRAL_ROUGHNESS) if options.target == "GODOT" else color,
        "normal": stage(normal_map, cost)(blueprint.scaled(outputs.heights), (spacing, spacing), target.green_down),
        "flow": stage(to_bytes)(outputs.map("flow")),
        "splat": splat if target.keeps_alpha else stage(_channels)(splat, (0, 1, 2)),
        "hillshade": stage(to_srgb, cost)(shaded_colors(blueprint, resolution)),
    }
    wanted: dict[str, Pixels] = {f"{name}.png": every[name] for name in MAPS if getattr(options, name)}
    if options.splat and options.target != "UNITY":
        wanted |= {f"layer_{name}.png": stage(_channels)(splat, (channel,)) for channel, name in enumerate(SPLAT)}
    if options.splat and options.target == "GODOT":
        wanted["control.exr"] = stage(control_map, cost)(splat)
    return wanted


def splat_facts(target: str) -> dict[str, list[str]]:
    facts = {"splat_channels": list(SPLAT)[: 3 + TARGETS[target].keeps_alpha]}
    return facts | ({"control_textures": list(SPLAT)} if target == "GODOT" else {})


def _channels(pixels: Bytes, wanted: tuple[int, ...]) -> Bytes:
    return pixels[..., list(wanted)]


def _with_alpha(pixels: Bytes, alpha: int) -> Bytes:
    return np.pad(pixels, [(0, 0), (0, 0), (0, 1)], constant_values=alpha)


def control_map(splat: Bytes) -> Field:
    """Terrain3D's bit fields, stored as floats: the two main textures, and the share of the second."""
    control = np.empty(splat.shape[:2], np.uint32)
    for rows in bands(*control.shape):
        ranked = np.sort(splat[rows].astype(np.uint32) << 2 | np.arange(4, dtype=np.uint32))
        (overlay, base), (less, more) = (
            np.moveaxis(ranked[..., 2:] & 3, -1, 0),
            np.moveaxis(ranked[..., 2:] >> 2, -1, 0),
        )
        control[rows] = base << 27 | np.where(less, overlay, base) << 22 | (255 * less // (less + more)) << 14
    return control.view(np.float32)


def normal_map(heights: Field, spacing: tuple[float, float], green_down: bool = False) -> Bytes:
    """Red is east, and green is north unless it is down."""
    east, north = gradient(heights)
    pixels = np.empty((*heights.shape, 3), np.uint8)
    for rows in bands(*heights.shape):
        normals = unit_normals(east[rows] / spacing[0], north[rows] / (-spacing[1] if green_down else spacing[1]))
        pixels[rows] = to_bytes(normals * 0.5 + 0.5)
    return pixels


def splat_map(form: Form, cover: Cover) -> Bytes:
    pixels = np.zeros((form.window.samples, 4), np.uint8)
    pixels[:, 0] = 255
    for band in bands(len(form.cells)):
        shares = [cover.shares[list(map(LAYERS.index, layers)), band].sum(0) for layers in SPLAT.values()]
        # Rounding the running sum, and not each share, keeps the total.
        running = to_bytes(np.cumsum(shares, 0, np.float32))
        running[-1] = 255
        pixels[form.cells[band]] = np.diff(running, axis=0, prepend=np.uint8(0)).T
    return pixels.reshape(*form.window.shape, 4)


def shaded_colors(blueprint: Blueprint, resolution: int) -> Field:
    """A recipe for the colours of a map picture."""
    shading = replace(blueprint.settings.shading, hillshade=blueprint.settings.shading.hillshade or 0.9)
    return Outputs.of(replace(blueprint.settings, shading=shading), resolution, blueprint.inputs).colors

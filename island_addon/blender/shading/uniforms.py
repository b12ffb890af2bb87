"""The custom properties through which settings reach the shared materials, with or without the add-on.

EEVEE lets a material read only eight of an object's, so numbers travel in fours.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.params.settings import Settings, real_width
from ...core.surface.shader_maps import shader_palette

PLACE = "island_place"  # real metres east, north and up from the textures' origin, and in one unit
WIDTH = "island_width"  # of the terrain, in real metres
GROUND = "island_ground"  # the sea's real level, the contrast and the tilt of rock beds; 1 for vertex colours alone
WAVES = "island_waves"  # swell, wind waves or current, surf; clarity
STYLISED = "island_faceted"
INKS = {name: f"island_{name}" for name in ("cliff_rock", "scree", "sand", "forest", "grass", "scrub")}
# The materials of earlier releases read these.
SURF, RIPPLES, OFFSET = "island_surf", "island_ripples", "island_offset"

OUTWARD = {PLACE, WIDTH, GROUND, WAVES, INKS["sand"], SURF, RIPPLES}  # those that can change without a build

NO_SEA = -1e9
PERIOD = 32  # chunks after which a world's textures start again; shaders lose precision further out

Values = dict[str, float | list[float]]


def _placed(settings: Settings, chunk: tuple[int, int]) -> Values:
    width = real_width(settings)
    east, north = (float((each + PERIOD // 2) % PERIOD - PERIOD // 2) for each in chunk)
    return {
        PLACE: [east * width, north * width, 0.0, width / settings.size],
        WIDTH: float(width),
        STYLISED: float(settings.faceted),
    }


def for_land(settings: Settings, chunk: tuple[int, int] = (0, 0), has_sea: bool = True, plain: bool = False) -> Values:
    """`plain` is for a mesh whose shader maps are out of date."""
    palette, scale = shader_palette(settings.palette), real_width(settings) / settings.size
    level = settings.sea.level * scale if has_sea and settings.sea.enabled else NO_SEA
    ground = [level, settings.biomes.strata, math.radians(settings.rock.dip), float(plain or settings.faceted)]
    inks: Values = {key: list(getattr(palette, name)) for name, key in INKS.items()}
    inks[INKS["sand"]] = [*palette.sand, settings.sea.surf]  # for the foam that runs up the beach
    return _placed(settings, chunk) | inks | {GROUND: ground}


def after_transform(land: Values, matrix: Any) -> Values:
    """For a mesh that has the matrix applied. A tilted one has no level shore, so it shows its vertex colours."""
    (*_, scale), (level, strata, dip, plain) = np.array([land[PLACE], land[GROUND]]).tolist()
    growth, (east, north, up) = float(np.hypot(matrix[0, 0], matrix[1, 0])) or 1, matrix[2, :3].tolist()
    is_tilted = abs(east) + abs(north) >= 1e-3 * up
    place = [*(matrix[:3, 3] * (-scale / growth)).tolist(), scale / growth]
    return land | {PLACE: place, GROUND: [level * up / growth, strata, dip, float(plain or is_tilted)]}


def for_sea(settings: Settings, chunk: tuple[int, int] = (0, 0)) -> Values:
    sea = settings.sea
    waves: Values = {WAVES: [sea.swell, sea.ripples, sea.surf, sea.clarity], SURF: sea.surf, RIPPLES: sea.ripples}
    return _placed(settings, chunk) | waves


def for_fresh_water(settings: Settings, chunk: tuple[int, int] = (0, 0)) -> Values:
    water = settings.freshwater
    return _placed(settings, chunk) | {WAVES: [0.0, water.current, 0.0, water.clarity]}


def for_older_tile(chunk: tuple[int, int]) -> Values:
    return {OFFSET: [float((each + 64) % 128 - 64) for each in (*chunk, 0)]}


def write(block: Any, values: Mapping[str, float | list[float]]) -> None:
    """Onto a mesh or a world, which is redrawn only if one of them is new."""
    if block.library:
        return
    is_changed = False
    for name, value in values.items():
        now = block.get(name)
        if (now.to_list() if hasattr(now, "to_list") else now) != value:
            block[name], is_changed = value, True
    if is_changed:
        block.update_tag()

"""The object and mesh of an island's rivers and lakes."""

import json
from typing import Any

import numpy as np

from ...core.params.settings import Settings
from ...core.raster.grid import Field
from ...core.scenery.fresh_water import WaterSurface, surface_colors, water_surface
from ...core.terrain import Terrain
from ..geometry import arrays
from ..geometry import grid as meshes
from ..geometry.colors import COLOR
from ..shading import uniforms
from ..shading.water import DEPTH, FLOW, RAPIDS
from . import touch, waters
from .marks import FRESH_WATER
from .waters import FRESH

# What the mesh was last written for.
LAND = "island_land"
INK = "island_ink"
DRY = "island_dry"  # on the land's mesh: the last land that was found to have no fresh water


def _land(mesh: Any, settings: Settings) -> str:
    return waters.land_of(mesh, settings.sea.level, "wetness")


def _is_wanted(mesh: Any, settings: Settings) -> bool:
    return bool(settings.freshwater.enabled and settings.erosion.enabled and mesh.island.is_shaded)


def update(mesh: Any, settings: Settings, terrain: Terrain | None = None) -> bool:
    """Returns False if it needs the terrain, whose mesh does not say where the rivers run."""
    land, surface = _land(mesh, settings), None
    for island in waters.islands_of(mesh):
        part = FRESH.of(island)
        if _is_wanted(mesh, settings) and mesh.get(DRY) != land and not _shows(part, land):
            if terrain is None:
                return False
            if surface := surface or water_surface(terrain, settings.sea.level):
                _shape(part := part or _new(island), surface, settings, land)
            else:
                mesh[DRY] = land
        if not _is_wanted(mesh, settings) or mesh.get(DRY) == land:
            FRESH.put_away(island, part)
        else:
            _recolor(part, settings)
    return True


def _shows(part: Any, land: str) -> bool:
    return bool(part and part[FRESH_WATER] and part.data.get(LAND) == land)


def _new(island: Any) -> Any:
    touch.record(part := FRESH.add(island))
    return part


def _is_ours(part: Any) -> bool:
    """New faces would lose whatever else the user has put on the old ones."""
    if not waters.has_our_shape(part) or part.vertex_groups:
        return False
    return bool(not part.data.vertices or json.loads(part.data[touch.RECORD])["sums"] == touch.checksums(part.data))


def _shape(part: Any, surface: WaterSurface, settings: Settings, land: str) -> None:
    FRESH.bring_out(part)
    (mesh := part.data)[LAND] = land
    if _is_ours(part):
        mesh.clear_geometry()
        meshes.add_faces(mesh, len(surface.positions), surface.quads)
        layers = layers_of(surface, settings)
        meshes.write_layers(mesh, layers | {touch.WRITTEN: surface.positions})
        touch.record_layers(mesh, {"faces": len(surface.quads), **meshes.checksums_of(layers)})
        mesh[INK] = str(settings.palette.fresh_water)


def layers_of(surface: WaterSurface, settings: Settings) -> dict[str, Field]:
    return {
        "position": surface.positions,
        COLOR: surface_colors(settings.palette.fresh_water, surface.rapids),
        DEPTH: surface.depth * np.float32(1 / settings.size),
        FLOW: surface.flow * np.array([1 / settings.size, 1 / settings.size, 1], np.float32),
        RAPIDS: surface.rapids,
    }


def _recolor(part: Any, settings: Settings) -> None:
    uniforms.write(mesh := part.data, uniforms.for_fresh_water(settings))
    if mesh.get(INK) != (ink := str(settings.palette.fresh_water)) and _is_ours(part):
        layers = {COLOR: surface_colors(settings.palette.fresh_water, arrays.read(mesh, RAPIDS)[:, 0])}
        meshes.write_layers(mesh, layers)
        touch.record_layers(mesh, meshes.checksums_of(layers))
        mesh[INK] = ink

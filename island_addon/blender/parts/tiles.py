"""The objects of one chunk: its land and, where it is wet, its sea."""

import re
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...core.grid import Field
from ...core.settings import Settings
from ...core.surface.paint import water_colors
from ...core.surface.sea import shore_distance
from ...core.topology import vertex_positions
from ...core.world.chunks import Chunk
from ...core.world.lod import chunk_topology
from ..geometry import arrays
from ..geometry import grid as meshes
from ..shading import materials
from .users import adopt

MARK = "island_chunk"
TEXTURE_PERIOD = 128  # chunks; shaders lose precision further out

Place = tuple[int, int]


class Version(NamedTuple):
    settings: int  # checksum
    step: int  # 1 for every sample, 2 for every other


def add_tiles(world: Any, settings: Settings, chunk: Chunk, place: Place, version: Version) -> list[Any]:
    cells, positions = len(chunk.heights) - 1, vertex_positions(chunk.heights, chunk.size)
    layers = {"position": positions, meshes.COLOR: chunk.colors, **chunk.attributes}
    land = _mesh(
        f"Chunk {place[0]} {place[1]}", cells, version.step, layers, None if settings.faceted else chunk.normals
    )
    land.materials.append(materials.land())
    land[meshes.FACETED] = float(settings.faceted)
    if settings.faceted:
        meshes.shade_flat(land)
    made = [land]
    if settings.sea.enabled and chunk.heights.min() < 0:
        floor = chunk.heights / chunk.size
        layers = {
            "position": vertex_positions(np.zeros_like(floor), chunk.size),
            meshes.COLOR: water_colors(settings.palette, floor),
            materials.SHORE_DISTANCE: shore_distance(floor),
        }
        made.append(sea := _mesh(f"Sea {place[0]} {place[1]}", cells, 2 * version.step, layers, None))
        sea.materials.append(materials.sea())
        sea[materials.SURF], sea[materials.RIPPLES] = settings.sea.surf, settings.sea.ripples
    return [_placed(world, mesh, chunk.size, place, version) for mesh in made]


def _mesh(name: str, cells: int, step: int, layers: dict[str, Field], normals: Field | None) -> Any:
    used, topology = chunk_topology(cells, min(step, cells // 2))
    mesh: Any = bpy.data.meshes.new(name)
    meshes.add_geometry(mesh, len(used), topology)
    meshes.write_layers(
        mesh,
        {key: each if step == 1 else each.reshape((cells + 1) ** 2, -1).take(used, 0) for key, each in layers.items()},
    )
    # Blender would work out a border's normals from one side only, which is right only on level ground.
    if normals is not None and normals[..., :2].any():
        _set_normals(mesh, normals.reshape(-1, 3).take(used, 0))
    return mesh


def _set_normals(mesh: Any, normals: Field) -> None:
    if bpy.app.version >= (4, 5):
        arrays.write(mesh, "custom_normal", normals)
    else:  # a list of them would be read faster, but sets off long garbage collections
        mesh.normals_split_custom_set_from_vertices(normals)


def _placed(world: Any, mesh: Any, size: float, place: Place, version: Version) -> Any:
    mesh[meshes.SCALE] = size
    mesh[materials.OFFSET] = [
        float((each + TEXTURE_PERIOD // 2) % TEXTURE_PERIOD - TEXTURE_PERIOD // 2) for each in (*place, 0)
    ]
    tile = adopt(world, bpy.data.objects.new(mesh.name, mesh))
    tile.location = place[0] * size, place[1] * size, 0
    tile[MARK] = {
        "place": place,
        "version": version,
        "location": tile.location,
        "state": _state(tile),
    }
    return tile


def place_of(tile: Any) -> Place | None:
    """None for one that was moved, and so leaves its place free."""
    mark = tile[MARK]
    east, north = mark["place"].to_list()
    return (east, north) if tile.location[:] == mark["location"][:] else None


def version_of(tile: Any) -> Version:
    return Version(*tile[MARK]["version"])


def _state(tile: Any) -> str:
    """Everything about a tile that a user might change."""
    mesh = tile.data
    names = [name for name in mesh.attributes.keys() if not name.startswith(".")]  # noqa: SIM118
    sums = [
        arrays.checksum(arrays.read(mesh, name)) for name in ("position", meshes.COLOR, meshes.UV_MAP) if name in names
    ]
    ours = materials.land(), materials.sea()
    looks = [slot.material in ours for slot in tile.material_slots]
    counts = map(len, (mesh.polygons, tile.modifiers, tile.constraints, tile.vertex_groups, tile.users_collection))
    extras = map(bool, (mesh.shape_keys, tile.animation_data, tile.rigid_body, set(tile.keys()) - {MARK, "cycles"}))
    seen = tile.hide_render, tile.visible_camera, tile.visible_shadow, tile.visible_diffuse, tile.visible_glossy
    upright = tile.matrix_basis.to_3x3() == Matrix.Identity(3)
    return str(
        (re.sub(r"\.\d+$", "", tile.name), sorted(names), sums, looks, *counts, *extras, seen, upright, mesh.users)
    )


def are_untouched(found: list[Any]) -> bool:
    """Only then may the tiles of one place be freed. A frozen tile has no state."""
    if any(tile.mode != "OBJECT" or tile.library or not place_of(tile) for tile in found):
        return False
    # Two alike are the original and a copy.
    states = {tile[MARK]["state"] for tile in found}
    if len(states) < len(found) or states != set(map(_state, found)):
        return False
    users = bpy.data.user_map(subset=found).values()
    return all(isinstance(user, bpy.types.Collection | bpy.types.Scene) for each in users for user in each)


def keep(tile: Any) -> None:
    """Hand the tile over to the user for good."""
    if not tile.library:
        tile[MARK]["state"] = ""


def is_kept(tile: Any) -> bool:
    return not tile[MARK]["state"]


def free(tiles: list[Any]) -> None:
    bpy.data.batch_remove([*tiles, *(tile.data for tile in tiles)])

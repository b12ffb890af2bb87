"""The objects of one chunk: its land and, where it is wet, its sea."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.meshing.topology import Topology, vertex_positions
from ...core.params.settings import Settings
from ...core.raster.grid import Field
from ...core.surface.paint import water_colors
from ...core.surface.sea import shore_distance
from ...core.world.chunks import Chunk
from ...core.world.lod import chunk_topology
from ..geometry import arrays
from ..geometry import grid as meshes
from ..geometry.colors import COLOR
from ..shading import materials
from . import blocks, family, touch
from .marks import CHUNK

TEXTURE_PERIOD = 128  # chunks; shaders lose precision further out
UNPROVEN = "unproven"  # in the mark of a stored chunk that has no checksums

Place = tuple[int, int]


class Version(NamedTuple):
    settings: int  # their signature
    step: int  # 1 for every sample, 2 for every other


FROZEN = Version(0, 1)


class Home(NamedTuple):
    """What all new tiles of a world share."""

    world: Any
    collections: Sequence[Any]
    materials: dict[bool, Any]  # by whether a tile is sea


class Sheet(NamedTuple):
    """What one tile's mesh holds."""

    is_sea: bool
    topology: Topology
    layers: dict[str, Field]
    normals: Field | None
    faceted: bool


def sheets(settings: Settings, chunk: Chunk, step: int) -> list[Sheet]:
    def sheet(is_sea: bool, layers: dict[str, Field], normals: Field | None) -> Sheet:
        cells = len(chunk.heights) - 1
        used, topology = chunk_topology(cells, min(step * (1 + is_sea), cells // 2))
        flat = {name: each.reshape((cells + 1) ** 2, -1).take(used, 0) for name, each in layers.items()}
        # Blender would work out a border's normals from one side only, which is right only on level ground.
        normals = normals.reshape(-1, 3).take(used, 0) if normals is not None and normals[..., :2].any() else None
        return Sheet(is_sea, topology, flat, normals, settings.faceted and not is_sea)

    land = {"position": vertex_positions(chunk.heights, chunk.size), COLOR: chunk.colors, **chunk.attributes}
    made = [sheet(False, land, None if settings.faceted else chunk.normals)]
    if settings.sea.enabled and chunk.heights.min() < 0:
        floor = chunk.heights / chunk.size
        sea = {
            "position": vertex_positions(np.zeros_like(floor), chunk.size),
            COLOR: water_colors(settings.palette, floor),
            materials.SHORE_DISTANCE: shore_distance(floor),
        }
        made.append(sheet(True, sea, None))
    return made


def add_tiles(
    home: Home,
    settings: Settings,
    chunk: Chunk,
    place: Place,
    version: Version,
    has_sea: bool,
) -> None:
    """`has_sea` says that a sea of the user's lies there already."""
    made = sheets(settings, chunk, version.step)
    for sheet in made[:1] if has_sea else made:
        mesh = _mesh(_name(sheet.is_sea, place), settings, sheet)
        mesh.materials.append(home.materials.get(sheet.is_sea) or _our_material(sheet.is_sea))
        mesh[materials.OFFSET] = [
            float((each + TEXTURE_PERIOD // 2) % TEXTURE_PERIOD - TEXTURE_PERIOD // 2) for each in (*place, 0)
        ]
        tile = family.new_part(home.world, _name(sheet.is_sea, place), mesh, home.collections)
        tile.location = place[0] * chunk.size, place[1] * chunk.size, 0
        tile[CHUNK] = {"place": place, "version": version, "location": tile.location, "wet": len(made) > 1}
        if version != FROZEN:  # without a record, it is the user's
            touch.record(tile)


def materials_in(places: Iterable[Sequence[Any]]) -> dict[bool, Any]:
    """Those that the tiles were given, or that the user has since remapped them to."""
    found: dict[bool, Any] = {}
    for tile in chain.from_iterable(places):
        if material := tile.data.get(touch.MATERIAL):
            found[is_sea(tile)] = material
        if len(found) == 2:
            break
    return found


def _our_material(is_sea: bool) -> Any:
    return materials.sea() if is_sea else materials.land()


def _name(is_sea: bool, place: Place) -> str:
    return f"{'Sea' if is_sea else 'Chunk'} {place[0]} {place[1]}"


def _mesh(name: str, settings: Settings, sheet: Sheet) -> Any:
    mesh = blocks.new("meshes", name)
    meshes.add_geometry(mesh, len(sheet.layers["position"]), sheet.topology)
    meshes.write_layers(mesh, sheet.layers | {touch.WRITTEN: sheet.layers["position"]})
    if sheet.normals is not None:
        _set_normals(mesh, sheet.normals)
    if sheet.faceted:
        meshes.shade_flat(mesh)
    mesh[meshes.SCALE] = settings.size
    if sheet.is_sea:
        mesh[materials.SURF], mesh[materials.RIPPLES] = settings.sea.surf, settings.sea.ripples
    else:
        mesh[meshes.FACETED] = float(settings.faceted)
    return mesh


def _set_normals(mesh: Any, normals: Field) -> None:
    if bpy.app.version >= (4, 5):
        arrays.write(mesh, "custom_normal", normals)
    else:  # a list of them would be read faster, but sets off long garbage collections
        mesh.normals_split_custom_set_from_vertices(normals)


def record_as_made(tile: Any, sums: dict[str, int] | None = None) -> None:
    """For a tile of an earlier format, with the checksums that it had, or else as its mesh stands."""
    touch.record(tile, [_name(is_sea(tile), place_of(tile))], _our_material(is_sea(tile)), sums)


def is_sea(tile: Any) -> bool:
    return materials.SURF in tile.data


def place_of(tile: Any) -> Place:
    east, north = tile[CHUNK]["place"].to_list()
    return east, north


def is_in_place(tile: Any) -> bool:
    return bool(tile.location[:] == tile[CHUNK]["location"][:])


def version_of(tile: Any) -> Version:
    return Version(*tile[CHUNK]["version"])


def version_at(found: Sequence[Any]) -> Version | None:
    """That of one place's tiles. None if the user has deleted or moved one that is not frozen."""
    if not (land := next((tile for tile in found if not is_sea(tile)), None)):
        return None
    version = version_of(land)
    return version if version == FROZEN or not land[CHUNK].get("wet") or any(map(is_sea, found)) else None

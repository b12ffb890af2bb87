"""The objects of one chunk: its land and, where it is wet, its sea and its fresh water."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.meshing.facets import key_vertices
from ...core.meshing.topology import Numbers, Topology, vertex_positions
from ...core.params.settings import Settings
from ...core.raster.grid import Field
from ...core.scenery.fresh_water import water_surface
from ...core.surface.paint import water_colors
from ...core.surface.sea import shore_distance
from ...core.world.chunks import Chunk
from ...core.world.lod import chunk_topology
from ..geometry import arrays
from ..geometry import grid as meshes
from ..geometry.colors import COLOR
from ..shading import materials, uniforms
from ..shading.materials import FRESH_WATER, LAND, SEA
from ..shading.water import DEPTH, SHORE_DISTANCE
from . import blocks, family, fresh_water, touch
from .marks import CHUNK

UNPROVEN = "unproven"  # in the mark of a stored chunk that has no checksums
# A tile's kind is the role of its material.
TITLES = {LAND: "Chunk", SEA: "Sea", FRESH_WATER: "Water"}
UNIFORMS: dict[str, Callable[[Settings, tuple[int, int]], uniforms.Values]] = {
    LAND: uniforms.for_land,
    SEA: uniforms.for_sea,
    FRESH_WATER: uniforms.for_fresh_water,
}
COMPANIONS = {SEA: "wet", FRESH_WATER: "fresh"}  # in the land's mark: whether it was given such a tile

Place = tuple[int, int]


class Version(NamedTuple):
    settings: int  # their signature
    step: int  # 1 for every sample, 2 for every other


FROZEN = Version(0, 1)


class Home(NamedTuple):
    """What all new tiles of a world share."""

    world: Any
    collections: Sequence[Any]
    materials: dict[str, Any]  # by kind
    is_shaded: bool


class Sheet(NamedTuple):
    """What one tile's mesh holds."""

    faces: Topology | Numbers
    layers: dict[str, Field]
    normals: Field | None = None


def home_of(world: Any, places: Iterable[Sequence[Any]]) -> Home:
    """With the materials that the tiles were given, or that the user has since remapped them to."""
    is_shaded, found = world.data.island.is_shaded, {}
    for tile in chain.from_iterable(places):
        if (material := tile.data.get(touch.MATERIAL)) and not (is_shaded and materials.is_older(material)):
            found[kind_of(tile)] = material
        if len(found) == len(TITLES):
            break
    if composed := world.data.get(materials.COMPOSED):
        found[LAND] = composed
    return Home(world, family.collections_of(world), found, is_shaded)


def sheets(settings: Settings, chunk: Chunk, step: int) -> dict[str, Sheet]:
    def sheet(step: int, layers: dict[str, Field], normals: Field | None = None) -> Sheet:
        cells = len(chunk.heights) - 1
        used, topology = chunk_topology(cells, min(step, cells // 2))
        flat = {name: each.reshape((cells + 1) ** 2, -1).take(used, 0) for name, each in layers.items()}
        # Blender would work out a border's normals from one side only, which is right only on level ground.
        normals = normals.reshape(-1, 3).take(used, 0) if normals is not None and normals[..., :2].any() else None
        return Sheet(topology, flat, normals)

    level = settings.sea.level
    land = {"position": vertex_positions(chunk.heights, chunk.size), COLOR: chunk.colors}
    made = {
        LAND: sheet(
            step, {**land, **chunk.attributes, **chunk.shader_maps}, None if settings.faceted else chunk.normals
        )
    }
    if settings.sea.enabled and chunk.heights.min() < level:
        floor = (chunk.heights - level) / chunk.size
        sea = {
            "position": vertex_positions(np.full_like(floor, level), chunk.size),
            COLOR: water_colors(settings.palette, floor),
            SHORE_DISTANCE: shore_distance(floor),
            DEPTH: -floor,
        }
        made[SEA] = sheet(2 * step, sea)
    if settings.freshwater.enabled and chunk.shader_maps and (surface := water_surface(chunk, level)):
        made[FRESH_WATER] = Sheet(surface.quads, fresh_water.layers_of(surface, settings))
    return made


def add_tiles(
    home: Home, settings: Settings, chunk: Chunk, place: Place, version: Version, kept: Collection[Any]
) -> None:
    """`kept` is the user's water that lies there already."""
    made = sheets(settings, chunk, version.step)
    for kind in [each for each in made if each not in map(kind_of, kept)]:
        mesh = _mesh(_name(kind, place), made[kind], settings, kind == LAND and settings.faceted, home.is_shaded)
        mesh.materials.append(home.materials.get(kind) or materials.shared(kind, older=not home.is_shaded))
        uniforms.write(mesh, UNIFORMS[kind](settings, place) | uniforms.for_older_tile(place))
        tile = family.new_part(home.world, _name(kind, place), mesh, home.collections)
        tile.location = place[0] * chunk.size, place[1] * chunk.size, 0
        companions = {key: each in made for each, key in COMPANIONS.items()}
        tile[CHUNK] = {"place": place, "version": version, "location": tile.location, **companions}
        if version != FROZEN:  # without a record, it is the user's
            touch.record(tile)


def follow_outward(tiles: Iterable[Any], settings: Settings) -> None:
    """Waves and scale follow the sliders on the user's tiles too, or they would show as seams."""
    for tile in tiles:
        if family.is_local(tile.data) and tile.data.get(meshes.SCALE) == settings.size:
            values = UNIFORMS[kind_of(tile)](settings, place_of(tile))
            uniforms.write(tile.data, {name: each for name, each in values.items() if name in uniforms.OUTWARD})


def _name(kind: str, place: Place) -> str:
    return f"{TITLES[kind]} {place[0]} {place[1]}"


def _mesh(name: str, sheet: Sheet, settings: Settings, faceted: bool, is_shaded: bool) -> Any:
    mesh, layers = blocks.new("meshes", name), sheet.layers | {touch.WRITTEN: sheet.layers["position"]}
    if isinstance(sheet.faces, Topology):
        meshes.add_geometry(mesh, len(layers["position"]), sheet.faces)
        if faceted and is_shaded:
            faces = sheet.faces.corner_vertices
            keys = key_vertices(faces, layers["position"][:, 2], settings.sea.level).repeat(faces.shape[1])
            arrays.write(mesh, COLOR, layers.pop(COLOR)[keys], "FLOAT_COLOR", "CORNER")
    else:
        meshes.add_faces(mesh, len(layers["position"]), sheet.faces)
    meshes.write_layers(mesh, layers)
    if sheet.normals is not None:
        _set_normals(mesh, sheet.normals)
    if faceted:
        meshes.shade_flat(mesh)
    mesh[meshes.SCALE] = settings.size
    return mesh


def _set_normals(mesh: Any, normals: Field) -> None:
    if bpy.app.version >= (4, 5):
        arrays.write(mesh, "custom_normal", normals)
    else:  # a list of them would be read faster, but sets off long garbage collections
        mesh.normals_split_custom_set_from_vertices(normals)


def record_as_made(tile: Any, sums: dict[str, int] | None = None) -> None:
    """For a tile of an earlier format, with the checksums that it had, or else as its mesh stands."""
    touch.record(tile, [_name(kind_of(tile), place_of(tile))], materials.shared(kind_of(tile), older=True), sums)


def kind_of(tile: Any) -> str:
    return SEA if uniforms.SURF in tile.data else FRESH_WATER if uniforms.WAVES in tile.data else LAND


def place_of(tile: Any) -> Place:
    east, north = tile[CHUNK]["place"].to_list()
    return east, north


def is_in_place(tile: Any) -> bool:
    return bool(tile.location[:] == tile[CHUNK]["location"][:])


def version_of(tile: Any) -> Version:
    return Version(*tile[CHUNK]["version"])


def version_at(found: Sequence[Any]) -> Version | None:
    """That of one place's tiles. None if the user has deleted or moved one that is not frozen."""
    kinds = {kind_of(tile): tile for tile in reversed(found)}
    if not (land := kinds.get(LAND)):
        return None
    is_whole = all(kind in kinds for kind, key in COMPANIONS.items() if land[CHUNK].get(key))
    return version if (version := version_of(land)) == FROZEN or is_whole else None

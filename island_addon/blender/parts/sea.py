"""The sea's object and mesh: a child of each island."""

from typing import Any

import bpy
import numpy as np

from ...core.grid import Field
from ...core.settings import Settings
from ...core.steps import finish
from ...core.surface.paint import water_colors
from ...core.surface.sea import is_surrounded, round_sea, sea_floor, shore_distance, square_sea
from ...core.topology import grid_topology, half_lengths
from ..geometry import grid as meshes
from ..shading import materials
from ..shading.nodes import Tree, shared
from ..storage.stored import stored
from .users import adopt, users_of

MARK = "island_sea"
OUTLINE = "island_outline"  # what the positions were last written for
LOOK = "island_look"  # and the colours
HORIZON = "horizon"

known: dict[int, int] = {}  # session_uid of an island object: that of its sea


def sea_of(island: Any) -> Any:
    objects: Any = bpy.data.objects
    return next((each for each in objects if each.parent == island and MARK in each), None)


def note(island: Any, sea: Any) -> None:
    known[island.session_uid] = sea.session_uid
    if (own := stored(island.data)) and own.sea_uid != sea.session_uid and not island.data.library:
        own.sea_uid = sea.session_uid


def update(mesh: Any, settings: Settings, heights: Field | None = None, reshaped: bool = True) -> None:
    for island in users_of(mesh):
        if not island.library and not island.override_library:
            update_one(island, settings, heights, reshaped)


def update_one(island: Any, settings: Settings, heights: Field | None, reshaped: bool = True) -> None:
    sea = sea_of(island)
    if heights is None and (grid := meshes.grid_of(island.data)):
        heights = meshes.heights_of(island.data, grid)
    if not settings.sea.enabled or (heights is not None and heights[0, 0] >= 0 and heights.min() >= 0):
        known.pop(island.session_uid, None)
        if sea:
            put_away(sea)
        return
    if heights is None:
        return
    sea = sea or _copied_sea(island) or _new_sea(island)
    note(island, sea)
    if not sea[MARK]:
        sea.hide_viewport = sea.hide_render = False
        sea[MARK] = reshaped = True
    if sea.data.users > 1:
        sea.data = sea.data.copy()
    mesh = sea.data
    if mesh.is_editmode or mesh.shape_keys or not _is_as_written(mesh):
        return

    if (modifier := sea.modifiers.get("Horizon")) and modifier.show_render != settings.sea.horizon:
        modifier.show_render = settings.sea.horizon
    palette = settings.palette
    look = str((palette.sand, palette.shallow_water, palette.deep_water, settings.sea.surf, settings.sea.ripples))
    if not reshaped and mesh.get(LOOK) == look:
        return
    floor = sea_floor(settings.size, heights)
    layers = {meshes.COLOR: water_colors(palette, floor)}
    if reshaped or not mesh.vertices:
        layers |= _shape(mesh, settings, heights, floor)
    mesh[materials.SURF], mesh[materials.RIPPLES], mesh[LOOK] = settings.sea.surf, settings.sea.ripples, look
    meshes.write_layers(mesh, layers)


def _shape(mesh: Any, settings: Settings, heights: Field, floor: Field) -> dict[str, Field]:
    """The layers that change with the land's form."""
    layers = {materials.SHORE_DISTANCE: shore_distance(floor)}
    surrounded = settings.mode != "PLAIN" and is_surrounded(heights)
    outline = str((len(floor), settings.size, surrounded or heights.shape))
    if mesh.get(OUTLINE) == outline:
        return layers
    if meshes.grid_of(mesh) != (grid := meshes.Grid(floor.shape)):
        meshes.set_topology(mesh, grid, finish(grid_topology(*grid)))
    mesh[meshes.SCALE], mesh[OUTLINE] = settings.size, outline
    if surrounded:
        positions, offsets = round_sea(settings.size, len(floor))
    else:
        positions = square_sea(half_lengths(heights.shape, settings.size), len(floor))
        offsets = np.zeros_like(positions)
    return layers | {"position": positions, HORIZON: offsets}


def _is_as_written(mesh: Any) -> bool:
    return not mesh.vertices or meshes.grid_of(mesh) is not None


def _new_sea(island: Any) -> Any:
    sea: Any = bpy.data.objects.new(f"{island.name} Sea", bpy.data.meshes.new("Sea"))
    sea[MARK] = True
    sea.data.materials.append(materials.sea())
    # Only renders see the horizon: in the viewport and in glTF it would dwarf the island.
    modifier = sea.modifiers.new("Horizon", "NODES")
    modifier.node_group, modifier.show_viewport = _horizon_nodes(), False
    return adopt(island, sea)


def _copied_sea(island: Any) -> Any:
    """A copy of an island gets a copy of the original's sea, with whatever the user gave that."""
    objects: Any = bpy.data.objects
    own = island.data.island
    for other in objects:
        original = other.session_uid == own.sea_uid and other.get(MARK) and other.parent and stored(other.parent.data)
        if original and original.checksums == own.checksums:
            return adopt(island, other.copy())
    return None


def _horizon_nodes() -> Any:
    def make(name: str) -> Any:
        group: Any = bpy.data.node_groups.new(name, "GeometryNodeTree")
        for side in "INPUT", "OUTPUT":
            group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        tree = Tree(group)
        offset = tree.add("GeometryNodeInputNamedAttribute", {"Name": HORIZON}, data_type="FLOAT_VECTOR")
        moved = tree.add("GeometryNodeSetPosition", {"Geometry": tree.add("NodeGroupInput")[0], "Offset": offset[0]})
        tree.finish("NodeGroupOutput", moved[0])
        return group

    return shared(bpy.data.node_groups, "Island Sea Horizon", make)


def put_away(sea: Any) -> None:
    """A sea that the user has worked on is hidden. Any other is deleted."""
    mesh = sea.data
    own_material = [slot.material for slot in sea.material_slots] != [materials.sea()]
    if (
        own_material
        or sea.children
        or set(sea.modifiers.keys()) - {"Horizon"}
        or mesh.shape_keys
        or not _is_as_written(mesh)
    ):
        sea.hide_viewport = sea.hide_render = True
        sea[MARK] = False
        return
    bpy.data.objects.remove(sea)
    if not mesh.users:
        bpy.data.meshes.remove(mesh)


def release(island: Any) -> None:
    """Leave the island's sea as an ordinary object."""
    known.pop(island.session_uid, None)
    if sea := sea_of(island):
        del sea[MARK]

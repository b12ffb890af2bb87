"""The sea: a child of each island object, which follows it through copying and deleting."""

from contextlib import suppress
from typing import Any

import bpy
import numpy as np

from ..core.grid import Field
from ..core.settings import Settings
from ..core.steps import finish
from ..core.surface.paint import water_colors
from ..core.surface.sea import is_surrounded, round_sea, sea_floor, shore_distance, square_sea
from ..core.topology import grid_topology, half_lengths
from . import materials
from . import mesh as meshes
from .guards import locked
from .nodes import Tree, shared
from .properties import read_settings, stored
from .users import users_of

MARK = "island_sea"
OUTLINE = "island_outline"  # what the positions were last written for
HORIZON = "horizon"

_seas: dict[int, int] = {}  # session_uid of an island object: that of its sea
_object_count = -1


def sea_of(island: Any) -> Any:
    objects: Any = bpy.data.objects
    return next((each for each in objects if each.parent == island and MARK in each), None)


def update(mesh: Any, settings: Settings, heights: Field | None = None, reshaped: bool = True) -> None:
    for island in users_of(mesh):
        if not island.library and not island.override_library:
            _update_one(island, settings, heights, reshaped)


def _update_one(island: Any, settings: Settings, heights: Field | None, reshaped: bool = True) -> None:
    sea = sea_of(island)
    if heights is None and (grid := meshes.grid_of(island.data)):
        heights = meshes.heights_of(island.data, grid)
    if not settings.sea.enabled or (heights is not None and heights[0, 0] >= 0 and heights.min() >= 0):
        _seas.pop(island.session_uid, None)
        if sea:
            _put_away(sea)
        return
    if heights is None:
        return
    sea = sea or _new_sea(island)
    _seas[island.session_uid] = sea.session_uid
    if not sea[MARK]:
        sea.hide_viewport = sea.hide_render = False
        sea[MARK] = True
    if sea.data.users > 1:
        sea.data = sea.data.copy()
    mesh = sea.data
    if mesh.is_editmode or mesh.shape_keys or not _is_as_written(mesh):
        return

    floor = sea_floor(settings.size, heights)
    layers = {meshes.COLOR: water_colors(settings.palette, floor)}
    if reshaped or not mesh.vertices:
        layers |= _shape(mesh, settings, heights, floor)
    mesh[materials.SURF], mesh[materials.RIPPLES] = settings.sea.surf, settings.sea.ripples
    meshes.write_layers(mesh, layers)
    if (modifier := sea.modifiers.get("Horizon")) and modifier.show_render != settings.sea.horizon:
        modifier.show_render = settings.sea.horizon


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
    sea[MARK], sea.parent = True, island
    sea.data.materials.append(materials.sea())
    # Only renders see the horizon: in the viewport and in glTF it would dwarf the island.
    modifier = sea.modifiers.new("Horizon", "NODES")
    modifier.node_group, modifier.show_viewport = _horizon_nodes(), False
    for collection in island.users_collection:
        collection.objects.link(sea)
    return sea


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


def _put_away(sea: Any) -> None:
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


def follow_objects(undone: bool = False) -> None:
    """Blender neither copies nor deletes a child with its parent."""
    global _object_count
    if _object_count == len(bpy.data.objects) and not undone:
        return
    objects: dict[int, Any] = {each.session_uid: each for each in bpy.data.objects}
    for island_uid, sea_uid in _seas.items():
        if island_uid not in objects and (sea := objects.get(sea_uid)) and not sea.parent:
            _put_away(objects.pop(sea_uid))
    seas = {each.parent: each for each in objects.values() if MARK in each}
    for uid, island in [
        (uid, each) for uid, each in objects.items() if stored(each.data) and not each.data.island.is_world
    ]:
        if island in seas:
            _seas[uid] = seas[island].session_uid
        elif island.data.island.sea.enabled and not island.library and not locked(island.data):
            if uid not in _seas or undone:
                with suppress(ValueError):
                    _update_one(island, read_settings(island.data.island), None)
            elif island.data.users == 1:  # the user deleted the sea, and the switch should say so
                island.data.island.sea.enabled = False
    _object_count = len(bpy.data.objects)


def note_objects() -> None:
    """Learn which sea is whose in a file just opened, and change nothing."""
    global _object_count
    _seas.clear()
    objects: Any = bpy.data.objects
    _seas.update({each.parent.session_uid: each.session_uid for each in objects if each.parent and MARK in each})
    _object_count = len(bpy.data.objects)


def release(island: Any) -> None:
    """Leave the island's sea as an ordinary object."""
    _seas.pop(island.session_uid, None)
    if sea := sea_of(island):
        del sea[MARK]

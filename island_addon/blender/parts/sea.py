"""The sea's object and mesh: a child of each island."""

from typing import Any

import bpy
import numpy as np

from ...core.engine.steps import finish
from ...core.meshing.topology import grid_topology, half_lengths
from ...core.params.settings import Settings
from ...core.raster.grid import Field
from ...core.surface.paint import water_colors
from ...core.surface.sea import is_surrounded, round_sea, sea_floor, shore_distance, square_sea
from ..geometry import arrays, colors
from ..geometry import grid as meshes
from ..geometry.colors import COLOR
from ..geometry.regrid import regrid
from ..shading import materials
from ..shading.nodes import Tree
from ..storage.stored import quietly
from . import applied, blocks, family, touch
from .marks import SEA

PRESENT = "island_has_sea"  # on the island, so that a sea that is missing can be known to be deleted
# What the mesh was last written for. Undo may bring back the land of one step with the sea of another.
OUTLINE = "island_outline"
FLOOR = "island_floor"
LOOK = "island_look"
HORIZON = "horizon"
HIDDEN = "island_was_hidden"  # on a sea that is put away


def note_present(island: Any, present: bool) -> None:
    if island.get(PRESENT) != present:
        island[PRESENT] = present


def note_lost(island: Any) -> None:
    """If the user deleted the sea, the switch should say so. Linked duplicates share that switch."""
    if island.get(PRESENT) and island.data.users == 1 and family.is_local(island.data):
        with quietly():
            blocks.assign(island.data.island.sea, enabled=False)


def land_of(mesh: Any) -> str:
    return f"{meshes.recorded_checksums(mesh).get('position')} {mesh.island.mode}"


def update(mesh: Any, settings: Settings, heights: Field | None = None) -> None:
    """`heights` spare reading the mesh's own, and may be coarser."""
    for island in filter(family.is_local, family.users_of(mesh)):
        _update_one(island, settings, heights)


def _update_one(island: Any, settings: Settings, heights: Field | None) -> None:
    sea = next(iter(family.parts_of(island, SEA)), None)
    if not settings.sea.enabled:
        _put_away(island, sea)
        return
    palette, water = settings.palette, settings.sea
    land = land_of(island.data)
    look = str((palette.sand, palette.shallow_water, palette.deep_water, water.surf, water.ripples))
    if sea and (modifier := sea.modifiers.get("Horizon")) and modifier.show_render != water.horizon:
        blocks.assign(modifier, show_render=water.horizon)
    if sea and sea[SEA] and (sea.data.get(FLOOR), sea.data.get(LOOK)) == (land, look):
        return
    if heights is None and (heights := meshes.written_heights(island.data)) is None:
        return
    if heights[0, 0] >= 0 and heights.min() >= 0:
        _put_away(island, sea)
        return
    sea = sea or _new_sea(island, water.horizon)
    if not sea[SEA]:
        in_viewport, in_render = sea.pop(HIDDEN, (False, False))
        blocks.assign(sea, hide_viewport=in_viewport, hide_render=in_render)
        sea[SEA] = True
    if sea.data.users > 1:
        blocks.assign(sea, data=blocks.copy(sea.data))
    mesh = sea.data
    mesh[materials.SURF], mesh[materials.RIPPLES] = water.surf, water.ripples
    if mesh.is_editmode or mesh.shape_keys or not _is_ours(sea):
        mesh.update_tag()
        return

    floor = sea_floor(settings.size, heights)
    layers = _shape(mesh, settings, heights, floor) if mesh.get(FLOOR) != land else {}
    water_color = water_colors(palette, floor)
    converted = colors.write(mesh, water_color)
    meshes.write_layers(mesh, layers)
    touch.record_layers(mesh, meshes.checksums_of(layers | {COLOR: water_color}) | converted)
    mesh[FLOOR], mesh[LOOK] = land, look


def _is_ours(sea: Any) -> bool:
    """Vertices or colours that were edited by hand are never written over."""
    if not (mesh := sea.data).vertices:
        return touch.RECORD in mesh
    if not touch.is_as_written(mesh, "position"):
        applied.unapply(sea)
        if not touch.is_as_written(mesh, "position"):
            return False
    if touch.is_as_written(mesh, COLOR):
        return True
    paint = (grid := meshes.grid_of(mesh)) and colors.paint_on(mesh, grid.shape)
    return bool(paint and not paint[1].any())


def _shape(mesh: Any, settings: Settings, heights: Field, floor: Field) -> dict[str, Field]:
    """The layers that change with the land's form."""
    layers = {materials.SHORE_DISTANCE: shore_distance(floor)}
    outline = str((len(floor), settings.size, _is_round(settings, heights) or heights.shape))
    if mesh.get(OUTLINE) == outline:
        return layers
    if meshes.grid_of(mesh) != (grid := meshes.Grid(floor.shape)):
        topology = finish(grid_topology(*grid))
        regrid(mesh, grid, topology, ours={COLOR, HORIZON, *layers})
        touch.record_layers(mesh, {"faces": len(mesh.polygons), meshes.UV_MAP: arrays.checksum(topology.uvs)})
    mesh[meshes.SCALE], mesh[OUTLINE] = settings.size, outline
    positions, offsets = _vertices(settings, heights, len(floor))
    arrays.write(mesh, touch.WRITTEN, positions)
    return layers | {"position": positions, HORIZON: offsets}


def _is_round(settings: Settings, heights: Field) -> bool:
    return settings.mode != "PLAIN" and is_surrounded(heights)


def _vertices(settings: Settings, heights: Field, side: int) -> tuple[Field, Field]:
    """With their offsets to the horizon."""
    if _is_round(settings, heights):
        return round_sea(settings.size, side)
    positions = square_sea(half_lengths(heights.shape, settings.size), side)
    return positions, np.zeros_like(positions)


def generated_layers(settings: Settings, heights: Field) -> dict[str, Field]:
    floor = sea_floor(settings.size, heights)
    return {"position": _vertices(settings, heights, len(floor))[0], COLOR: water_colors(settings.palette, floor)}


def _new_sea(island: Any, horizon: bool) -> Any:
    sea = family.new_part(island, f"{island.name} Sea", blocks.new("meshes", "Sea"))
    sea[SEA] = True
    sea.data.materials.append(materials.sea())
    # Only renders see the horizon: in the viewport and in glTF it would dwarf the island.
    modifier = sea.modifiers.new("Horizon", "NODES")
    modifier.node_group, modifier.show_viewport, modifier.show_render = _horizon_nodes(), False, horizon
    touch.record(sea)
    note_present(island, True)
    return sea


def _horizon_nodes() -> Any:
    def make(name: str) -> Any:
        group = blocks.new("node_groups", name, "GeometryNodeTree")
        for side in "INPUT", "OUTPUT":
            group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        tree = Tree(group)
        offset = tree.add("GeometryNodeInputNamedAttribute", {"Name": HORIZON}, data_type="FLOAT_VECTOR")
        moved = tree.add("GeometryNodeSetPosition", {"Geometry": tree.add("NodeGroupInput")[0], "Offset": offset[0]})
        tree.finish("NodeGroupOutput", moved[0])
        return group

    return blocks.shared(bpy.data.node_groups, "Island Sea Horizon", make)


def _put_away(island: Any, sea: Any) -> None:
    """A sea that the user has made their own is hidden. Any other is deleted."""
    if not sea or not sea[SEA]:
        return
    if family.collections_of(sea) != family.collections_of(island) or family.free_untouched([sea]):
        sea[HIDDEN] = sea.hide_viewport, sea.hide_render
        blocks.assign(sea, hide_viewport=True, hide_render=True)
        sea[SEA] = False
    else:
        note_present(island, False)

"""The sea's object and mesh: a child of each island."""

from typing import Any

import bpy
import numpy as np

from ...core.engine.steps import finish
from ...core.meshing.topology import grid_topology, half_lengths
from ...core.params.settings import Settings
from ...core.raster.grid import Field
from ...core.surface import sea as seas
from ...core.surface.paint import water_colors
from ..geometry import arrays, colors
from ..geometry import grid as meshes
from ..geometry.colors import COLOR
from ..geometry.regrid import regrid
from ..shading import uniforms
from ..shading.nodes import Tree
from ..shading.water import DEPTH, SHORE_DISTANCE
from . import blocks, touch, waters
from .marks import SEA
from .waters import SALT

# What the mesh was last written for.
OUTLINE = "island_outline"
FLOOR = "island_floor"
LOOK = "island_look"
HORIZON = "horizon"


def update(mesh: Any, settings: Settings, heights: Field | None = None) -> None:
    """`heights` spare reading the mesh's own, and may be coarser."""
    for island in waters.islands_of(mesh):
        _update_one(island, settings, heights)


def _update_one(island: Any, settings: Settings, heights: Field | None) -> None:
    sea, palette, water, is_shaded = SALT.of(island), settings.palette, settings.sea, island.data.island.is_shaded
    if not water.enabled:
        SALT.put_away(island, sea)
        return
    land = waters.land_of(island.data, water.level)
    look = str((palette.sand, palette.shallow_water, palette.deep_water, water.surf, water.ripples))
    if sea and (modifier := sea.modifiers.get("Horizon")) and modifier.show_render != water.horizon:
        blocks.assign(modifier, show_render=water.horizon)
    if sea and sea[SEA] and (sea.data.get(FLOOR), sea.data.get(LOOK)) == (land, look):
        uniforms.write(sea.data, uniforms.for_sea(settings))
        return
    if heights is None and (heights := meshes.written_heights(island.data)) is None:
        return
    if heights[0, 0] >= water.level and heights.min() >= water.level:
        SALT.put_away(island, sea)
        return
    SALT.bring_out(sea := sea or _new_sea(island, water.horizon))
    uniforms.write(mesh := sea.data, uniforms.for_sea(settings))
    if not waters.has_our_shape(sea) or _is_painted(mesh):
        return

    floor = _floor(settings, heights, is_shaded)
    is_shaped = mesh.get(FLOOR) == land and meshes.grid_of(mesh) == meshes.Grid(floor.shape)
    layers = {} if is_shaped else _shape(mesh, settings, heights, floor)
    water_color = water_colors(palette, floor)
    converted = colors.write(mesh, water_color)
    meshes.write_layers(mesh, layers)
    touch.record_layers(mesh, meshes.checksums_of(layers | {COLOR: water_color}) | converted)
    mesh[FLOOR], mesh[LOOK] = land, look


def _floor(settings: Settings, heights: Field, is_shaded: bool) -> Field:
    """An earlier release's material draws the whole look of the sea from its vertices."""
    return seas.sea_floor(settings.size, heights, settings.sea.level, seas.DENSITY if is_shaded else 1)


def _is_painted(mesh: Any) -> bool:
    if not mesh.vertices or touch.is_as_written(mesh, COLOR):
        return False
    paint = (grid := meshes.grid_of(mesh)) and colors.paint_on(mesh, grid.shape)
    return not paint or bool(paint[1].any())


def _shape(mesh: Any, settings: Settings, heights: Field, floor: Field) -> dict[str, Field]:
    """The layers that change with the land's form."""
    is_round = _is_round(settings, heights)
    layers = {SHORE_DISTANCE: seas.shore_distance(floor), DEPTH: seas.open_depth(floor) if is_round else -floor}
    outline = str((len(floor), settings.size, is_round or heights.shape, settings.sea.level))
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
    return settings.mode != "PLAIN" and seas.is_surrounded(heights, settings.sea.level)


def _vertices(settings: Settings, heights: Field, side: int) -> tuple[Field, Field]:
    """With their offsets to the horizon."""
    if _is_round(settings, heights):
        positions, offsets = seas.round_sea(settings.size, side)
    else:
        positions = seas.square_sea(half_lengths(heights.shape, settings.size), side)
        offsets = np.zeros_like(positions)
    positions[..., 2] += settings.sea.level
    return positions, offsets


def unshaded_layers(settings: Settings, heights: Field) -> dict[str, Field]:
    floor = _floor(settings, heights, False)
    return {"position": _vertices(settings, heights, len(floor))[0], COLOR: water_colors(settings.palette, floor)}


def _new_sea(island: Any, horizon: bool) -> Any:
    sea = SALT.add(island)
    # Only renders see the horizon: in the viewport and in glTF it would dwarf the island.
    modifier = sea.modifiers.new("Horizon", "NODES")
    modifier.node_group = blocks.shared(bpy.data.node_groups, "Island Sea Horizon", _make_horizon)
    modifier.show_viewport, modifier.show_render = False, horizon
    touch.record(sea)
    return sea


def _make_horizon(name: str) -> Any:
    tree = Tree(blocks.new("node_groups", name, "GeometryNodeTree"))
    given = tree.inputs(Geometry="geometry")[0]
    offset = tree.add("GeometryNodeInputNamedAttribute", {"Name": HORIZON}, data_type="FLOAT_VECTOR")[0]
    tree.outputs(Geometry=tree.add("GeometryNodeSetPosition", {"Geometry": given, "Offset": offset})[0])
    return tree.tree

"""Adds an island or a world to the scene, and finds the one that the user is working on."""

from typing import Any

import bpy

from ..core.grid import Field, Reals
from ..core.settings import Settings
from .parts import guides, holders, sea, tiles
from .shading import materials
from .staging import viewport
from .storage.stored import stored, write_settings
from .sync import live
from .world import streaming


def add_island(
    context: Any,
    settings: Settings,
    name: str = "Island",
    heightmap: Field | None = None,
    curves: dict[str, list[Reals]] | None = None,
) -> Any:
    """`curves` are the polylines of each kind of guide, in metres."""
    island = _new_terrain_object(context, settings, name)
    island.data.materials.append(materials.land())
    if heightmap is not None:
        holders.store(island.data.island, "heightmap_data", [heightmap])
    for kind, lines in (curves or {}).items():
        guides.add_guide(island, kind, lines, smooth=False)
    live.request(island.data, at_once=True)
    return island


def add_world(context: Any, settings: Settings) -> Any:
    world = _new_terrain_object(context, settings, "World")
    world.data.island.is_world = True
    # Chunks come and go during a render, so the viewport must not read them meanwhile.
    context.scene.render.use_lock_interface = True
    streaming.after_change(context.scene)
    return world


def _new_terrain_object(context: Any, settings: Settings, name: str) -> Any:
    """Active, at the 3D cursor, and still empty."""
    mesh: Any = bpy.data.meshes.new(name)
    island = bpy.data.objects.new(name, mesh)
    island.location = context.scene.cursor.location
    context.collection.objects.link(island)
    write_settings(mesh.island, settings)
    context.view_layer.update()
    for each in context.view_layer.objects.selected[:]:
        each.select_set(False)
    if island.name in context.view_layer.objects:
        island.select_set(True)
        context.view_layer.objects.active = island
    viewport.show_colors()
    viewport.look_at(island, settings.size, beyond=200)  # from there it would be a speck
    return island


def active_island(context: Any) -> Any:
    """The active object if it is an island, or its parent if it is a sea, a chunk or a guide."""
    active = context.view_layer.objects.active
    if active and any(mark in active for mark in (sea.MARK, tiles.MARK, guides.MARK)):
        active = active.parent
    return active if active and stored(active.data) else None

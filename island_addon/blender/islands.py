"""Adds an island or a world to the scene, and finds the one that the user is working on."""

from typing import Any

from ..core.params.settings import GENERATOR, Settings
from ..core.raster.grid import Field, Reals
from .parts import blocks, family, guides, holders, keeping
from .shading import materials
from .staging import daylight, viewport
from .storage.stored import stored, write_settings
from .sync import live
from .world import filling, streaming


def add_island(
    context: Any,
    settings: Settings,
    name: str = "Island",
    heightmap: Field | None = None,
    curves: dict[str, list[Reals]] | None = None,
    place: str = "",
    scale: float = 1,
) -> Any:
    """`curves` are the polylines of each kind of guide, in metres."""
    island = _new_terrain_object(context, settings, name)
    island.scale = scale, scale, scale
    viewport.see_as_far_as(settings.size * scale)
    island.data.materials.append(materials.shared(materials.LAND))
    if heightmap is not None:
        holders.store(island.data.island, "heightmap_data", [heightmap])
        island.data.island.place = place
    for kind, lines in (curves or {}).items():
        guides.add_guide(island, kind, lines, smooth=False)
    live.request(island.data, at_once=True)
    return island


def add_world(context: Any, settings: Settings) -> Any:
    filling.check_fits(settings)
    world = _new_terrain_object(context, settings, "World")
    world.data.island.is_world = True
    # Chunks come and go during a render, so the viewport must not read them meanwhile.
    context.scene.render.use_lock_interface = True
    streaming.after_change(context.scene)
    return world


def _new_terrain_object(context: Any, settings: Settings, name: str) -> Any:
    """Active, at the 3D cursor, and still empty."""
    mesh = blocks.new("meshes", name)
    island = blocks.new("objects", name, mesh)
    island.location = context.scene.cursor.location
    blocks.link(island, [context.collection])
    context.view_layer.update()
    write_settings(mesh.island, settings)
    mesh.island.generator, mesh.island.is_shaded = GENERATOR, True
    daylight.note(mesh, settings.sky)
    keeping.doubt()
    for each in context.view_layer.objects.selected[:]:
        each.select_set(False)
    if island.name in context.view_layer.objects:
        island.select_set(True)
        context.view_layer.objects.active = island
    viewport.show_colors()
    viewport.look_at(island, settings.size, beyond=viewport.FILLING)
    return island


def active_island(context: Any) -> Any:
    """The active object if it is an island, or its parent if it is water, a chunk or a guide."""
    active = context.view_layer.objects.active
    if active and family.kind_of(active):
        active = active.parent
    return active if active and stored(active.data) else None

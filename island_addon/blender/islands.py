"""Adds an island to the scene, and finds the one that the user is working on."""

from typing import Any

import bpy

from ..core.grid import Field
from ..core.settings import Settings
from . import live, materials, sea, viewport
from .properties import stored, write_settings
from .sources import store_heightmap


def add_island(context: Any, settings: Settings, name: str = "Island", heightmap: Field | None = None) -> Any:
    mesh: Any = bpy.data.meshes.new(name)
    mesh.materials.append(materials.land())
    island = bpy.data.objects.new(name, mesh)
    island.location = context.scene.cursor.location
    context.collection.objects.link(island)
    write_settings(mesh.island, settings)
    if heightmap is not None:
        store_heightmap(mesh.island, name, heightmap)
    live.request(mesh, at_once=True)
    for each in context.view_layer.objects.selected[:]:
        each.select_set(False)
    if island.name in context.view_layer.objects:
        island.select_set(True)
        context.view_layer.objects.active = island
    viewport.show_colors()
    return island


def active_island(context: Any) -> Any:
    """The active object if it is an island, or its parent if it is an island's sea."""
    active = context.view_layer.objects.active
    if active and sea.MARK in active:
        active = active.parent
    return active if active and stored(active.data) else None

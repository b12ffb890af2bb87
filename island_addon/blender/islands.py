"""Adds an island to the scene, and finds the one that the user is working on."""

from typing import Any

import bpy

from ..core.settings import Settings
from . import live, materials, sea
from .properties import stored, write_settings


def add_island(context: Any, settings: Settings) -> Any:
    mesh: Any = bpy.data.meshes.new("Island")
    mesh.materials.append(materials.land())
    island = bpy.data.objects.new("Island", mesh)
    island.location = context.scene.cursor.location
    context.collection.objects.link(island)
    write_settings(mesh.island, settings)
    live.request(mesh, at_once=True)
    for each in context.view_layer.objects.selected[:]:
        each.select_set(False)
    if island.name in context.view_layer.objects:
        island.select_set(True)
        context.view_layer.objects.active = island
    _show_colors()
    return island


def _show_colors() -> None:
    """Solid view is grey until it is told to use colour attributes."""
    spaces: list[Any] = [space for screen in bpy.data.screens for area in screen.areas for space in area.spaces]
    for space in spaces:
        if space.type == "VIEW_3D" and space.shading.color_type == "MATERIAL":
            space.shading.color_type = "VERTEX"


def active_island(context: Any) -> Any:
    """The active object if it is an island, or its parent if it is an island's sea."""
    active = context.view_layer.objects.active
    if active and sea.MARK in active:
        active = active.parent
    return active if active and stored(active.data) else None

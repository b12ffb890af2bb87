"""Reads the scene as a user sees it."""

import importlib
import sys

import bpy
import numpy as np


def addon(module):
    """A module of the add-on, whether that is installed as an extension or imported from the clone."""
    package = next((name for name in sys.modules if name.endswith(".island_addon")), "island_addon")
    return importlib.import_module(f"{package}.{module}")


def terrains(endless):
    found = (each for each in bpy.context.scene.objects if each.type == "MESH" and each.data.island.format_version)
    return sorted((each for each in found if each.data.island.is_world == endless), key=lambda each: each.name)


def marked(mark):
    return sorted((each for each in bpy.context.scene.objects if mark in each), key=lambda each: each.name)


def read(mesh, name, key, width):
    values = np.empty((len(mesh.attributes[name].data), width), np.float32)
    mesh.attributes[name].data.foreach_get(key, values.ravel())
    return values


def transformed(matrix, points):
    matrix = np.array(matrix).reshape(4, 4)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def points_of(thing):
    return transformed(thing.matrix_world, read(thing.data, "position", "vector", 3))


def colors_of(thing):
    """Of its vertices. Those that colour no facet are black."""
    colors = read(mesh := thing.data, "Color", "color", 4)
    if ".island_key" not in mesh.attributes:
        return colors
    vertices = np.zeros((len(mesh.vertices), 4), np.float32)
    vertices[keys_of(thing)] = colors[::3]
    return vertices


def keys_of(thing):
    """The vertices whose colours show."""
    keys = thing.data.attributes.get(".island_key")
    return [each.value for each in keys.data] if keys else list(range(len(thing.data.vertices)))


def view():
    return next(area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D")


def viewer():
    """What chunks gather around."""
    if bpy.app.background:
        return bpy.context.scene.camera.matrix_world.translation
    return view().spaces.active.region_3d.view_location


def select(*things):
    for each in bpy.context.view_layer.objects:
        each.select_set(each in things)
    bpy.context.view_layer.objects.active = things[0]


def in_view(function, *arguments, **options):
    """A timer has no window of its own, which operators need."""
    if bpy.app.background:
        return function(*arguments, **options)
    region = next(each for each in view().regions if each.type == "WINDOW")
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[0], area=view(), region=region):
        return function(*arguments, **options)

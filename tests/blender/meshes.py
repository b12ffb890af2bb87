import bpy
import numpy as np

from island_addon import Settings, generate


def read(mesh, name, key="value", width=1):
    values = np.empty(len(mesh.attributes[name].data) * width, np.float32)
    mesh.attributes[name].data.foreach_get(key, values)
    return values.reshape(-1, width)


def positions(mesh):
    return read(mesh, "position", "vector", 3)


def colors(mesh):
    return read(mesh, "Color", "color", 4)


def shows(mesh, **changes):
    terrain = generate(Settings(seed=7, resolution=32).updated(changes))
    return np.array_equal(positions(mesh)[:, 2], terrain.heights.ravel()) and np.array_equal(
        colors(mesh).ravel(), terrain.colors.ravel()
    )


def names():
    bpy.context.view_layer.update()
    return sorted(bpy.data.objects.keys())


def reopen(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "saved.blend"))


def select_only(*things):
    for each in bpy.context.scene.objects:
        each.select_set(each in things)
    bpy.context.view_layer.objects.active = things[0]


def in_the_scene(thing):
    """Its vertices, in the scene's space."""
    bpy.context.view_layer.update()
    matrix = np.array(thing.matrix_world)
    return positions(thing.data) @ matrix[:3, :3].T + matrix[:3, 3]

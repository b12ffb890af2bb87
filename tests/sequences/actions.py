"""Ordinary use. An action notes what the user has made, on the data itself or in `use.touched`, for the checks."""

import bpy
import numpy as np
from mathutils import Matrix

from .scene import addon, marked, select, terrains, view

ACTIONS = []  # what it acts on, the function, and whether Blender would store an undo step after it
entered = set()  # what has been in Edit Mode, and may stay for the sake of a redo

# How a user makes a sea or a chunk their own, and how that shows afterwards.
TOUCHES = {
    "modifier": (lambda part: part.modifiers.new("Mine", "SMOOTH"), lambda part: "Mine" in part.modifiers),
    "key": (lambda part: part.keyframe_insert("color"), lambda part: part.animation_data),
    "property": (lambda part: part.__setitem__("mine", 1), lambda part: "mine" in part),
    "vertex": (lambda part: setattr(part.data.vertices[9].co, "z", 3), lambda part: part.data.vertices[9].co.z == 3),
    "shadow": (lambda part: setattr(part, "visible_shadow", False), lambda part: not part.visible_shadow),
}
TARGETS = {
    "scene": lambda: [bpy.data.objects["Cube"]],
    "island": lambda: terrains(endless=False),
    "world": lambda: terrains(endless=True),
    "terrain": lambda: terrains(endless=False) + terrains(endless=True),
    "guide": lambda: [each for each in marked("island_guide") if each.parent],
    "part": lambda: [
        each
        for mark in ("island_sea", "island_fresh_water", "island_chunk")
        for each in marked(mark)
        if each.visible_get() and len(each.data.vertices) > 9
    ],
}


def action(target, weight=1, step=True):
    def listed(function):
        ACTIONS.extend([(TARGETS[target], function, step)] * weight)
        return function

    return listed


def place(island, matrix):
    """Where the user means the land to be, whichever of object and mesh holds the transform."""
    island["placed"] = np.ravel(matrix).tolist()


def placement(island):
    return Matrix(np.reshape(island["placed"], (4, 4)).tolist())


def is_applied(island):
    return not np.allclose(island.matrix_basis, placement(island), atol=1e-3)


@action("scene", 10)
def move_the_cube(cube, use):
    cube.location.x += 1


@action("scene", 2)
def add_an_island(cube, use):
    if len(terrains(endless=False)) < 3:
        bpy.ops.mesh.island_add(seed=use.choose.randrange(9), resolution=16)
        place(bpy.context.object, Matrix())


@action("scene", 2)
def add_a_world(cube, use):
    if not terrains(endless=True):
        world = {"distance": 1, "kind": use.choose.choice(["CONTINENT", "OCEAN"])}
        addon("blender.islands").add_world(
            bpy.context, addon("core.params.settings").Settings(resolution=17, world=world)
        )


@action("scene", 8, step=False)
def travel(cube, use):
    frame = use.choose.randrange(1, 30)
    bpy.context.scene.frame_set(frame)
    if not bpy.app.background:
        view().spaces.active.region_3d.view_location = frame, 0, 0


@action("scene", step=False)
def save(cube, use):
    bpy.ops.wm.save_as_mainfile(filepath=str(use.folder / "copy.blend"), copy=True)


@action("terrain", 5)
def change_a_setting(terrain, use):
    island, choose = terrain.data.island, use.choose
    setattr(
        *choose.choice(
            [
                (island, "seed", choose.randrange(4)),
                (island, "seed", choose.randrange(4)),
                (island.sea, "enabled", choose.random() < 0.7),
                (island.freshwater, "enabled", choose.random() < 0.7),
                (island.sea, "level", choose.choice([0, 0, 0.01 * island.size])),
                (island, "real_size", choose.choice([0, 300])),
                (island.sky, "time", choose.randrange(6, 18)),
                (island.erosion, "enabled", choose.random() < 0.5),
                (island.attributes, "biomes", choose.random() < 0.5),
                (island.palette, "deep_water", (choose.randrange(2), 0, 0)),
            ]
        )
    )


@action("island", 4)
def change_the_grid(island, use):
    # In a window, the larger grids are built by a timer, after the undo step.
    sides = [8, 16, 24, 33] if bpy.app.background else [16, 33, 300, 400]
    name, values = use.choose.choice([("resolution", sides), ("size", [0.5, 5, 4000]), ("mode", ["ISLAND", "PLAIN"])])
    setattr(island.data.island, name, use.choose.choice(values))


@action("island")
def apply_a_preset(island, use):
    bpy.ops.island.apply_preset(preset=use.choose.choice(["LOW_POLY", "LOW_POLY", "FJORDS", "ATOLL", "TEMPERATE"]))


@action("terrain")
def rename(terrain, use):
    terrain.name = f"Place {use.choose.randrange(10**6)}"


@action("terrain")
def move_to_a_collection(terrain, use):
    for each in terrain.users_collection:
        each.objects.unlink(terrain)
    use.choose.choice([bpy.context.scene.collection, bpy.data.collections["Collection"]]).objects.link(terrain)


@action("island", 3)
def duplicate(island, use):
    if len(terrains(endless=False)) < 4:
        if not (linked := use.choose.random() < 0.5) and use.choose.random() < 0.3:
            select(island, *(each for each in island.children if each.visible_get()))
        bpy.ops.object.duplicate(linked=linked)


@action("terrain", 2)
@action("guide")
@action("part", 2)
def delete(thing, use):
    use.touched.pop(thing.name, None)
    bpy.ops.object.delete()


@action("part", 3)
def touch(part, use):
    if part.name not in use.touched and len(use.touched) < 6:
        use.touched[part.name] = how = use.choose.choice(list(TOUCHES))
        TOUCHES[how][0](part)


@action("island", 2)
def sculpt(island, use):
    if not is_applied(island):
        island.data.vertices[0].co.z += 0.1 * island.data.island.size
        island.data["lift"] = island.data.get("lift", 0) + 0.1


@action("island")
def erode_the_sculpting(island, use):
    if island.data.get("lift") and island.data.island.erosion.enabled and not is_applied(island):
        bpy.ops.island.erode_sculpting()
        del island.data["lift"]


@action("island")
def paint(island, use):
    if ".island_key" not in island.data.attributes:
        island.data.attributes["Color"].data[0].color = island.data["paint"] = use.choose.random(), 0.75, 0.0, 1.0


@action("terrain", 2)
def set_up_the_scene(terrain, use):
    bpy.ops.island.set_up_scene(view=use.choose.choice(["AIR", "SEA", "SHORE", "RIVER", "SUMMIT"]))


@action("terrain", 2)
def use_an_own_material(terrain, use):
    mine = bpy.data.materials.get("Mine") or bpy.data.materials.new("Mine")
    mine.diffuse_color[0] = use.choose.random()
    setattr(terrain.data.island.own_materials, use.choose.choice(["rock", "sand"]), use.choose.choice([mine, None]))


@action("island")
def clear_a_layer(island, use):
    layer, note = use.choose.choice([("SCULPTING", "lift"), ("PAINTING", "paint")])
    bpy.ops.island.clear_layer(layer=layer)
    island.data.pop(note, None)


@action("island")
def paint_weights(island, use):
    if not island.vertex_groups:
        members = use.choose.sample(range(count := len(island.data.vertices)), 20)
        island.vertex_groups.new(name="Path").add(members, 1, "REPLACE")
        island.data["path"] = {"count": count, "members": sorted(members)}
    island.data.island.erosion_mask = use.choose.choice(["Path", ""])


@action("island", 2)
def make_editable(island, use):
    if island.data.island.mode == "ISLAND":
        bpy.ops.island.make_editable(kind=use.choose.choice(["COAST", "RIDGE"]))
        bpy.ops.object.mode_set(mode="OBJECT")


@action("guide", 2)
def turn_a_guide(guide, use):
    guide.rotation_euler.z += 0.2


@action("island")
def apply_a_transform(island, use):
    if island.data.users == 1 and not is_applied(island) and not use.touched.keys() & set(names(island.children)):
        island.location.x, island.scale.z = use.choose.randrange(3) * island.data.island.size / 8, 1.5
        place(island, island.matrix_basis)
        bpy.ops.object.transform_apply()


@action("world")
def apply_to_chunks(world, use):
    select(world, *(each for each in world.children if each.name not in use.touched))
    bpy.ops.object.transform_apply()


@action("world")
def freeze(world, use):
    bpy.ops.island.freeze_region(x=use.choose.randrange(3), y=0, columns=1, rows=1)


@action("island", 3, step=False)
def export(island, use):
    bpy.ops.island.export_heightmap(filepath=str(use.folder / "land.png"), target="PNG", resolution=32)


@action("world", step=False)
def export_a_region(world, use):
    bpy.ops.island.export_region(filepath=str(use.folder / "region.glb"), columns=1, rows=1)


@action("island")
@action("guide")
@action("part")
def enter_edit_mode(thing, use):
    entered.add(thing.session_uid)
    bpy.ops.object.mode_set(mode="EDIT")


def names(things):
    return [each.name for each in things]

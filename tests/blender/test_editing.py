import math

import bpy
import numpy as np
import pytest

from .conftest import PACKAGE
from .meshes import colors, names, positions, read, reopen, shows


def test_a_tweak_rebuilds_the_same_mesh(island):
    mesh = island.data
    mesh.island.erosion.talus_angle = math.radians(20)
    mesh.island.size = 4000
    mesh.island.height = 600
    mesh.island.detail.beta = 3
    mesh.island.detail.method = "OCTAVES"
    mesh.island.palette.grass = 0.5, 0.25, 0.1
    changes = {
        "erosion.talus_angle": 20,
        "detail.roughness": 0.5,
        "detail.method": "OCTAVES",
        "palette.grass": (0.5, 0.25, 0.1),
    }
    assert shows(mesh, size=4000, relief=0.15, **changes)
    assert island.data == mesh
    bpy.context.view_layer.update()
    assert island.dimensions.x == pytest.approx(4000)


def test_attributes_come_and_go(island):
    island.data.island.attributes.flow = True
    assert read(island.data, "flow").max() > 0
    island.data.island.attributes.flow = island.data.island.erosion.enabled = False
    assert not {"flow", "wetness"} & set(island.data.attributes.keys())


@pytest.mark.parametrize(("name", "value"), [("seed", 8), ("resolution", 63)])
def test_the_users_additions_survive(island, name, value):
    mesh = island.data
    island.modifiers.new("Mine", "SMOOTH")
    island.vertex_groups.new(name="Town").add([31], 0.25, "REPLACE")
    mesh.materials.append(bpy.data.materials.new("Mine"))
    mesh.polygons[-1].material_index = 1
    mesh.attributes.new("mine", "FLOAT", "POINT").data[0].value = 3
    (child := bpy.data.objects.new("Hut", None)).parent = island
    setattr(mesh.island, name, value)
    assert shows(mesh, **{name: value})
    assert island.modifiers.keys() == ["Mine"]
    assert child.parent == island
    assert island.vertex_groups["Town"].weight(mesh.island.resolution - 1) == 0.25
    assert not mesh.vertices[0].groups
    assert (mesh.polygons[0].material_index, mesh.polygons[-1].material_index, mesh.materials[1].name) == (0, 1, "Mine")
    assert read(mesh, "mine")[[0, -1], 0].tolist() == [3, 0]


def test_copies_and_deletion(island):
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    copy.name = "Copy"
    copy.data.island.seed = 8
    assert shows(copy.data, seed=8)
    assert shows(island.data)
    bpy.ops.object.duplicate(linked=True)
    twin = bpy.context.object
    copy.data.island.seed = 9
    seas = [each.children[0].data for each in (island, copy, twin)]
    assert np.array_equal(colors(seas[1]), colors(seas[2]))
    assert not np.array_equal(colors(seas[0]), colors(seas[1]))
    copy.select_set(True)
    bpy.ops.object.delete()
    assert names() == ["Island", "Island Sea", "Island Water"]


@pytest.mark.parametrize(
    ("group", "name", "other"), [("sea", "Island Sea", "Island Water"), ("freshwater", "Island Water", "Island Sea")]
)
def test_a_waters_switch(island, group, name, other):
    switch = getattr(island.data.island, group)
    switch.enabled = False
    assert names() == ["Island", other]
    switch.enabled = True
    bpy.context.view_layer.update()
    bpy.data.objects.remove(bpy.data.objects[name])
    assert names() == ["Island", other]
    assert not switch.enabled


def test_a_sea_that_was_worked_on_is_only_hidden(island):
    sea = island.children[0]
    sea.modifiers.new("Mine", "WAVE")
    island.data.island.sea.enabled = False
    assert sea.hide_render
    island.data.island.sea.enabled = True
    assert not sea.hide_render
    assert "Mine" in sea.modifiers


def test_undo_and_redo(island):
    bpy.ops.ed.undo_push()
    island.data.island.seed, island.data.island.resolution = 8, 40
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert shows(bpy.data.objects["Island"].data)
    bpy.ops.ed.redo()
    bpy.data.objects["Island"].data.island.seed = 9
    assert shows(bpy.data.objects["Island"].data, seed=9, resolution=40)


def test_a_file_outlives_the_add_on(island, tmp_path):
    bpy.ops.preferences.addon_disable(module=PACKAGE)
    try:
        assert not hasattr(island.data, "island")
        reopen(tmp_path)
    finally:
        bpy.ops.preferences.addon_enable(module=PACKAGE)
    mesh = bpy.data.objects["Island"].data
    assert shows(mesh)
    mesh.island.coast.warp = 0
    assert shows(mesh, coast={"warp": 0})
    assert names() == ["Island", "Island Sea", "Island Water"]


def test_opening_never_rebuilds(island, tmp_path):
    island.data.island.built_from = ""
    island.data.island.checksums = ""
    island.data.vertices[0].co.z = 5
    reopen(tmp_path)
    assert bpy.data.objects["Island"].data.vertices[0].co.z == 5
    assert names() == ["Island", "Island Sea", "Island Water"]
    bpy.ops.island.rebuild()
    assert shows(bpy.data.objects["Island"].data)


def reason(addon, mesh):
    return addon("blender.ui.main_panel").current_hold(mesh).reason


def triangulate(island):
    island.modifiers.new("T", "TRIANGULATE")
    bpy.ops.object.modifier_apply(modifier="T")


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda island: setattr(island.data.vertices[5].co, "x", 9), "heights cannot hold"),
        (lambda island: setattr(island.data.attributes["wetness"].data[5], "value", 1), "'wetness' was edited"),
        (triangulate, "faces were added"),
        (lambda island: setattr(island.data.uv_layers[0].uv[0], "vector", (3, 3)), "edited UVs"),
        (lambda island: island.data.uv_layers.new(name="Lightmap"), "'Lightmap'"),
        (lambda island: setattr(island.data.edges[0], "use_seam", True), "seam"),
    ],
)
def test_work_by_hand_is_kept_until_it_is_given_up(island, addon, edit, message):
    edit(island)
    before = positions(island.data), colors(island.data)
    island.data.island.resolution = 40
    assert np.array_equal(positions(island.data), before[0])
    assert np.array_equal(colors(island.data), before[1])
    assert message in reason(addon, island.data)
    bpy.ops.island.rebuild(discard_edits=True)
    assert shows(island.data, resolution=40)


def test_keeping_a_plain_mesh(island, addon):
    bpy.ops.island.keep_mesh()
    assert not addon("blender.storage.stored").stored(island.data)
    assert shows(island.data)
    assert names() == ["Island", "Island Sea", "Island Water"]


def test_an_attribute_of_the_users_is_not_overwritten(island, addon):
    island.data.attributes.new("flow", "FLOAT", "POINT")
    island.data.island.attributes.flow = True
    assert not read(island.data, "flow").any()
    assert "'flow' of your own" in reason(addon, island.data)


def test_edit_mode_only_delays_a_change(island, addon):
    bpy.ops.object.mode_set(mode="EDIT")
    island.data.island.seed = 8
    assert "Edit Mode" in reason(addon, island.data)
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()
    assert shows(island.data, seed=8)
    island.data.island.resolution = 40
    assert shows(island.data, seed=8, resolution=40)


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (lambda island: island.shape_key_add(), "Shape keys"),
        (lambda island: setattr(island.data.island, "format_version", 99), "newer"),
        (lambda island: setattr(island.data.island, "size", math.nan), "size must be"),
        (lambda island: setattr(island.data.island, "mode", "HEIGHTMAP"), "needs a heightmap"),
    ],
)
def test_the_panel_says_why_nothing_changed(island, addon, block, message):
    block(island)
    island.data.island.seed = 8
    assert shows(island.data)
    assert message in reason(addon, island.data)


def test_linked_data_is_left_alone(island, addon, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, linked):
        linked.meshes = ["Island"]
    linked.meshes[0].island.resolution = 50
    assert shows(linked.meshes[0])
    assert "linked" in reason(addon, linked.meshes[0])


def test_a_copy_keeps_the_seas_material(island):
    island.children[0].data.materials[0] = mine = bpy.data.materials.new("Mine")
    bpy.ops.object.duplicate()
    names()
    sea = bpy.context.object.children[0]
    assert sea.data != island.children[0].data
    assert sea.data.materials[0] == mine
    sea.data.materials[0] = second = bpy.data.materials.new("Second")
    bpy.ops.object.duplicate()
    names()
    assert bpy.context.object.children[0].data.materials[0] == second
    bpy.ops.mesh.island_add(seed=7, resolution=32)
    assert bpy.context.object.children[0].data.materials[0].name == "Island Seawater"


def test_what_a_preview_covered_comes_back(island, addon):
    mesh = island.data
    mesh.island.resolution = 1100
    before = positions(mesh), colors(mesh)
    settings = addon("core.params.settings").Settings(seed=4242, resolution=1100)
    rebuild = addon("blender.sync.rebuild").Rebuild(lambda: mesh, settings, addon("core.pipeline").NO_INPUTS)
    steps = rebuild.steps(at_once=False)
    while not mesh.island.previewing:
        next(steps)
    assert not np.array_equal(positions(mesh), before[0])
    rebuild.uncover()
    assert np.array_equal(positions(mesh), before[0])
    assert np.array_equal(colors(mesh), before[1])
    assert addon("blender.sync.guards").edited(mesh) is None

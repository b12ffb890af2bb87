"""Seas and guides come and go with their islands, and nothing that the user made goes with them."""

import bpy
import numpy as np
import pytest

from .meshes import colors, names, positions, reopen, select_only, shows

SEA = "island_sea"


def paint(sea):
    sea.data.attributes["Color"].data[40].color = 1, 0, 0, 1


TOUCHES = {
    "rename": lambda sea: setattr(sea, "name", "North Sea"),
    "move": lambda sea: setattr(sea.location, "z", 0.05),
    "scale": lambda sea: setattr(sea.scale, "x", 2),
    "key": lambda sea: sea.keyframe_insert("location"),
    "driver": lambda sea: sea.driver_add("location", 2),
    "constraint": lambda sea: sea.constraints.new("LIMIT_SCALE"),
    "target": lambda sea: setattr(bpy.data.objects.new("Boat", None).constraints.new("SHRINKWRAP"), "target", sea),
    "property": lambda sea: sea.__setitem__("tide", 1),
    "shadow": lambda sea: setattr(sea, "visible_shadow", False),
    "weights": lambda sea: sea.vertex_groups.new(name="Calm"),
    "attribute": lambda sea: sea.data.attributes.new("calm", "FLOAT", "POINT"),
    "vertex": lambda sea: setattr(sea.data.vertices[40].co, "z", 1),
    "paint": paint,
    "horizon": lambda sea: sea.modifiers.clear(),
}


@pytest.mark.parametrize("touch", TOUCHES.values(), ids=TOUCHES)
def test_a_sea_that_was_touched_outlasts_a_dry_mode_and_its_island(island, touch):
    touch(sea := island.children[0])
    name, uid = sea.name, sea.session_uid
    island.data.island.mode = "PLAIN"
    assert bpy.data.objects[name].hide_render
    island.data.island.mode = "ISLAND"
    assert [(each.session_uid, each.hide_render) for each in island.children if SEA in each] == [(uid, False)]
    island.location.y = 7
    bpy.ops.object.delete()
    assert name in names()
    assert "island_sea" not in sea


def test_a_sea_stays_where_it_was_when_its_island_goes(island):
    sea = island.children[0]
    sea.location.z, island.location.y = 0.5, 7
    bpy.ops.object.delete()
    names()
    assert sea.matrix_world.translation[:] == (0, 7, 0.5)


@pytest.mark.parametrize("touch", ["vertex", "paint"])
def test_a_seas_mesh_that_was_edited_is_not_written_over(island, touch):
    TOUCHES[touch](sea := island.children[0])
    before = positions(sea.data), colors(sea.data)
    island.data.island.seed, island.data.island.resolution = 8, 40
    assert np.array_equal(positions(sea.data), before[0])
    assert np.array_equal(colors(sea.data), before[1])


def test_a_seas_own_attributes_follow_a_new_resolution(island):
    sea = island.children[0]
    sea.data.attributes.new("calm", "FLOAT", "POINT").data[0].value = 3
    island.data.island.resolution = 40
    assert (len(sea.data.vertices), sea.data.attributes["calm"].data[0].value) == (28**2, 3)


def test_the_edited_sea_material_outlasts_the_last_sea(island, tmp_path):
    bpy.data.materials["Island Seawater"].node_tree.nodes.new("ShaderNodeValue").name = "Mine"
    island.data.island.mode = "PLAIN"
    assert "Island Sea" not in names()
    reopen(tmp_path)
    bpy.context.object.data.island.mode = "ISLAND"
    assert "Mine" in bpy.data.objects["Island Sea"].active_material.node_tree.nodes


def test_a_copy_of_the_sea_alone_is_the_users(island):
    select_only(island.children[0])
    bpy.ops.object.duplicate(linked=True)
    island.data.island.seed = 8
    island.data.island.sea.enabled = False
    assert names() == ["Island", "Island Sea.001", "Island Water"]


def test_a_deleted_island_takes_its_guides_unless_they_serve_something_else(island):
    for kind in "COAST", "RIDGE":
        bpy.ops.island.make_editable(kind=kind)
    bpy.ops.object.empty_add()
    bpy.context.object.constraints.new("FOLLOW_PATH").target = bpy.data.objects["Island Coast"]
    select_only(island)
    bpy.ops.ed.undo_push()
    bpy.ops.object.delete()
    assert names() == ["Empty", "Island Coast"]
    assert bpy.data.curves.keys() == ["Island Coast"]
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert len(bpy.data.objects["Island"].children) == 4


def test_a_guide_can_be_given_to_another_island(island):
    bpy.ops.island.make_editable(kind="COAST")
    (guide := bpy.context.object).scale = 0.5, 0.5, 0.5
    names()
    drawn = positions(island.data)
    bpy.ops.mesh.island_add(seed=7, resolution=32)
    guide.parent = other = bpy.context.object
    assert names().count("Island Coast.001") == 0
    assert shows(island.data)
    assert np.array_equal(positions(other.data), drawn)


def test_a_linked_duplicate_that_is_made_single_gets_guides_of_its_own(island):
    bpy.ops.island.make_editable(kind="COAST")
    select_only(island)
    bpy.ops.object.duplicate(linked=True)
    bpy.ops.object.make_single_user(obdata=True)
    assert "Island Coast.001" in names()
    assert np.array_equal(positions(bpy.context.object.data), positions(island.data))


def test_undo_leaves_the_preferences_as_they_were(island):
    preferences = bpy.context.preferences
    for _ in range(2):
        bpy.ops.ed.undo_push()
    preferences.is_dirty = False
    bpy.ops.ed.undo()
    assert (preferences.edit.use_global_undo, preferences.is_dirty) == (True, False)


@pytest.mark.parametrize(
    "export",
    [
        lambda path: bpy.ops.island.export_heightmap(filepath=f"{path}.png"),
        lambda path: bpy.ops.island.export_gltf(filepath=f"{path}.glb"),
        lambda path: bpy.ops.island.save_preset(filepath=f"{path}.json"),
    ],
)
def test_an_island_from_a_newer_release_is_not_exported(island, export, tmp_path):
    island.data.island.format_version = 99
    island.data.island.sea.enabled = False
    with pytest.raises(RuntimeError, match="newer"):
        export(tmp_path / "a")
    assert not list(tmp_path.iterdir())
    assert names() == ["Island", "Island Sea", "Island Water"]
    assert island.data.island.format_version == 99


@pytest.fixture
def drawn(island):
    for kind in "COAST", "RIDGE":
        bpy.ops.island.make_editable(kind=kind)
    select_only(island)
    return island


@pytest.mark.parametrize("with_a_pause", [False, True])
def test_parts_follow_their_island_to_another_collection(drawn, with_a_pause):
    before, land = names(), positions(drawn.data)
    bpy.context.scene.collection.children.link(other := bpy.data.collections.new("Other"))
    bpy.context.scene.collection.objects.unlink(drawn)
    if with_a_pause:
        names()
        assert not bpy.context.scene.objects
    other.objects.link(drawn)
    assert names() == before == sorted(other.objects.keys())
    assert not bpy.context.scene.collection.objects
    assert np.array_equal(positions(drawn.data), land)


def test_a_copy_gets_the_guides_that_were_not_selected(drawn):
    select_only(drawn, bpy.data.objects["Island Coast"])
    bpy.ops.object.duplicate()
    assert len(names()) == 10
    assert np.array_equal(positions(bpy.context.object.data), positions(drawn.data))


def test_a_guide_that_was_given_more_than_a_shape_outlasts_its_island(drawn):
    bpy.data.curves["Island Coast"].bevel_depth = 0.1
    bpy.ops.object.delete()
    assert names() == ["Island Coast"]


def test_a_new_sea_gets_none_of_its_islands_physics(island):
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    island.data.island.sea.enabled, island.data.island.sea.enabled = False, True
    assert not island.children[0].rigid_body


def test_a_hidden_sea_stays_hidden(island):
    island.children[0].hide_render = True
    island.data.island.mode, island.data.island.mode = "PLAIN", "ISLAND"
    assert (island.children[0].hide_render, island.children[0].hide_viewport) == (True, False)


def test_a_converted_sea_is_the_users(island):
    select_only(sea := island.children[0])
    bpy.ops.object.convert(target="CURVE")
    island.data.island.seed = 8
    assert shows(island.data, seed=8)
    assert ("island_sea" in sea) == (sea.type == "MESH")

"""Applied transforms, reordered meshes, converted colours and other resolutions lose nothing."""

import bmesh
import bpy
import numpy as np
import pytest

from island_addon import Settings, generate

from .meshes import colors, in_the_scene, names, positions, read, reopen, select_only, shows

MIDDLE = 16 * 32 + 16
TRANSFORMS = [
    {"scale": (1, 1, 2)},
    {"location": (20, 0, 0)},
    {"location": (0, 0, 3)},
    {"scale": (-1, 1, 1)},
    {"location": (300, -20, 4), "scale": (3, 2, 0.5), "rotation_euler": (0.2, 0, 1)},
]


@pytest.mark.parametrize("with_parts", [False, True])
@pytest.mark.parametrize("transform", TRANSFORMS, ids=str)
def test_an_applied_transform_changes_nothing_in_the_scene(transform, with_parts):
    """One of two like islands has it applied, and both get a new seed."""
    pair = []
    for _ in range(2):
        bpy.ops.mesh.island_add(seed=7, resolution=32)
        pair.append(island := bpy.context.object)
        if with_parts:
            bpy.ops.island.make_editable(kind="COAST")
        for name, value in transform.items():
            setattr(island, name, value)
        island.data.vertices[MIDDLE].co.z += 0.25
    select_only(island, *(island.children if with_parts else ()))
    bpy.ops.object.transform_apply()
    for each in pair:
        each.data.island.seed = 9
    seas = [next(child for child in each.children if child.type == "MESH") for each in pair]
    for first, second in pair, seas:
        np.testing.assert_allclose(in_the_scene(second), in_the_scene(first), atol=0.02 if with_parts else 1e-3)
    assert all(face.normal.z > 0 for face in island.data.polygons)
    island.data.island.sea.enabled = island.data.island.freshwater.enabled = False
    assert len(names()) == 4 + 2 * with_parts


def test_a_new_origin_is_no_sculpting(island):
    before = in_the_scene(island)
    bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
    island.data.island.seed, island.data.island.seed = 8, 7
    assert shows(island.data)
    np.testing.assert_allclose(in_the_scene(island), before, atol=1e-5)


def test_stretching_only_the_land_is_sculpting(island):
    points = positions(island.data)
    points[points[:, 2] > 0, 2] *= 2
    island.data.vertices.foreach_set("co", points.ravel())
    island.data.island.palette.snow = 1, 1, 1
    assert island.scale[:] == (1, 1, 1)
    np.testing.assert_allclose(positions(island.data), points, atol=1e-6)


@pytest.mark.parametrize(
    "order", [lambda count: np.random.default_rng(0).permutation(count), lambda count: range(count)[::-1]]
)
def test_a_reordered_mesh_is_held_and_then_rebuilt_whole(island, addon, order):
    mesh = island.data
    island.vertex_groups.new(name="Town").add([40], 1, "REPLACE")
    mesh.polygons[7].material_index = 1
    corners = read(mesh, "UVMap", "vector", 2)
    editing = bmesh.new()
    editing.from_mesh(mesh)
    for elements in editing.verts, editing.faces:
        for element, index in zip(elements, order(len(elements)), strict=True):
            element.index = int(index)
        elements.sort()
    editing.to_mesh(mesh)
    mesh.island.seed = 8
    assert "another order" in addon("blender.ui.main_panel").current_hold(mesh).reason
    bpy.ops.island.rebuild(discard_edits=True)
    assert shows(mesh, seed=8)
    assert np.array_equal(read(mesh, "UVMap", "vector", 2), corners)
    assert all(face.normal.z > 0 and face.area < 0.2 for face in mesh.polygons)
    assert [each.index for each in mesh.vertices if each.groups] == [40]
    assert [each.index for each in mesh.polygons if each.material_index] == [7]


def convert(thing, data_type, domain="POINT"):
    select_only(thing)
    thing.data.color_attributes.active_color_name = "Color"
    bpy.ops.geometry.color_attribute_convert(domain=domain, data_type=data_type)


@pytest.mark.parametrize(
    "forms",
    [[("BYTE_COLOR", "POINT")], [("BYTE_COLOR", "CORNER")], [("BYTE_COLOR", "CORNER"), ("FLOAT_COLOR", "POINT")]],
)
def test_converting_the_colours_is_not_painting(island, addon, forms):
    mesh, sea, shown = island.data, island.children[0], addon("blender.geometry.colors").read
    mesh.attributes["Color"].data[MIDDLE].color = 1, 0, 0, 1
    for form in forms:
        convert(island, *form)
    convert(sea, "BYTE_COLOR")
    water = colors(sea.data)
    mesh.island.seed = 8
    expected = generate(Settings(seed=8, resolution=32)).colors.reshape(-1, 4).copy()
    expected[MIDDLE] = 1, 0, 0, 1
    np.testing.assert_allclose(shown(mesh), expected, atol=0.006)
    assert not np.array_equal(colors(sea.data), water)
    mesh.island.resolution = 40
    assert (mesh.attributes["Color"].data_type, mesh.attributes["Color"].domain) == forms[-1]
    assert len(shown(mesh)) == 40**2


def members(island):
    return {each.index: each.groups[0].weight for each in island.data.vertices if each.groups}


def test_a_look_at_low_poly_loses_nothing(island, tmp_path):
    mesh = island.data
    mesh.island.resolution = 100
    island.vertex_groups.new(name="Path").add(range(0, 100**2, 101), 0.3, "REPLACE")
    mesh.attributes.new("plot", "INT", "POINT").data[4321].value = 2**30 + 1
    mesh.polygons[1234].material_index = 1
    (hut := bpy.data.objects.new("Hut", None)).parent = island
    hut.parent_type, hut.parent_vertices, hut.use_fake_user = "VERTEX", (777, 0, 0), True
    before = members(island)
    for _ in range(2):
        bpy.ops.island.apply_preset(preset="LOW_POLY")
    island.vertex_groups[0].name = "Road"
    reopen(tmp_path)
    bpy.ops.island.apply_preset(preset="FJORDS")
    island, mesh = bpy.context.object, bpy.context.object.data
    assert mesh.island.resolution == 100
    assert members(island) == before
    assert {index: each.value for index, each in enumerate(mesh.attributes["plot"].data) if each.value} == {
        4321: 2**30 + 1
    }
    assert [each.index for each in mesh.polygons if each.material_index] == [1234]
    assert bpy.data.objects["Hut"].parent_vertices[0] == 777
    assert not mesh.island.finest


def test_weights_painted_on_a_coarse_grid_join_the_fine_ones(island):
    island.vertex_groups.new(name="Path").add([33], 1, "REPLACE")
    island.data.island.resolution = 8
    island.vertex_groups["Path"].add([63], 0.5, "REPLACE")
    island.data.island.resolution = 32
    assert members(island) == {33: 1} | {32 * row + column: 0.5 for row in (29, 30, 31) for column in (29, 30, 31)}


def test_a_resolution_chosen_after_low_poly_stays(island):
    bpy.ops.island.apply_preset(preset="LOW_POLY")
    island.data.island.resolution = 70
    bpy.ops.island.apply_preset(preset="MESA")
    assert island.data.island.resolution == 70


def test_a_preset_leaves_a_plain_a_plain(island):
    island.data.island.mode, island.data.island.plain.tile = "PLAIN", True
    bpy.ops.island.apply_preset(preset="ARCTIC")
    assert (island.data.island.mode, island.data.island.plain.tile) == ("PLAIN", True)


@pytest.mark.parametrize("keyed", ["hide_render", "location"])
def test_only_a_keyed_transform_holds_an_applied_one(island, addon, keyed):
    island.keyframe_insert(keyed)
    island.scale.z = 2
    bpy.ops.object.transform_apply()
    island.data.island.seed = 8
    assert not island.data.island.sculpting
    assert shows(island.data, seed=8) == (keyed != "location") == (not addon("blender.sync.guards").holds)

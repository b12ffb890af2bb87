import cProfile
import json
import pstats
import struct
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Vector
from PIL import Image

from .meshes import positions, read, select_only

FIXTURES = Path(__file__).parent.parent / "fixtures"


def rendered(path):
    scene = bpy.context.scene
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", 48, 27
    scene.cycles.samples, scene.cycles.use_denoising, scene.render.filepath = 4, False, str(path)
    bpy.ops.render.render(write_still=True)
    return np.asarray(Image.open(path).convert("RGB"), float)


@pytest.mark.parametrize("view", ["SEA", "SHORE", "RIVER", "SUMMIT"])
def test_the_camera_stands_clear_of_the_ground_and_next_moves_it(view, island):
    island.data.island.size, island.data.island.resolution = 4500, 128
    bpy.ops.island.set_up_scene(view=view)
    camera, places = bpy.context.scene.camera, set()
    for _ in range(3):
        bpy.context.view_layer.update()
        eye = camera.matrix_world.translation
        hit, ground, *_ = island.ray_cast(Vector((eye.x, eye.y, 1e4)), (0, 0, -1))
        assert hit
        assert camera.data.clip_start < (eye.z - max(ground.z, 0)) / 2
        places.add(eye.to_tuple())
        bpy.ops.island.next_shot()
    assert len(places) == 3


def test_sky_and_water_sliders_run_no_stage_of_the_terrain(island):
    bpy.ops.island.set_up_scene()
    stored, sun = island.data.island, bpy.data.objects["Island Sun"]
    turned = sun.matrix_world.copy()
    with cProfile.Profile() as profile:
        stored.sky.bearing, stored.sky.haze, stored.sea.swell = 10, 0.8, 1
        bpy.context.view_layer.update()
    files = {Path(file).name for file, _, _ in pstats.Stats(profile).stats}
    assert "daylight.py" in files
    assert "recipe.py" not in files
    assert sun.matrix_world != turned


def test_the_sea_moves_with_the_frame(island, tmp_path):
    bpy.ops.island.set_up_scene(view="SEA")
    first, again = rendered(tmp_path / "a.png"), rendered(tmp_path / "a.png")
    bpy.context.scene.frame_set(60)
    assert np.array_equal(first, again)
    assert np.abs(rendered(tmp_path / "a.png") - first)[-6:].mean() > 1


def test_a_surface_takes_the_users_material(island, tmp_path):
    bpy.ops.island.set_up_scene()

    def magenta():
        red, green, blue = rendered(tmp_path / "a.png").transpose(2, 0, 1)
        return np.count_nonzero(np.minimum(red, blue) > green + 25)

    own = bpy.data.materials.new("Mine")
    own.diffuse_color = 1, 0, 1, 1
    if own.node_tree:
        own.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = own.diffuse_color
    island.data.island.own_materials.forest = island.data.island.own_materials.grass = own
    assert magenta() > 20
    island.data.island.own_materials.forest = island.data.island.own_materials.grass = None
    assert magenta() == 0


def test_the_default_gltf_spends_most_triangles_on_the_land(tmp_path):
    bpy.ops.mesh.island_add(seed=7)
    bpy.ops.island.set_up_scene()
    bpy.ops.export_scene.gltf(filepath=str(path := tmp_path / "a.glb"))
    data = path.read_bytes()
    file = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    meshes = {node["name"]: file["meshes"][node["mesh"]]["primitives"] for node in file["nodes"] if "mesh" in node}
    assert all("COLOR_0" in each["attributes"] for primitives in meshes.values() for each in primitives)
    counts = {
        name: sum(file["accessors"][each["indices"]]["count"] for each in parts) for name, parts in meshes.items()
    }
    assert counts.pop("Island") > sum(counts.values()) > 0


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_a_stored_island_keeps_its_look_until_asked_and_then_its_land(version):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"format-{version}.blend"))
    select_only(island := bpy.data.objects["Island"])
    heights, material = positions(island.data)[:, 2], island.data.materials[0].name
    island.data.island.palette.sand = 1, 0, 0
    assert island.data.materials[0].name == material
    bpy.ops.island.new_look()
    assert island.data.materials[0].name == "Island Ground"
    assert material in bpy.data.materials
    assert positions(island.data)[:, 2] == pytest.approx(heights, abs=2e-3)


def test_an_older_low_poly_island_gets_a_colour_for_each_face():
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-3.blend"))
    select_only(island := bpy.data.objects["Island"])
    bpy.ops.island.new_look()
    corners = read(island.data, "Color", "color", 4).reshape(len(island.data.polygons), 3, 4)
    assert np.ptp(corners, axis=1).max() == 0


def test_an_older_scene_keeps_its_sun_beside_a_new_island_and_after_new_look():
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-2.blend"))
    sun = bpy.data.objects.new("Island Sun", bpy.data.lights.new("Island Sun", "SUN"))
    sun["island_role"], sun.data.energy = "Island Sun", 7
    bpy.context.scene.collection.objects.link(sun)
    bpy.ops.mesh.island_add(resolution=16)
    bpy.ops.island.set_up_scene()
    assert (sun.data.energy, sun.hide_render) == (7, False)
    select_only(bpy.data.objects["Island"])
    bpy.ops.island.new_look()
    assert (sun.name, sun.data.energy, sun.hide_render) == ("Island Sun (earlier)", 7, True)
    assert not bpy.data.objects["Island Sun"].hide_render


def test_a_sun_set_by_hand_outlasts_the_view_buttons_but_not_a_mood(island):
    bpy.ops.island.set_up_scene()
    light = bpy.data.objects["Island Sun"].data
    usual, light.energy = light.energy, 9
    bpy.ops.island.set_up_scene(view="SEA")
    bpy.ops.island.next_shot()
    assert light.energy == 9
    bpy.ops.island.set_mood(mood="AFTERNOON")
    assert light.energy == usual


@pytest.mark.parametrize(("location", "scale"), [((0, 0, -1), 1), ((10, 0, 2), 3)])
def test_an_applied_transform_changes_neither_the_picture_nor_the_views(location, scale, island, tmp_path):
    island.location, island.scale = location, (scale,) * 3
    bpy.ops.island.set_up_scene(view="SHORE")
    bpy.context.view_layer.update()
    shore = bpy.context.scene.camera.matrix_world.translation.copy()
    bpy.ops.island.set_up_scene()
    before = rendered(tmp_path / "a.png")
    bpy.ops.object.transform_apply()
    assert np.abs(rendered(tmp_path / "a.png") - before).mean() < 2
    bpy.ops.island.set_up_scene(view="SHORE")
    bpy.context.view_layer.update()
    assert (bpy.context.scene.camera.matrix_world.translation - shore).length < 1e-3


def test_the_seas_level_scales_with_size_but_not_when_settings_are_loaded(island, tmp_path):
    stored = island.data.island
    stored.size, stored.sea.level = 4000, 30
    bpy.ops.island.save_preset(filepath=str(tmp_path / "a.json"))
    stored.size = 200
    assert positions(bpy.data.objects["Island Sea"].data)[:, 2].max() == stored.sea.level == pytest.approx(1.5)
    bpy.ops.island.load_preset(filepath=str(tmp_path / "a.json"))
    stored.seed = 3
    assert (stored.size, stored.sea.level) == (4000, 30)


def test_an_own_materials_groups_are_copied_and_go_with_it(island):
    own, group = bpy.data.materials.new("Mine"), bpy.data.node_groups.new("Bricks", "ShaderNodeTree")
    if not own.node_tree:
        own.use_nodes = True
    group.nodes.new("ShaderNodeTexImage")
    own.node_tree.nodes.new("ShaderNodeGroup").node_tree = group
    before = set(bpy.data.node_groups)
    island.data.island.own_materials.rock = own
    laid = bpy.data.node_groups[".Bricks"].nodes["Image Texture"]
    assert (laid.projection, laid.inputs["Vector"].is_linked) == ("BOX", True)
    assert group.nodes["Image Texture"].projection == "FLAT"
    bpy.context.view_layer.update()
    bpy.data.materials.remove(own)
    bpy.context.view_layer.update()
    assert set(bpy.data.node_groups) == before

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from PIL import Image

from ..files import Glb, assert_valid_gltf
from .conftest import PACKAGE
from .meshes import colors, names, positions, reopen


def rendered(engine, folder):
    scene = bpy.context.scene
    scene.render.engine = "BLENDER_EEVEE_NEXT" if engine == "BLENDER_EEVEE" and bpy.app.version < (5, 0) else engine
    scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = 96, 54, str(folder / "render.png")
    scene.cycles.samples, scene.cycles.use_denoising, scene.eevee.taa_render_samples = 4, False, 1
    bpy.ops.render.render(write_still=True)
    return np.asarray(Image.open(scene.render.filepath), int)[..., :3]


@pytest.mark.parametrize(
    "engine", ["CYCLES", pytest.param("BLENDER_EEVEE", marks=[pytest.mark.eevee, pytest.mark.timeout(1200)])]
)
def test_it_renders_green_land_in_a_sea_without_an_edge(island, engine, tmp_path):
    bpy.ops.island.set_up_scene()
    red, green, blue = np.moveaxis(rendered(engine, tmp_path), -1, 0)
    assert ((green > red) & (green > blue)).mean() > 0.1
    assert red[[0, 0, -1, -1], [0, -1, 0, -1]].max() < 130
    assert (blue > 1.3 * red)[[0, 0, -1, -1], [0, -1, 0, -1]].all()


def test_a_farm_renders_it_without_the_add_on(island, tmp_path):
    bpy.ops.island.set_up_scene()
    with_add_on = rendered("CYCLES", tmp_path)
    bpy.ops.preferences.addon_disable(module=PACKAGE)
    try:
        reopen(tmp_path)
        assert np.array_equal(rendered("CYCLES", tmp_path), with_add_on)
    finally:
        bpy.ops.preferences.addon_enable(module=PACKAGE)


def test_the_scene_is_set_up_once_and_frames_the_land(island):
    island.data.island.size, island.location = 4000, (900, 0, 0)
    bpy.ops.island.set_up_scene()
    bpy.ops.island.set_up_scene()
    assert names() == ["Island", "Island Camera", "Island Sea", "Island Sun", "Island Water"]
    scene, land = bpy.context.scene, [each for each in positions(island.data) if each[2] > 0]
    seen = np.array([world_to_camera_view(scene, scene.camera, island.matrix_world @ Vector(each)) for each in land])
    assert 0 < seen[:, :2].min() < 0.2 < 0.8 < seen[:, :2].max() < 1
    assert seen[:, 2].max() < scene.camera.data.clip_end


@pytest.mark.parametrize("own", [False, True])
def test_only_the_startup_camera_lamp_and_world_are_set_aside(own):
    bpy.ops.wm.read_homefile()
    scene = bpy.context.scene
    if own:
        scene.camera.location.x = 1
        scene.world.node_tree.nodes["Background"].inputs["Strength"].default_value = 2
    bpy.ops.mesh.island_add(resolution=16)
    bpy.ops.island.set_up_scene()
    assert (scene.camera.name, scene.world.name) == (("Camera", "World") if own else ("Island Camera", "Island Sky"))
    assert scene.objects["Light"].hide_render != own


@pytest.mark.parametrize(
    "work_on",
    [
        lambda each: each.keyframe_insert("location"),
        lambda each: each.constraints.new("TRACK_TO"),
        lambda each: setattr(each.data, "lens" if each.type == "CAMERA" else "energy", 24),
    ],
)
def test_a_camera_and_lamp_that_were_worked_on_in_place_stay_in_use(work_on):
    bpy.ops.wm.read_homefile()
    scene = bpy.context.scene
    for name in "Camera", "Light":
        work_on(scene.objects[name])
    bpy.ops.mesh.island_add(resolution=16)
    bpy.ops.island.set_up_scene()
    assert (scene.camera.name, scene.world.name, scene.objects["Light"].hide_render) == ("Camera", "Island Sky", False)


def test_blenders_own_gltf_export(island, tmp_path):
    island.data.island.size = 1000
    island.data.island.attributes.biomes = True
    bpy.ops.export_scene.gltf(filepath=str(path := tmp_path / "a.glb"))
    assert_valid_gltf(path)
    glb, expected = Glb(path), colors(island.data).reshape(32, 32, 4)[..., :3]
    assert np.ptp(glb.values("Island", "POSITION"), axis=0)[0] == pytest.approx(1000)
    np.testing.assert_allclose(
        glb.values("Island", "COLOR_0")[:, :3], expected[glb.cells("Island", 1000, 32)], atol=1e-4
    )
    assert "COLOR_1" not in glb.primitive("Island")["attributes"]
    assert np.median(glb.values("Island Sea", "COLOR_0"), 0)[:3] == pytest.approx(expected[0, 0], abs=0.02)
    assert np.ptp(glb.values("Island Sea", "POSITION")) < 2000
    assert all(
        each["pbrMetallicRoughness"]["metallicFactor"] == 0 and "alphaMode" not in each
        for each in glb.json["materials"]
    )

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(path))
    mesh = bpy.data.objects["Island"].data
    assert positions(mesh)[:, 2].max() == pytest.approx(110)
    imported = np.array([each.color[:3] for each in mesh.color_attributes[0].data])
    assert imported.max(0) == pytest.approx(expected.max((0, 1)), abs=0.01)


def test_the_game_mesh_leaves_the_scene_alone_and_imports(island, tmp_path):
    island.scale = 2, 2, 2
    before = names(), len(bpy.data.images), len(bpy.data.meshes)
    bpy.ops.island.export_gltf(filepath=str(tmp_path / "a.glb"), resolution=65, triangles=500)
    assert (names(), len(bpy.data.images), len(bpy.data.meshes)) == before
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    assert bpy.context.object.dimensions.x == pytest.approx(10)
    assert [image.size[0] for image in bpy.data.images] == [65, 65]

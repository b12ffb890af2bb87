import bpy
import numpy as np
import pytest
from PIL import Image

from island_addon import Settings, generate_chunk

from .meshes import in_the_scene, names, positions, read, reopen, select_only


@pytest.fixture
def world(addon):
    settings = addon("core.params.settings").Settings(seed=7, resolution=32, world={"distance": 1})
    world = addon("blender.islands").add_world(bpy.context, settings)
    world.data.island.follow = bpy.data.objects.new("Target", None)
    bpy.context.collection.objects.link(world.data.island.follow)
    return world


def fly_to(x):
    bpy.data.objects["Target"].location.x = 5 * x
    return {name for name in names() if name.startswith("Chunk")}


def block(x):
    return {f"Chunk {east} {north}" for east in range(x - 1, x + 2) for north in range(-1, 2)}


def test_chunks_follow_and_leave_nothing_behind(world):
    for x in 0, 1, 5, -3:
        assert fly_to(x) == block(x)
        assert len(bpy.data.meshes) == len(bpy.data.objects) - 1
    world.data.island.seed = 8
    expected = generate_chunk(Settings(seed=8, resolution=32), -3, 0).heights
    assert np.array_equal(positions(bpy.data.objects["Chunk -3 0"].data)[:, 2], expected.ravel())
    bpy.ops.object.delete()
    assert names() == ["Target"]


def test_borders_agree_across_levels_of_detail(world):
    world.data.island.world.distance = 3

    def border(name, side):
        mesh = bpy.data.objects[name].data
        assert not mesh.validate()
        corners = [
            (mesh.vertices[loop.vertex_index].co, normal.vector)
            for loop, normal in zip(mesh.loops, mesh.corner_normals, strict=True)
        ]
        return {(place.y, place.z): normal for place, normal in corners if place.x == side}

    assert len(bpy.data.objects["Chunk 3 0"].data.vertices) < len(bpy.data.objects["Chunk 2 0"].data.vertices) / 2
    fine, coarse = border("Chunk 2 0", 2.5), border("Chunk 3 0", -2.5)
    assert fine.keys() == coarse.keys()
    assert max((fine[place] - coarse[place]).length for place in fine) < np.radians(0.1)


@pytest.mark.parametrize(
    "edit",
    [
        lambda tile: setattr(tile.data.vertices[9].co, "z", 3),
        lambda tile: tile.modifiers.new("Mine", "SMOOTH"),
        lambda tile: setattr(bpy.data.objects.new("Hut", None), "parent", tile),
        lambda tile: setattr(tile, "name", "Home"),
        lambda tile: setattr(tile.location, "z", 1),
        lambda tile: tile.data.materials.__setitem__(0, tile.data.materials[0].copy()),
        lambda tile: tile.__setitem__("mine", 1),
        lambda tile: setattr(bpy.data.objects.new("Hut", None).constraints.new("TRACK_TO"), "target", tile),
        lambda tile: tile.data.materials.append(bpy.data.materials.new("Mine")),
    ],
)
def test_an_edited_chunk_is_never_freed(world, edit):
    edit(tile := bpy.data.objects["Chunk 0 0"])
    name = tile.name
    world.data.island.seed = 8
    fly_to(9)
    assert name in names()


def test_a_frozen_region_stays_and_is_not_doubled(world, tmp_path):
    bpy.ops.island.freeze_region(x=0, y=0, columns=2, rows=1)
    assert fly_to(9) == block(9) | {"Chunk 0 0", "Chunk 1 0"}
    assert fly_to(0) == block(0)
    bpy.ops.island.export_region(filepath=str(tmp_path / "t.raw"), x=0, y=0, columns=2, rows=1)
    assert (tmp_path / "t_x1_y0.raw").stat().st_size == 2 * 33 * 33


def test_a_copied_scene_streams_its_own_world(world):
    bpy.ops.scene.new(type="FULL_COPY")
    copy = next(each for each in bpy.context.scene.objects if each.name == "World.001")
    before = {each.session_uid for each in copy.children}
    copy.data.island.seed = 8
    assert not before & {each.session_uid for each in copy.children}


def test_frozen_chunks_stay_put_when_their_world_goes(world):
    bpy.ops.island.freeze_region(columns=1, rows=1)
    world.name, world.location.z = "Home", 5
    fly_to(0)
    bpy.ops.object.delete()
    assert fly_to(0) == {"Chunk 0 0"}
    assert bpy.data.objects["Chunk 0 0"].location.z == 5


def test_opening_keeps_the_chunks(world, tmp_path):
    bpy.data.objects["Chunk 0 0"].data["proof"] = 1
    reopen(tmp_path)
    assert fly_to(0) == block(0)
    assert bpy.data.objects["Chunk 0 0"].data["proof"] == 1


def test_every_frame_of_a_flight_has_its_chunks(world, tmp_path):
    scene = bpy.context.scene
    world.data.island.follow = None
    scene.camera = camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    for frame in 1, 5:
        camera.location = 40 * frame, 0, 8
        camera.keyframe_insert("location", frame=frame)
    scene.frame_start, scene.frame_end, scene.render.filepath = 3, 5, str(tmp_path / "f")
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.render.resolution_x, scene.render.resolution_y, scene.render.film_transparent = 32, 32, True
    bpy.ops.render.render(animation=True)
    assert [np.asarray(Image.open(path))[..., 3].min() for path in tmp_path.glob("f*.png")] == [255] * 3


def test_applying_a_worlds_transform_leaves_no_chunks_behind(world):
    world.scale, world.rotation_euler.z = (2, 2, 2), 0.5
    fly_to(0)
    before = np.array(bpy.data.objects["Chunk 1 1"].matrix_world)
    bpy.ops.object.transform_apply()
    assert fly_to(0) == block(0)
    names()
    np.testing.assert_allclose(bpy.data.objects["Chunk 1 1"].matrix_world, before, atol=1e-4)
    assert not fly_to(40) & block(0)


def test_a_fly_over_is_even_and_spares_an_animated_camera(world):
    scene, north = bpy.context.scene, []
    bpy.ops.island.fly_over()
    for frame in 1, 25, 49:
        scene.frame_set(frame)
        north.append(scene.camera.matrix_world.translation.y)
    assert np.diff(north) == pytest.approx([1.5, 1.5], abs=1e-4)
    with pytest.raises(RuntimeError, match="animated already"):
        bpy.ops.island.fly_over()


@pytest.mark.parametrize("kind", ["CONTINENT", "OCEAN"])
@pytest.mark.parametrize("selected", ["all", "chunks", "one"])
def test_applying_a_transform_to_chunks_doubles_none(world, kind, selected):
    world.data.island.world.kind = kind
    world.location, world.scale, world.rotation_euler.z = (0.5, 1, 3), (2, 2, 3), 0.3
    fly_to(0)
    before = {each.name: in_the_scene(each) for each in world.children}
    one = bpy.data.objects["Chunk 1 0"]
    select_only(*{"all": [world, *world.children], "chunks": world.children, "one": [one]}[selected])
    bpy.ops.object.transform_apply()
    assert fly_to(0) == block(0)
    for name, points in before.items():
        np.testing.assert_allclose(in_the_scene(bpy.data.objects[name]), points, atol=1e-3)
    assert len(fly_to(80)) == 9
    assert not before.keys() & set(names())


@pytest.mark.parametrize("name", ["Chunk 0 0", "Sea 0 0"])
def test_a_deleted_tile_comes_back(world, name):
    world.data.island.world.kind = "OCEAN"
    bpy.data.objects.remove(bpy.data.objects[name])
    assert name in names()


def test_a_chunk_that_is_put_back_as_it_was_streams_again(world):
    tile = bpy.data.objects["Chunk 0 0"]
    tile.modifiers.new("Mine", "SMOOTH")
    assert "Chunk 0 0" in fly_to(9)
    tile.modifiers.clear()
    world.data.island.seed = 8
    assert fly_to(9) == block(9)


def test_what_blender_does_to_a_chunk_is_no_edit(world, tmp_path):
    select_only(tile := bpy.data.objects["Chunk 0 0"])
    assert tile.cycles.use_deform_motion  # reading it stores an empty group
    for mode in "EDIT", "OBJECT":
        bpy.ops.object.mode_set(mode=mode)
    reopen(tmp_path)
    assert fly_to(9) == block(9)


def test_an_appended_world_streams_with_its_own_copy_of_the_material(world, tmp_path):
    collection = bpy.data.collections.new("Place")
    for each in bpy.data.objects:
        collection.objects.link(each)
    collection.use_fake_user = True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.island_add(resolution=8)
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Collection"), filename="Place")
    assert fly_to(9) == block(9)


def test_a_world_from_a_newer_release_is_left_alone(world, tmp_path):
    before = positions(bpy.data.objects["Chunk 0 0"].data)
    world.data.island.format_version = 99
    world.data.island.seed = 8
    assert fly_to(9) == block(0)
    assert np.array_equal(positions(bpy.data.objects["Chunk 0 0"].data), before)
    with pytest.raises(RuntimeError, match="newer"):
        bpy.ops.island.freeze_region()
    with pytest.raises(RuntimeError, match="newer"):
        bpy.ops.island.export_region(filepath=str(tmp_path / "a.glb"))
    assert not list(tmp_path.iterdir())


def test_a_region_that_cannot_fit_in_memory_is_refused(world):
    world.data.island.resolution = 257
    before = names()
    with pytest.raises(RuntimeError, match=r"4,096 chunks needs about [\d.]+ GB"):
        bpy.ops.island.freeze_region(columns=64, rows=64)
    assert names() == before


@pytest.mark.parametrize("kind", ["CONTINENT", "OCEAN"])
@pytest.mark.parametrize("location", [False, True])
def test_applying_a_vertical_scale_to_a_world_and_its_chunks(world, kind, location):
    world.data.island.world.kind, world.scale.z = kind, 2
    select_only(world, *world.children)
    bpy.ops.object.transform_apply(location=location)
    assert fly_to(0) == block(0)
    assert world.scale[:] == pytest.approx((1, 1, 2))
    assert fly_to(9) == block(9)


def test_a_world_with_physics_and_a_remapped_material_goes_on_streaming(world):
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    bpy.data.materials["Island Ground"].user_remap(mine := bpy.data.materials.new("Mine"))
    for x in 9, 20:
        assert fly_to(x) == block(x)
    assert bpy.data.objects["Chunk 20 0"].active_material == mine


def test_a_linked_world_streams_once_it_is_made_local(world, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.link(directory=str(tmp_path / "a.blend" / "Object"), files=[{"name": "World"}, {"name": "Target"}])
    assert not any(name.startswith("Chunk") for name in names())
    bpy.ops.object.make_local(type="ALL")
    assert fly_to(9) == block(9)


def test_faceted_chunks_have_a_colour_for_each_face(world):
    world.data.island.faceted, world.data.island.world.distance = True, 3
    for name in "Chunk 0 0", "Chunk 3 0":
        mesh = bpy.data.objects[name].data
        assert np.ptp(read(mesh, "Color", "color", 4).reshape(len(mesh.polygons), -1, 4), axis=1).max() == 0

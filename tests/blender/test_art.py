import bpy
import numpy as np
import pytest
from mathutils import Matrix

from island_addon import Settings, generate

from .meshes import colors, names, positions, reopen, select_only, shows

MIDDLE = 16 * 32 + 16


@pytest.fixture
def riverless(island):
    """Rivers would cut channels that follow the sculpting."""
    island.data.island.water.rivers = island.data.island.water.lakes = 0


def land(island):
    bpy.context.view_layer.update()
    return positions(island.data)[:, 2] > 0


def make_editable(kind):
    bpy.ops.island.make_editable(kind=kind)
    return bpy.context.object


def test_the_coast_becomes_a_curve_that_steers_the_island(island):
    island.data.island.resolution = 128
    before = land(island)
    guide = make_editable("COAST")
    assert (land(island) & before).sum() > 0.9 * (land(island) | before).sum()
    guide.scale = 0.5, 0.5, 0.5
    assert land(island).sum() == pytest.approx(before.sum() / 4, rel=0.15)
    small = land(island)
    guide.data.splines[0].bezier_points[0].co.y -= 1
    assert not np.array_equal(land(island), small)
    bpy.data.objects.remove(guide)
    assert np.array_equal(land(island), before)


def test_guides_scale_with_the_size_and_are_copied_with_the_island(island):
    make_editable("RIDGE").location.x = 0.5
    before = land(island)
    island.data.island.size = 4000
    assert (land(island) == before).mean() > 0.99
    bpy.context.object.select_set(False)
    island.select_set(True)
    bpy.context.view_layer.objects.active = island
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    for each in island, copy:
        each.data.island.seed = 8
    assert np.array_equal(positions(copy.data), positions(island.data))
    assert names().count("Island Ridge.001") == 1


def test_an_empty_guide_does_nothing_and_a_lost_one_is_named(island, addon):
    bpy.ops.island.draw_guide(kind="COAST")
    island.data.island.seed = 8
    assert shows(island.data, seed=8)
    guide = make_editable("COAST")
    before = land(island)
    guide.location.x = 900
    assert np.array_equal(land(island), before)
    assert "encloses no land" in addon("blender.ui.main_panel").current_hold(island.data).reason
    guide.location.x = 0
    land(island)
    assert addon("blender.ui.main_panel").current_hold(island.data) is None


def lift(mesh, **changes):
    plain = generate(
        Settings(
            seed=7, resolution=32, water={"rivers": mesh.island.water.rivers, "lakes": mesh.island.water.lakes}
        ).updated(changes)
    )
    return positions(mesh)[:, 2] - plain.heights.ravel()


@pytest.mark.usefixtures("riverless")
def test_sculpting_and_paint_outlast_everything(island, tmp_path):
    mesh = island.data
    mesh.vertices[MIDDLE].co.z += 1
    mesh.attributes["Color"].data[MIDDLE].color = 1, 0, 0, 1
    mesh.island.seed = 8
    assert lift(mesh, seed=8)[MIDDLE] == pytest.approx(1) == np.abs(lift(mesh, seed=8)).sum()
    mesh.island.resolution = 63
    assert lift(mesh, seed=8, resolution=63)[32 * 63 + 32] == pytest.approx(1)
    mesh.vertices[0].co.z += 0.5
    reopen(tmp_path)
    mesh = bpy.context.object.data
    mesh.island.resolution, mesh.island.size = 32, 10
    assert lift(mesh, seed=8, size=10)[[0, MIDDLE]] == pytest.approx([1, 2])
    assert colors(mesh)[MIDDLE].tolist() == [1, 0, 0, 1]

    mesh.vertices[MIDDLE].co.z += 1
    bpy.ops.island.export_heightmap(filepath=str(tmp_path / "a.exr"), target="EXR", resolution=32)
    edited = positions(mesh)[:, 2]
    bpy.ops.island.clear_layer(layer="SCULPTING")
    assert not lift(mesh, seed=8, size=10).any()
    bpy.ops.island.clear_layer(layer="PAINTING")
    assert shows(mesh, seed=8, size=10, water={"rivers": 0, "lakes": 0})
    assert len(bpy.data.meshes) == len(bpy.data.objects)
    assert not [each for each in bpy.data.node_groups if "arrays" in each]
    bpy.ops.island.import_heightmap(filepath=str(tmp_path / "a.exr"))
    np.testing.assert_allclose(positions(bpy.context.object.data)[:, 2], edited, atol=1e-5)


@pytest.mark.usefixtures("riverless")
def test_edit_mode_and_undo(island):
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, 0.25))
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.ed.undo_push()
    island.data.island.seed = 8
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    mesh = bpy.data.objects["Island"].data
    mesh.island.seed = 9
    np.testing.assert_allclose(lift(mesh, seed=9), 0.25, atol=1e-5)


def test_weights_mask_erosion(island):
    before = positions(island.data)
    island.vertex_groups.new(name="Spared").add(range(512), 1, "REPLACE")
    island.data.island.erosion_mask = "Spared"
    assert not np.array_equal(positions(island.data), before)
    island.data.island.resolution = 63
    bpy.context.view_layer.update()
    masked = positions(island.data)
    island.data.island.erosion_mask = ""
    assert not np.array_equal(positions(island.data), masked)
    mask = np.zeros((63, 63))
    mask[:31] = 1
    assert np.array_equal(masked[:, 2], generate(Settings(seed=7, resolution=63), erosion_mask=mask).heights.ravel())


@pytest.fixture
def drawn(island):
    make_editable("COAST").scale = 0.6, 0.6, 0.6
    land(island)
    select_only(island)
    return island


def is_steered_like(island, before):
    land(island)
    island.data.island.seed, island.data.island.seed = 8, 7
    return np.array_equal(positions(island.data), before)


def test_a_renamed_island_is_copied_with_its_guides(drawn):
    drawn.name = "Home"
    bpy.ops.object.duplicate()
    assert is_steered_like(bpy.context.object, positions(drawn.data))


def test_guides_pass_to_the_linked_duplicate_that_is_left(drawn):
    before = positions(drawn.data)
    bpy.ops.object.duplicate(linked=True)
    survivor = bpy.context.object
    select_only(drawn)
    bpy.ops.object.delete()
    assert is_steered_like(survivor, before)


def test_appending_brings_the_guides(drawn, tmp_path):
    before = positions(drawn.data)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Object"), filename="Island")
    assert is_steered_like(bpy.data.objects["Island"], before)


@pytest.mark.usefixtures("riverless")
def test_appending_brings_the_layers_and_no_stray_object(island, tmp_path):
    island.data.vertices[MIDDLE].co.z += 1
    island.data.island.seed = 8
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Object"), filename="Island")
    mesh = bpy.data.objects["Island"].data
    mesh.island.seed = 9
    assert lift(mesh, seed=9)[MIDDLE] == pytest.approx(1)
    assert set(names()) <= {"Island", "Island Sea", "Island Water"}


@pytest.mark.parametrize(("kind", "which"), [("island", "SELECT_OBDATA"), ("drawn", "ALL")])
def test_a_linked_island_made_local_outlives_its_library(kind, which, request, tmp_path):
    mesh = request.getfixturevalue(kind).data
    mesh.vertices[MIDDLE].co.z += 1
    mesh.island.seed = 8
    before = positions(mesh)
    bpy.ops.wm.save_as_mainfile(filepath=str(library := tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.link(directory=str(library / "Object"), filename="Island")
    bpy.ops.object.make_local(type=which)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "own.blend"))
    library.unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "own.blend"))
    mesh = bpy.data.objects["Island", None].data
    mesh.island.seed = 9
    assert not np.array_equal(positions(mesh), before)
    mesh.island.seed = 8
    assert positions(mesh) == pytest.approx(before, abs=1e-5)


@pytest.mark.parametrize("remove", [lambda: bpy.ops.object.delete(), lambda: bpy.ops.object.parent_clear()])
def test_a_guide_that_is_deleted_or_unparented_stops_steering(drawn, remove):
    select_only(bpy.data.objects["Island Coast"])
    remove()
    land(drawn)
    assert shows(drawn.data)


def test_an_atoll_keeps_its_lagoon_when_its_coast_is_made_editable(island):
    island.data.island.resolution = 64
    bpy.ops.island.apply_preset(preset="ATOLL")
    before = positions(island.data)[:, 2] > -0.08
    make_editable("COAST")
    land(island)
    assert ((positions(island.data)[:, 2] > -0.08) & before).sum() > 0.85 * before.sum()


@pytest.mark.usefixtures("riverless")
def test_flattened_ground_stays_flat_on_a_finer_grid(island):
    for row in range(12, 20):
        for column in range(12, 20):
            island.data.vertices[32 * row + column].co.z = 0.25
    island.data.island.resolution = 311
    heights = positions(island.data)[:, 2].reshape(311, 311)
    np.testing.assert_allclose(heights[140:171, 140:171], 0.25, atol=1e-4)
    assert not lift(island.data, resolution=311).reshape(311, 311)[:80].any()


@pytest.mark.usefixtures("riverless")
def test_raised_ground_keeps_its_fine_detail(island):
    island.data.transform(Matrix.Translation((0, 0, 0.25)))
    island.data.island.resolution = 200
    np.testing.assert_allclose(lift(island.data, resolution=200), 0.25, atol=1e-5)


def test_discarding_moved_vertices_keeps_the_paint(island):
    island.data.attributes["Color"].data[MIDDLE].color = 1, 0, 0, 1
    island.data.vertices[MIDDLE].co.x += 2
    island.data.island.seed = 8
    bpy.ops.island.rebuild(discard_edits=True)
    assert colors(island.data)[MIDDLE].tolist() == [1, 0, 0, 1]
    assert not lift(island.data, seed=8).any()


def test_a_lost_mask_is_named(island, addon):
    island.vertex_groups.new(name="Spared").add(range(512), 1, "REPLACE")
    island.data.island.erosion_mask = "Spared"
    before = positions(island.data)
    island.vertex_groups[0].name = "Town"
    island.data.island.seed = 8
    assert np.array_equal(positions(island.data), before)
    assert "no vertex group 'Spared'" in addon("blender.ui.main_panel").current_hold(island.data).reason


def test_sculpting_on_an_import_keeps_its_metres(tmp_path):
    np.zeros(32 * 32, "<u2").tofile(tmp_path / "a.raw")
    bpy.ops.island.import_heightmap(filepath=str(tmp_path / "a.raw"))
    mesh = bpy.context.object.data
    mesh.vertices[MIDDLE].co.z = 1
    mesh.island.size = 500
    assert positions(mesh)[:, 2].max() == pytest.approx(1)


def test_a_renamed_island_lets_its_guide_go(drawn):
    drawn.name = "Home"
    bpy.data.objects["Island Coast"].parent = None
    land(drawn)
    assert shows(drawn.data)


def test_guides_outlive_the_scene_that_they_were_drawn_in(drawn):
    before, first = positions(drawn.data), bpy.context.scene
    bpy.context.window.scene = bpy.data.scenes.new("Other")
    bpy.context.scene.collection.objects.link(drawn)
    bpy.data.scenes.remove(first)
    assert is_steered_like(drawn, before)


def test_a_script_appends_the_guides_too(drawn, tmp_path):
    before = positions(drawn.data)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "a.blend")) as (_, wanted):
        wanted.objects = ["Island"]
    bpy.context.collection.objects.link(wanted.objects[0])
    assert is_steered_like(wanted.objects[0], before)
    assert "Island Coast" in bpy.context.scene.objects


def test_an_empty_group_masks_nothing_and_stays_empty(island):
    island.vertex_groups.new(name="Spared")
    island.data.island.erosion_mask = "Spared"
    np.testing.assert_allclose(lift(island.data), 0, atol=1e-6)
    island.data.island.resolution = 16
    assert not any(vertex.groups for vertex in island.data.vertices)


def test_a_pad_over_a_river_stays_as_it_was_flattened(island):
    island.data.island.resolution = 128
    points, terrain = positions(island.data), generate(Settings(seed=7))
    wettest = np.nan_to_num(terrain.water - terrain.heights).argmax()
    pad = np.hypot(*(points - points[wettest])[:, :2].T) < 0.2
    points[pad, 2] = points[pad, 2].mean()
    island.data.vertices.foreach_set("co", points.ravel())
    island.data.island.palette.snow = 1, 1, 1
    assert island.data.island.sculpting
    np.testing.assert_allclose(positions(island.data)[pad], points[pad], atol=1e-6)


def test_a_button_erodes_the_sculpting_and_undo_brings_it_back(island):
    with pytest.raises(RuntimeError, match="Nothing has been sculpted"):
        bpy.ops.island.erode_sculpting()
    island.data.island.resolution = 128
    points = positions(island.data)
    hill = 0.4 * np.maximum(1 - np.hypot(points[:, 0] + 1, points[:, 1]) / 0.6, 0)
    points[:, 2] += hill
    island.data.vertices.foreach_set("co", points.ravel())
    bpy.ops.ed.undo_push()
    bpy.ops.island.erode_sculpting()
    bpy.ops.ed.undo_push()
    worn = (points - positions(island.data))[hill > 0.1, 2]
    assert -0.02 < worn.min() < 0.03 < worn.max() < 0.3
    bpy.ops.ed.undo()
    np.testing.assert_allclose(positions(bpy.data.objects["Island"].data)[hill > 0], points[hill > 0], atol=1e-6)
    bpy.ops.ed.redo()
    bpy.ops.island.clear_layer(layer="SCULPTING")
    assert shows(bpy.data.objects["Island"].data, resolution=128)


def test_generated_ridges_keep_their_height_and_follow_it(island):
    make_editable("RIDGE")
    land(island)
    assert (peak := positions(island.data)[:, 2].max()) == pytest.approx(0.55, rel=0.2)
    island.data.island.height = 1.1
    assert positions(island.data)[:, 2].max() == pytest.approx(2 * peak, rel=0.05)

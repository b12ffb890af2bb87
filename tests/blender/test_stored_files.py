"""Files of each format version, which every later release must open whole. Never write them again.

`recorded.json` has a checksum of each stored mesh's positions and colours, as read without the add-on.
"""

import json
import zlib
from pathlib import Path

import bpy
import numpy as np
import pytest
import rasterio

from island_addon import load_settings

from .meshes import colors, names, positions, reopen, select_only

FIXTURES = Path(__file__).parent.parent / "fixtures"
RECORDED = json.loads((FIXTURES / "recorded.json").read_text())
UNPINNED = {"ridges.drawn_peak": 0}  # a settings file has no ridges to measure
OLDER = [
    ("format-1", "Island"),
    ("format-1", "hm"),
    ("format-1-site", "Island"),
    ("format-2", "Island"),
    ("format-3", "Island"),
    ("format-3", "survey"),
]


def stored_values():
    bpy.context.view_layer.update()
    return {
        each.name: zlib.crc32(positions(each.data).tobytes() + colors(each.data).tobytes())
        if each.type == "MESH" and each.data.vertices
        else None
        for each in bpy.data.objects
    }


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.blend")), ids=lambda path: path.stem)
def test_opening_changes_nothing(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    assert stored_values() == RECORDED[path.name]
    for each in bpy.data.objects:
        each.update_tag()
    assert stored_values() == RECORDED[path.name]


@pytest.mark.parametrize("name", ["format-2-world", "format-2-frozen-world"])
def test_an_older_world_waits_for_its_button_and_then_keeps_its_edited_chunks(name, addon, tmp_path):
    """Release 0.2.0 took every chunk of the second one for edited, when it was given a new seed in Blender 4.5."""
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"{name}.blend"))
    island, then = bpy.data.objects["World"].data.island, RECORDED[f"{name}.blend"]
    select_only(bpy.data.objects["World"])
    island.seed, island.world.distance = 11, 2
    assert stored_values() == then
    for operator, options in (
        (bpy.ops.island.freeze_region, {}),
        (bpy.ops.island.export_region, {"filepath": str(tmp_path / "a.glb")}),
    ):
        with pytest.raises(RuntimeError, match="Press Regenerate"):
            operator(**options)
    island.world.distance = 1
    bpy.ops.island.regenerate()
    if "frozen" in name:
        assert all(stored_values()[each] == then[each] for each in then if each.startswith("Chunk"))
        bpy.ops.island.regenerate(replace_unproven=True)
    now = stored_values()
    settings = addon("blender.storage.stored").read_settings(island)
    chunks = [each for each in names() if each.startswith("Chunk")]
    assert len(chunks) == 9
    for chunk in chunks:
        if chunk == "Chunk -1 1" or (chunk == "Chunk 1 1" and "frozen" not in name):
            assert now[chunk] == then[chunk]
        else:
            heights = addon("core.world.chunks").generate_chunk(settings, *map(int, chunk.split()[1:])).heights
            assert np.array_equal(positions(bpy.data.objects[chunk].data)[:, 2], heights.ravel())


def test_a_stored_sea_goes_on_following_its_island():
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-2.blend"))
    island = bpy.data.objects["Island"].data.island
    island.seed = 8
    assert stored_values()["Island Sea"] != RECORDED["format-2.blend"]["Island Sea"]
    island.sea.enabled = False
    assert "Island Sea" not in names()


def test_format_1(addon):
    settings = load_settings(FIXTURES / "format-1.json")
    assert (settings.seed, settings.erosion.fjords, settings.detail.method) == (7, 0.9, "OCTAVES")
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-1.blend"))
    mesh, panels = bpy.data.objects["Island"].data, addon("blender.ui.main_panel")
    before = positions(mesh).tolist()
    assert addon("blender.storage.stored").read_settings(mesh.island).updated(UNPINNED).as_dict() == settings.as_dict()
    assert panels.current_hold(mesh) is None

    mesh.island.seed = 8
    assert positions(mesh).tolist() != before
    assert positions(mesh)[136, 2] > 0.8
    assert colors(mesh)[136].tolist() == [1, 0, 0, 1]
    imported = bpy.data.objects["hm"].data
    imported.island.heightmap.high = 65535
    assert positions(imported)[:, 2].max() == pytest.approx(127 * 256 + 126)


@pytest.mark.parametrize(("name", "blend"), [("format-1-site", 0), ("format-2", 0.25)])
def test_sites_and_sculpting_keep_their_form(name, blend, addon):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"{name}.blend"))
    mesh = bpy.data.objects["Island"].data
    before, saved = positions(mesh), load_settings(FIXTURES / "format-2.json").updated({"sites.blend": blend})
    assert addon("blender.ui.main_panel").current_hold(mesh) is None
    assert addon("blender.storage.stored").read_settings(mesh.island).as_dict() == saved.as_dict()
    mesh.island.seed = 8
    assert positions(mesh).tolist() != before.tolist()
    mesh.island.seed = 7
    assert positions(mesh) == pytest.approx(before, abs=2e-3)


def test_format_3(addon, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-3.blend"))
    island, survey, world = (bpy.data.objects[name] for name in ("Island", "survey", "World"))
    assert (
        addon("blender.storage.stored").read_settings(island.data.island).updated(UNPINNED).as_dict()
        == load_settings(FIXTURES / "format-3.json").as_dict()
    )
    select_only(island)
    bpy.ops.island.apply_preset(preset="MESA")
    assert [each.index for each in island.data.vertices if each.groups] == list(range(0, 48**2, 49))
    island.data.island.mode = "PLAIN"
    assert bpy.data.objects["Tide"].hide_render
    select_only(world)
    bpy.ops.island.regenerate()
    now, then = stored_values(), RECORDED["format-3.blend"]
    assert [name for name in now if name.startswith("Chunk") and now[name] == then[name]] == ["Chunk 0 0"]
    select_only(survey)
    bpy.ops.island.export_heightmap(filepath=str(tmp_path / "a.tif"), target="GEOTIFF")
    with rasterio.open(tmp_path / "a.tif") as file:
        assert (file.crs.to_epsg(), file.res, file.read(1)[0, :2].tolist()) == (
            32632,
            (30, 60),
            pytest.approx([400, 401]),
        )


@pytest.mark.parametrize(("file", "name"), OLDER)
def test_older_land_stays_through_colours_water_resolutions_and_exports(file, name, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"{file}.blend"))
    select_only(bpy.data.objects[name])
    mesh = bpy.data.objects[name].data
    before, painted, resolution = positions(mesh), colors(mesh), mesh.island.resolution
    mesh.island.palette.grass = mesh.island.palette.high_rock = mesh.island.palette.scrub = 1, 0, 1
    mesh.island.water.rivers, mesh.island.water.lakes, mesh.island.biomes.moisture = 1, 9, 0.3
    assert np.array_equal(positions(mesh), before)
    assert not np.array_equal(colors(mesh), painted)
    mesh.island.resolution = 3 * resolution - 2
    assert positions(mesh)[:, 2].max() == pytest.approx(before[:, 2].max(), rel=0.02)
    reopen(tmp_path)
    mesh = bpy.data.objects[name].data
    mesh.island.size *= 3
    mesh.island.size /= 3
    mesh.island.resolution = resolution
    np.testing.assert_allclose(positions(mesh), before, atol=1e-5 * np.abs(before).max())
    assert mesh.island.generator == 1
    bpy.ops.island.export_heightmap(filepath=str(tmp_path / "a.png"), target="PNG", resolution=resolution, splat=True)
    assert json.loads((tmp_path / "a.png.json").read_text())["highest_m"] == pytest.approx(before[:, 2].max(), rel=1e-4)


@pytest.mark.parametrize("change", ["seed", "erosion", "guide", "button"])
def test_only_a_change_of_the_land_makes_new_land_and_undo_brings_the_old_back(change):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-2.blend"))
    select_only(island := bpy.data.objects["Island"])
    before = stored_values()
    bpy.ops.ed.undo_push()
    if change == "button":
        bpy.ops.island.regenerate()
    elif change == "guide":
        next(each for each in island.children if each.type == "CURVE").location.x += 0.1
    else:
        island.data.island.seed += change == "seed"
        island.data.island.erosion.valleys += 0.1 * (change == "erosion")
    assert stored_values()["Island"] != before["Island"]
    assert island.data.island.generator == 2
    assert island.data.materials[0]["island_version"] == 2
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert stored_values() == before
    assert bpy.data.objects["Island"].data.island.generator == 1


def test_older_land_can_be_appended_sculpted_and_cleared():
    with bpy.data.libraries.load(str(FIXTURES / "format-2.blend")) as (_, loaded):
        loaded.objects = ["Island"]
    bpy.context.collection.objects.link(island := loaded.objects[0])
    assert stored_values()["Island"] == RECORDED["format-2.blend"]["Island"]
    select_only(island)
    island.data.vertices[7].co.z += 0.25
    sculpted = positions(island.data)
    island.data.island.palette.snow = 1, 1, 1
    assert np.array_equal(positions(island.data), sculpted)
    bpy.ops.island.clear_layer(layer="SCULPTING")
    assert 1 < (np.abs(positions(island.data) - sculpted) > 1e-5).sum() < 30
    assert island.data.island.generator == 1


def test_a_settings_file_names_its_generator(addon, tmp_path):
    presets = addon("core.params.presets")
    presets.save_settings(presets.load_settings(FIXTURES / "format-2.json"), tmp_path / "a.json")
    assert [presets.read_preset(each).generator for each in (FIXTURES / "format-2.json", tmp_path / "a.json")] == [1, 2]


def test_an_older_import_still_gives_all_its_data():
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-3.blend"))
    mesh = bpy.data.objects["survey"].data
    mesh.island.resolution = 100
    kept = positions(mesh)
    select_only(bpy.data.objects["survey"])
    bpy.ops.island.regenerate()
    np.testing.assert_allclose(positions(mesh), kept, atol=1e-4)


def test_format_4(addon):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-4.blend"))
    old, new = bpy.data.objects["Island"].data, bpy.data.objects["New"].data
    saved = load_settings(FIXTURES / "format-4.json")
    assert addon("blender.storage.stored").read_settings(new.island).as_dict() == saved.as_dict()
    for mesh, generator in (old, 1), (new, 2):
        before = positions(mesh)
        mesh.island.palette.snow = 1, 1, 1
        np.testing.assert_allclose(positions(mesh), before, atol=1e-4)
        assert mesh.island.generator == generator
    assert new.island.uplift


def test_format_5(addon):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-5.blend"))
    select_only(island := bpy.data.objects["Island"])
    stored, before = island.data.island, positions(island.data)
    settings = addon("blender.storage.stored").read_settings(stored)
    assert settings.as_dict() == load_settings(FIXTURES / "format-5.json").as_dict()
    assert (settings.real_size, settings.sea.level, settings.sky.time) == (6000, 12, 17.25)
    stored.palette.snow, stored.sky.time = (1, 1, 1), 12
    np.testing.assert_allclose(positions(island.data), before, atol=1e-2)
    assert bpy.data.objects["Island Sun"].rotation_euler.x == pytest.approx(np.radians(28), abs=1e-3)
    assert "Own Rock" in island.data.materials[0].node_tree.nodes
    bpy.ops.island.next_shot()
    assert bpy.context.scene.camera["island_shot"] == 3

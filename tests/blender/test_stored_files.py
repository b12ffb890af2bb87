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

from .meshes import colors, names, positions, select_only

FIXTURES = Path(__file__).parent.parent / "fixtures"
RECORDED = json.loads((FIXTURES / "recorded.json").read_text())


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
def test_a_world_from_blender_4_2_follows_new_seeds_but_for_its_edited_chunks(name, addon):
    """Release 0.2.0 froze the second one, when it was given a new seed in Blender 4.5."""
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"{name}.blend"))
    island = bpy.data.objects["World"].data.island
    island.seed = 11
    now, then = stored_values(), RECORDED[f"{name}.blend"]
    settings = addon("blender.storage.stored").read_settings(island)
    chunks = [each for each in names() if each.startswith("Chunk")]
    assert len(chunks) == 9
    for chunk in chunks:
        if chunk in {"Chunk 1 1", "Chunk -1 1"}:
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
    assert addon("blender.storage.stored").read_settings(mesh.island).as_dict() == settings.as_dict()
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
        addon("blender.storage.stored").read_settings(island.data.island).as_dict()
        == load_settings(FIXTURES / "format-3.json").as_dict()
    )
    select_only(island)
    bpy.ops.island.apply_preset(preset="MESA")
    assert [each.index for each in island.data.vertices if each.groups] == list(range(0, 48**2, 49))
    island.data.island.mode = "PLAIN"
    assert bpy.data.objects["Tide"].hide_render
    world.data.island.seed = 8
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

"""Files of each format version, which every later release must open whole. Never write them again."""

from pathlib import Path

import bpy
import pytest

from island_addon import load_settings

from .meshes import colors, names, positions

FIXTURES = Path(__file__).parent.parent / "fixtures"


def test_format_1(addon):
    settings = load_settings(FIXTURES / "format-1.json")
    assert (settings.seed, settings.erosion.fjords, settings.detail.method) == (7, 0.9, "OCTAVES")
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "format-1.blend"))
    mesh, panels = bpy.data.objects["Island"].data, addon("blender.ui.main_panel")
    before = positions(mesh).tolist(), bpy.data.objects["Chunk 0 0"].session_uid
    assert {"Island Ridge", "Island Sea", "World", "hm"} <= set(names())
    assert (positions(mesh).tolist(), bpy.data.objects["Chunk 0 0"].session_uid) == before
    assert addon("blender.storage.stored").read_settings(mesh.island).as_dict() == settings.as_dict()
    assert panels.current_hold(mesh) is None

    mesh.island.seed = 8
    assert positions(mesh).tolist() != before[0]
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

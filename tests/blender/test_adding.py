import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from island_addon import Settings, generate, preset
from island_addon.core.params.presets import built_in
from island_addon.core.params.schema import walk

from .meshes import colors, names, positions, read, shows


def test_blender_validates_the_zip(archive):
    tool = Path(sys.modules["bl_pkg"].__file__).parent / "cli" / "blender_ext.py"
    assert "Success" in subprocess.check_output([sys.executable, tool, "validate", archive], text=True)


def test_a_new_island():
    bpy.context.scene.cursor.location = 1, 2, 3
    bpy.ops.mesh.island_add(seed=7)
    island = bpy.context.object
    mesh = island.data
    assert island.select_get()
    assert island.location[:] == (1, 2, 3)
    assert shows(mesh, resolution=128)
    np.testing.assert_allclose(positions(mesh)[[0, 127, -1], :2], [[-2.5, -2.5], [2.5, -2.5], [2.5, 2.5]])
    assert not mesh.validate()
    assert all(face.use_smooth and face.normal.z > 0 for face in mesh.polygons)
    assert mesh.color_attributes.keys() == [mesh.color_attributes.active_color_name] == ["Color"]
    corners = positions(mesh)[[loop.vertex_index for loop in mesh.loops], :2]
    np.testing.assert_allclose(read(mesh, "UVMap", "vector", 2), corners / 5 + 0.5, atol=1e-6)
    assert names() == ["Island", "Island Sea", "Island Water"]


def test_every_parameter_is_stored(island):
    for path, _ in walk(Settings):
        group, _, name = path.rpartition(".")
        assert (getattr(island.data.island, group) if group else island.data.island).is_property_set(name)
    assert island.data.island.format_version == 5


def test_it_fits_the_startup_camera():
    bpy.ops.wm.read_homefile()
    bpy.ops.mesh.island_add()
    scene = bpy.context.scene
    seen = np.array(
        [world_to_camera_view(scene, scene.camera, Vector(each)) for each in positions(bpy.context.object.data)]
    )
    assert 0 < seen[:, :2].min() < seen[:, :2].max() < 1


@pytest.mark.parametrize(("options", "message"), [({"resolution": 5}, "8 to 4097"), ({"preset": "MOON"}, "one of")])
def test_bad_arguments_add_nothing(options, message):
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.mesh.island_add(**options)
    assert names() == []


@pytest.mark.parametrize("name", built_in())
def test_presets_give_what_scripts_get(name, island):
    bpy.ops.island.apply_preset(preset=name)
    terrain = generate(preset(name, seed=7, resolution=island.data.island.resolution))
    shown = read(island.data, ".island_key")[:, 0].astype(int).repeat(3) if name == "LOW_POLY" else ...
    assert np.array_equal(colors(island.data), terrain.colors.reshape(-1, 4)[shown])
    assert not island.data.validate()
    assert (
        (len(island.data.polygons[0].vertices) == 3) == (not island.data.polygons[0].use_smooth) == (name == "LOW_POLY")
    )


def test_a_preset_is_one_rebuild(island, addon, monkeypatch):
    pipeline, builds = addon("core.pipeline"), []
    build = pipeline.build
    monkeypatch.setattr(pipeline, "build", lambda *given, **named: builds.append(given) or build(*given, **named))
    bpy.ops.island.apply_preset(preset="MESA")
    assert len(builds) == 1


def test_own_presets(island, tmp_path):
    island.data.island.coast.warp = 0.1
    bpy.ops.island.save_preset(filepath=str(path := tmp_path / "mine.json"))
    bpy.ops.island.new_seed()
    assert island.data.island.seed != 7
    bpy.ops.island.load_preset(filepath=str(path))
    assert shows(island.data, coast={"warp": 0.1})
    path.write_text('{"format_version": 1, "settings": {"seed": 1, "coast": {"warp": 9}}}')
    with pytest.raises(RuntimeError, match=r"coast\.warp"):
        bpy.ops.island.load_preset(filepath=str(path))
    assert island.data.island.seed == 7

import struct

import bpy
import numpy as np
import pytest
from PIL import Image

from island_addon import Settings, generate

from .meshes import names, positions, reopen

METRES = np.add.outer(np.arange(12) * 30, np.arange(20) * 7).astype(np.float32) - 40  # south row first


def imported(path, **options):
    bpy.ops.island.import_heightmap(filepath=str(path), **options)
    return heights(bpy.context.object.data)


def heights(mesh):
    points = positions(mesh)
    return points[:, 2].reshape(len(np.unique(points[:, 1])), -1)


def save(path, values):
    Image.fromarray(np.ascontiguousarray(values[::-1])).save(path)
    return path


def save_signed_tiff(path, values):
    Image.fromarray(np.ascontiguousarray(values[::-1], np.int16).view(np.uint16)).save(path, tiffinfo={339: 2})
    return path


@pytest.mark.parametrize(
    ("target", "name", "resolution"),
    [
        ("UNREAL", "a.png", 127),
        ("UNREAL", "a.r16", 127),
        ("UNITY", "a.raw", 65),
        ("GODOT", "a.exr", 256),
        ("EXR", "é.exr", 50),
    ],
)
def test_exports_come_back(island, target, name, resolution, tmp_path):
    island.data.island.size = 4000
    bpy.ops.island.export_heightmap(filepath=str(tmp_path / name), target=target, resolution=resolution)
    expected = generate(Settings(seed=7, size=4000, resolution=resolution)).heights
    assert np.abs(imported(tmp_path / name) - expected).max() < np.ptp(expected) / 65535
    assert np.ptp(positions(bpy.context.object.data)[:, 0]) == pytest.approx(4000)
    assert not bpy.data.images


@pytest.mark.parametrize("number", [np.uint8, np.uint16])
@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_whole_numbers_span_the_height_range(number, suffix, tmp_path):
    values = np.random.default_rng(0).integers(0, np.iinfo(number).max, (12, 20), number)
    imported(save(tmp_path / f"a{suffix}", values))
    mesh = bpy.context.object.data
    mesh.island.heightmap.high, mesh.island.heightmap.sea_level = 100, 10
    np.testing.assert_allclose(heights(mesh), values / np.iinfo(number).max * 100 - 10, atol=1e-4)
    assert np.ptp(positions(mesh), axis=0)[:2] == pytest.approx([5, 5 * 11 / 19])


@pytest.mark.parametrize(
    ("write", "void"), [(save, np.nan), (save, -9999), (save, -3.4e38), (save_signed_tiff, -32768)]
)
def test_metres_arrive_as_they_are_with_voids_filled(write, void, tmp_path):
    values = METRES.copy()
    values[5, 5] = void
    result = imported(write(tmp_path / "a.tif", values))
    assert result[5, 5] == pytest.approx(METRES[5, 5], abs=30)
    result[5, 5] = METRES[5, 5]
    np.testing.assert_allclose(result, METRES, atol=1e-3)


def test_terrain_rgb_must_be_asked_for(tmp_path):
    code = ((METRES + 10_000) * 10).astype(int)
    path = save(tmp_path / "a.png", np.stack([code >> 16, code >> 8 & 255, code & 255], -1).astype(np.uint8))
    with pytest.raises(RuntimeError, match="ambiguous"):
        imported(path)
    np.testing.assert_allclose(imported(path, terrain_rgb=True), METRES, atol=1e-3)


def test_imported_land_lives_in_the_file_and_can_be_eroded_and_exported(tmp_path):
    imported(path := save(tmp_path / "a.tif", METRES))
    path.unlink()
    reopen(tmp_path)
    island = bpy.context.object.data.island
    island.resolution, island.erosion.enabled = 191, True
    assert heights(bpy.context.object.data).shape == (111, 191)
    island.erosion.enabled = False
    bpy.ops.island.apply_preset(preset="CLASSIC")
    bpy.ops.island.export_gltf(filepath=str(tmp_path / "b.glb"), resolution=33, sea=True)
    bpy.ops.island.export_heightmap(filepath=str(tmp_path / "b.raw"), target="UNITY", resolution=129, splat=True)
    result = imported(tmp_path / "b.raw")
    assert result.shape == (75, 129)
    assert result[0, [0, -1]] == pytest.approx(METRES[0, [0, -1]], abs=0.01)


def test_raw_files_that_are_not_square(tmp_path):
    (path := tmp_path / "a.r16").write_bytes((METRES + 40)[::-1].astype(">u2").tobytes())
    with pytest.raises(RuntimeError, match="not square"):
        imported(path)
    np.testing.assert_allclose(imported(path, raw_width=20, big_endian=True) / 0.55 * 65535, METRES + 40, atol=0.01)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.exr", "a.raw"])
def test_a_truncated_file_adds_nothing(island, name, tmp_path):
    if name == "a.tif":
        save(tmp_path / name, np.tile(METRES, (9, 9)))
    else:
        bpy.ops.island.export_heightmap(
            filepath=str(tmp_path / name), target={"a.raw": "UNITY"}.get(name, name[2:].upper()), resolution=129
        )
    whole = (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(whole[: len(whole) * 2 // 3])
    with pytest.raises(RuntimeError, match="truncated"):
        imported(tmp_path / name)
    assert names() == ["Island", "Island Sea"]


def test_an_oversized_picture_is_refused_unread(tmp_path):
    (path := tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII", 13, b"IHDR", 30_000, 30_000))
    with pytest.raises(RuntimeError, match="2 to 8193 samples"):
        imported(path)


def test_erosion_and_presets_keep_an_imports_own_heights(tmp_path):
    before = imported(save(tmp_path / "a.png", np.uint16((METRES + 40) * 20)))
    bpy.ops.island.save_preset(filepath=str(tmp_path / "look.json"))
    bpy.context.object.data.island.erosion.enabled = True
    assert heights(bpy.context.object.data).max() == pytest.approx(before.max(), rel=1e-4)
    imported(save(tmp_path / "b.tif", METRES))
    bpy.ops.island.load_preset(filepath=str(tmp_path / "look.json"))
    np.testing.assert_allclose(heights(bpy.context.object.data), METRES, atol=1e-3)
    bpy.context.object.data.island.heightmap.sea_level = 9000
    assert bpy.ops.island.set_up_scene() == {"FINISHED"}


def test_a_compressed_exr_from_blender_itself(tmp_path):
    image = bpy.data.images.new("Heights", 20, 12, float_buffer=True, is_data=True)
    image.pixels.foreach_set(np.dstack([METRES] * 3 + [np.ones_like(METRES)]).ravel())
    image.file_format, image.filepath_raw = "OPEN_EXR", str(tmp_path / "a.exr")
    image.save()
    np.testing.assert_allclose(imported(tmp_path / "a.exr"), METRES, atol=1e-3)
    whole = (tmp_path / "a.exr").read_bytes()
    for length in 6, 40, 400, len(whole) - 1:
        (tmp_path / "b.exr").write_bytes(whole[:length])
        with pytest.raises(RuntimeError, match="truncated"):
            imported(tmp_path / "b.exr")

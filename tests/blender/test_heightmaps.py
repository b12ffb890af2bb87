import json
import struct
import sys
import zlib

import bpy
import numpy as np
import pytest
from PIL import Image, ImageOps

from island_addon import Settings, generate

from ..files import Glb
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
    assert names() == ["Island", "Island Sea", "Island Water"]


def test_an_oversized_picture_is_refused_unread(tmp_path):
    (path := tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII", 13, b"IHDR", 30_000, 30_000))
    with pytest.raises(RuntimeError, match="2 to 8193 samples"):
        imported(path)


def test_erosion_and_presets_keep_an_imports_own_heights(tmp_path):
    before = imported(save(tmp_path / "a.png", np.uint16((METRES + 40) * 20)))
    bpy.ops.island.save_preset(filepath=str(tmp_path / "look.json"))
    bpy.context.object.data.island.erosion.enabled = True
    assert heights(bpy.context.object.data).max() == pytest.approx(before.max(), rel=0.01)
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


def test_an_eight_bit_slope_has_no_terraces_and_its_pictures_agree(tmp_path):
    slope = np.add.outer(np.linspace(0, 9, 90), np.linspace(30, 50, 120))
    levels = np.rint(slope).astype(np.uint8)
    for suffix in ".png", ".bmp", ".tga", ".tif":
        result = imported(save(tmp_path / f"a{suffix}", levels)) / 0.55 * 255
        assert np.abs(result - levels).max() <= 0.5
        assert np.diff(result).min() > 0
        assert np.abs(result - slope)[9:-9, 9:-9].max() < 0.1
    tinted = np.dstack([levels, levels, levels + (levels % 7 == 0)])
    assert np.abs(imported(save(tmp_path / "a.jpg", tinted)) / 0.55 * 255 - slope).max() < 2


def test_terrarium_tiles_are_told_from_terrain_rgb_and_from_photographs(tmp_path):
    code = ((METRES + 32768) * 256).astype(int)
    path = save(tmp_path / "a.png", np.stack([code >> 16, code >> 8 & 255, code & 255], -1).astype(np.uint8))
    with pytest.raises(RuntimeError, match="Terrarium tile, turn Terrain-RGB on"):
        imported(path)
    np.testing.assert_allclose(imported(path, terrain_rgb=True), METRES, atol=1e-3)
    save(path, np.random.default_rng(0).integers(0, 256, (9, 9, 3), np.uint8))
    for options, message in ({}, "Use a grey picture"), ({"terrain_rgb": True}, "no earthly heights"):
        with pytest.raises(RuntimeError, match=message):
            imported(path, **options)


def save_exr(path, channels, zipped=False):
    """One row to a block."""
    rows, columns = METRES.shape
    listing = b"".join(name.encode() + struct.pack("<xi4x2i", 2, 1, 1) for name in sorted(channels)) + b"\0"
    window = struct.pack("<4i", 0, 0, columns - 1, rows - 1)
    attributes = [
        (b"channels", b"chlist", listing),
        (b"compression", b"compression", bytes([2 * zipped])),
        (b"dataWindow", b"box2i", window),
        (b"displayWindow", b"box2i", window),
        (b"lineOrder", b"lineOrder", b"\0"),
        (b"pixelAspectRatio", b"float", struct.pack("<f", 1)),
        (b"screenWindowCenter", b"v2f", bytes(8)),
        (b"screenWindowWidth", b"float", struct.pack("<f", 1)),
    ]
    head = b"v/1\x01\x02\0\0\0"
    head += b"".join(b"%s\0%s\0%s%s" % (*each[:2], struct.pack("<i", len(each[2])), each[2]) for each in attributes)
    blocks = []
    for row in range(rows):
        body = b"".join(channels[name][::-1][row].astype("<f4").tobytes() for name in sorted(channels))
        if zipped:
            steps = np.diff(np.frombuffer(body[::2] + body[1::2], np.uint8), prepend=128) + 128
            body = zlib.compress(steps.astype(np.uint8))
        blocks.append(struct.pack("<2i", row, len(body)) + body)
    offsets = len(head) + 1 + 8 * rows + np.cumsum([0, *map(len, blocks[:-1])])
    path.write_bytes(head + b"\0" + offsets.astype("<u8").tobytes() + b"".join(blocks))
    return path


@pytest.mark.parametrize("names", ["Y", "R", "G", "Z", "height", "Layer.Depth.Z", "A height", "A B G R", "c.B c.G c.R"])
def test_an_exr_of_any_one_channel(names, tmp_path):
    channels = {name: METRES * (name != "A") for name in names.split()}
    np.testing.assert_allclose(imported(save_exr(tmp_path / "a.exr", channels, True)), METRES, atol=1e-3)


def test_fractions_get_a_relief_that_suits_the_size(tmp_path):
    assert np.ptp(imported(save_exr(tmp_path / "a.exr", {"Y": (METRES + 40) / 463}), size=5000)) == pytest.approx(550)


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.bmp", "a.tga", "rle.tga", "a.exr"])
@pytest.mark.parametrize("fault", ["cut", "garbled"])
def test_a_decoders_failure_is_never_land(name, fault, tmp_path):
    path = tmp_path / name
    if name == "a.exr":
        save_exr(path, {"Y": METRES}, True)
    else:
        picture = Image.fromarray(np.uint8(np.tile(METRES, (9, 9)) // 3))
        picture.save(path, **({"compression": "tga_rle"} if name == "rle.tga" else {}))
    data, checked = path.read_bytes(), fault == "garbled" and path.suffix in {".png", ".exr"}
    path.write_bytes(data[:-25] + bytes(9) + data[-16:] if checked else data[: len(data) * 3 // 4])
    with pytest.raises(RuntimeError, match="damaged"):
        imported(path)
    assert names() == []


def test_a_survey_keeps_its_size_in_any_unit_scale_and_gets_its_coordinates_back(tmp_path):
    rasterio = pytest.importorskip("rasterio")
    bpy.context.scene.unit_settings.scale_length = 0.01
    for name, west in ("a.tif", 0), ("b.tif", 10):
        place = {"crs": "EPSG:32632", "transform": rasterio.Affine(900, 0, 5e5 + 900 * west, 0, -900, 5e6)}
        with rasterio.open(tmp_path / name, "w", width=10, height=12, count=1, dtype="float32", **place) as file:
            file.write(METRES[::-1, west : west + 10], 1)
    bpy.ops.island.import_heightmap(directory=str(tmp_path), files=[{"name": "b.tif"}, {"name": "a.tif"}])
    reopen(tmp_path)
    bpy.context.view_layer.update()
    assert bpy.context.object.dimensions[:] == pytest.approx([1_710_000, 990_000, 46_300])
    bpy.context.object.data.island.heightmap.sea_level = 500
    bpy.ops.island.export_heightmap(filepath=str(tmp_path / "out.tif"), target="GEOTIFF")
    with rasterio.open(tmp_path / "out.tif") as file:
        assert (file.crs.to_epsg(), file.bounds) == (32632, (5e5, 5e6 - 10_800, 518_000, 5e6))
        np.testing.assert_allclose(file.read(1)[::-1], METRES, atol=1e-3)


def test_exports_are_in_the_metres_that_the_sidebar_shows(island, tmp_path):
    bpy.context.scene.unit_settings.scale_length, island.data.island.size = 0.01, 400_000
    bpy.ops.island.export_heightmap(filepath=str(tmp_path / "a.raw"), target="UNITY", resolution=33)
    numbers = json.loads((tmp_path / "a.raw.json").read_text())
    assert (numbers["unity"]["terrain_width"], numbers["highest_m"]) == pytest.approx((4000, 440))
    bpy.ops.island.export_gltf(filepath=str(tmp_path / "a.glb"), resolution=33, triangles=0, max_error=1000)
    glb = Glb(tmp_path / "a.glb")
    assert np.ptp(glb.values("Island", "POSITION")[:, 0]) == pytest.approx(4000)
    assert 5 < glb.nodes["Island"]["extras"]["max_error_m"] <= 10


def test_an_export_names_what_it_leaves_out(island, tmp_path, capfd):
    island.modifiers.new("Rough", "DISPLACE")
    island.rotation_euler.z = 1
    for _ in range(2):
        island.shape_key_add()
    bpy.ops.island.export_heightmap(filepath=str(tmp_path / "a.png"), resolution=127)
    sys.stdout.flush()
    assert "Left out: the modifier 'Rough', the shape keys, the object's rotation" in capfd.readouterr().out


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "PA", "RGB", "RGBA", "CMYK"])
def test_a_tiff_in_any_mode_reads_as_it_shows(mode, tmp_path):
    picture = Image.fromarray(np.uint8((METRES + 40) / 2)).convert("RGB").convert(mode)
    picture.save(tmp_path / "a.tif")
    shown = np.asarray(picture.convert("RGB"))[::-1, :, 1]
    np.testing.assert_allclose(imported(tmp_path / "a.tif") / 0.55 * 255, shown, atol=0.5)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("name", ["a.jpg", "a.tif"])
def test_a_picture_comes_in_the_way_up_that_it_shows(name, orientation, tmp_path):
    picture = Image.fromarray(np.uint8((METRES + 40) / 2))
    picture.getexif()[274] = orientation
    picture.save(tmp_path / name, exif=picture.getexif())
    shown = np.asarray(ImageOps.exif_transpose(picture))[::-1]
    np.testing.assert_allclose(imported(tmp_path / name) / 0.55 * 255, shown, atol=4)

"""Elevation files as GDAL writes them, against what GDAL reads from them."""

import numpy as np
import pytest
import rasterio
import rasterio.shutil
import rasterio.warp
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from rasterio import Affine

from island_addon import generate, random_field
from island_addon.cli import main
from island_addon.core.formats.heightmap_import import read_heightmap
from island_addon.core.formats.options import HeightmapImport
from island_addon.core.formats.reading.mending import without_terraces

METRES = np.rint(900 + 150 * random_field(resolution=75, seed=3)[:53] + np.arange(75) * 4)  # north row first
UTM = Affine(30, 0, 500_000, 0, -30, 5_000_000)
VOID = np.s_[20:24, 30:37]


def write(path, values=METRES, crs="EPSG:32632", transform=UTM, dtype="float32", then=None, **options):
    bands = np.reshape(values, (-1, *np.shape(values)[-2:]))
    shape = dict(zip(("count", "height", "width"), bands.shape, strict=True))
    with rasterio.open(path, "w", crs=crs, transform=transform, dtype=dtype, **shape, **options) as file:
        file.write(bands.astype(dtype))
        if then:
            then(file)
    return path


def read(*paths, **options):
    """Heights with the north row first, the width and depth, and the report."""
    settings, values, _, _, report = read_heightmap(paths, HeightmapImport(**options), None)
    span = settings.heightmap
    width = settings.size / max(span.aspect, 1)
    return span.low + (span.high - span.low) * values[::-1].astype(float), (width, width * span.aspect), report


def assert_is_the_place(path, expected=METRES, **options):
    heights, lengths, _ = read(*np.ravel([path]), **options)
    np.testing.assert_allclose(heights, expected, atol=1e-3)
    assert lengths == pytest.approx((30 * (expected.shape[1] - 1), 30 * (len(expected) - 1)))


@given(
    st.sampled_from(["int16", "uint16", "int32", "uint32", "int64", "float32", "float64"]),
    st.sampled_from(["NONE", "LZW", "DEFLATE", "PACKBITS", "LZMA", "ZSTD"]),
    st.fixed_dictionaries(
        {"endianness": st.sampled_from(["LITTLE", "BIG"]), "interleave": st.sampled_from(["PIXEL", "BAND"])},
        optional={"bigtiff": st.just("YES"), "tiled": st.just(True)},
    ),
    st.integers(1, 3),
    st.integers(1, 2),
    st.integers(1, 4),
)
def test_every_layout_of_a_geotiff(tmp_path_factory, dtype, compress, layout, predictor, bands, reduce):
    if compress == "ZSTD":
        pytest.importorskip("zstandard")
    if compress in {"LZW", "DEFLATE", "ZSTD"}:
        layout["predictor"] = predictor if "float" in dtype else min(predictor, 2)
    path = tmp_path_factory.mktemp("tiff") / "a.tif"
    write(path, [METRES, METRES * 0][:bands], dtype=dtype, compress=compress, blockxsize=32, blockysize=16, **layout)
    assert_is_the_place(path)
    np.testing.assert_allclose(read(path, reduce=reduce)[0], METRES[::-1][::reduce, ::reduce][::-1], atol=1e-3)


@given(st.integers(0, 99), st.sampled_from([1, 2, 5, 256]), st.integers(2, 300))
def test_lzw_of_noise_and_of_long_runs(tmp_path_factory, seed, levels, rows):
    values = np.random.default_rng(seed).integers(0, levels, (rows, 700)) * (np.arange(rows) % 50 < 30)[:, None]
    path = write(tmp_path_factory.mktemp("lzw") / "a.tif", values, dtype="uint8", compress="LZW", blockysize=rows)
    np.testing.assert_allclose(read(path)[0], values, atol=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {"dtype": "uint16", "nbits": 12},
        {"dtype": "float32", "nbits": 16},
        {
            "dtype": "uint16",
            "values": METRES * 10 - 500,
            "then": lambda file: (setattr(file, "scales", [0.1]), setattr(file, "offsets", [50])),
        },
        {"values": METRES / 0.3048, "then": lambda file: setattr(file, "units", ["ft"])},
        {"values": METRES * 3937 / 1200, "crs": "EPSG:32618+6360"},
        {"values": -METRES, "crs": "EPSG:32618+5715"},
        {"crs": "EPSG:2263", "transform": UTM @ Affine.scale(3937 / 1200)},
        {"values": METRES * 3937 / 1200, "crs": "EPSG:2263+6360", "transform": UTM @ Affine.scale(3937 / 1200)},
        {"values": METRES[::-1], "transform": UTM @ Affine.scale(1, -1)},
        {"values": METRES[:, ::-1], "transform": UTM @ Affine.scale(-1, 1)},
        {"transform": UTM @ Affine.rotation(10)},
        {"crs": "EPSG:2263", "transform": UTM @ Affine.scale(3937 / 1200), "geotiff_version": "1.1"},
        {"crs": "EPSG:2222", "transform": UTM @ Affine.scale(1 / 0.3048), "geotiff_version": "1.1"},
        {"values": METRES * 3937 / 1200, "crs": "EPSG:26918+6360", "geotiff_keys_flavor": "ESRI_PE"},
        {"crs": None},
        {"then": lambda file: file.update_tags(AREA_OR_POINT="Point")},
        {"then": lambda file: file.build_overviews([2, 4])},
        {"profile": "BASELINE"},
        {"profile": "BASELINE", "tfw": "YES"},
    ],
    ids=lambda options: " ".join(options),
)
def test_what_the_file_declares(options, tmp_path):
    assert_is_the_place(write(tmp_path / "a.tif", **options))


def geodesic(crs, start, end):
    (longitude,), (latitude,) = rasterio.warp.transform(crs, "EPSG:4326", *zip(start))
    around = f"+proj=aeqd +lon_0={longitude} +lat_0={latitude} +datum=WGS84"
    return np.hypot(*rasterio.warp.transform(crs, around, *zip(end)))[0]


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:4326", Affine(1 / 120, 0, 5.7, 0, -1 / 120, 50.2)),
        ("EPSG:4269", Affine(1 / 1800, 0, -150, 0, -1 / 3600, 64)),
        ("EPSG:4326", Affine(1 / 3600, 0, 170, 0, -1 / 3600, -43)),
        ("EPSG:3857", Affine(76, 0, 1e6, 0, -76, 8.4e6)),
        ("EPSG:3395", Affine(76, 0, 1e6, 0, -76, -5e6)),
        ("+proj=eqc +lat_ts=0 +a=6378137 +b=6378137", Affine(76, 0, 1e6, 0, -76, 5e6)),
        ("+proj=merc +lat_ts=30 +datum=WGS84", Affine(76, 0, 1e6, 0, -76, 7e6)),
        ("EPSG:3994", Affine(76, 0, 1e6, 0, -76, -6e6)),
        ("EPSG:6933", Affine(76, 0, 1e6, 0, -76, 6.3e6)),
        ("EPSG:3413", Affine(32, 0, -2.9e6, 0, -32, 1e6)),
        ("EPSG:3031", Affine(32, 0, 1e5, 0, -32, 1e5)),
        ("EPSG:27700", Affine(10, 0, 4e5, 0, -50, 3e5)),
    ],
)
@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
def test_the_true_size_in_any_coordinates(crs, transform, name, tmp_path):
    rasterio.shutil.copy(write(tmp_path / "b.tif", crs=crs, transform=transform), tmp_path / name)
    ends = [transform @ each for each in ((0.5, 26.5), (74.5, 26.5), (37.5, 0.5), (37.5, 52.5))]
    true = geodesic(crs, *ends[:2]), geodesic(crs, *ends[2:])
    assert read(tmp_path / name)[1] == pytest.approx(true, rel=1e-3)
    settings, values, *_ = read_heightmap([tmp_path / name], HeightmapImport(), None)
    cells = np.array(generate(settings, heightmap=values).heights.shape[::-1]) - 1
    assert cells / cells.max() * settings.size == pytest.approx(true, rel=2e-3)


def voided(mark):
    values = METRES.copy()
    values[VOID] = mark
    return values


@pytest.mark.parametrize(
    "options",
    [
        *({"values": voided(mark), "nodata": mark} for mark in (0, np.nan, -3.4028234663852886e38, -99.9)),
        {"values": voided(32767), "nodata": 32767, "dtype": "int16"},
        {"values": voided(65535), "dtype": "uint16"},
        {"values": voided(-9999)},
        {"values": voided(-3276.8) * 10, "dtype": "int16", "then": lambda file: setattr(file, "scales", [0.1])},
        {"values": voided(7), "then": lambda file: file.write_mask(voided(0) != 0)},
        {"values": [voided(7), (voided(0) != 0) * 65535], "dtype": "uint16", "alpha": "YES"},
        {"values": voided(7), "nodata": 7, "profile": "BASELINE"},
    ],
    ids=lambda options: " ".join(options),
)
def test_no_data_in_each_of_its_forms(options, tmp_path):
    heights, _, report = read(write(tmp_path / "a.tif", **options))
    assert "28 cells of no data" in report
    assert METRES[16:28, 26:41].min() < heights[VOID].min() < heights[VOID].max() < METRES[16:28, 26:41].max()
    heights[VOID] = METRES[VOID]
    np.testing.assert_allclose(heights, METRES, atol=1e-3)


def test_sparse_tiles_are_no_data(tmp_path):
    values = METRES.copy()
    values[:16, :16] = -1
    path = write(tmp_path / "a.tif", values, nodata=-1, tiled=True, blockxsize=16, blockysize=16, sparse_ok=True)
    assert "256 cells of no data" in read(path)[2]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\t").upper(),
        lambda text: text.replace(".", ","),
    ],
)
@pytest.mark.parametrize(("name", "driver"), [("a.asc", "AAIGrid"), ("a.xyz", "XYZ")])
def test_grids_as_text(name, driver, resave, tmp_path):
    rasterio.shutil.copy(write(tmp_path / "a.tif", METRES + 0.5), path := tmp_path / name, driver=driver)
    path.write_bytes(resave(path.read_text()).encode())
    assert_is_the_place(path, METRES + 0.5)


@pytest.mark.parametrize(("head", "line"), [("X,Y,Z", "{0},{1},{2}"), ("# Survey\nnorthing;easting;h", "{1};{0};{2}")])
def test_points_in_any_order_under_a_title(head, line, tmp_path):
    points = [line.format(*UTM @ place[::-1], height) for place, height in np.ndenumerate(METRES)]
    (path := tmp_path / "a.xyz").write_text("\n".join([head, *np.random.default_rng(0).permutation(points)]))
    assert_is_the_place(path)
    np.savetxt(path, np.random.default_rng(0).random((99, 3)))
    with pytest.raises(ValueError, match="not on a grid"):
        read(path)


def test_srtm_tiles_join_into_one_place(tmp_path):
    heights = np.rint(500 + 99 * random_field(resolution=2401, seed=1)[:1201])
    for name, west in ("S09W079.hgt", 0), ("s09w078.hgt", 1200):
        heights[:, west : west + 1201].astype(">i2").tofile(tmp_path / name)
    with rasterio.open(tmp_path / "S09W079.hgt") as file:
        assert np.allclose(read(tmp_path / "S09W079.hgt")[0], file.read(1), atol=1e-3)
    joined, (width, depth), _ = read(*tmp_path.iterdir())
    np.testing.assert_allclose(joined, heights, atol=1e-3)
    assert width == pytest.approx(geodesic("EPSG:4326", (-79, -8.5), (-77, -8.5)), rel=1e-4)
    assert depth == pytest.approx(geodesic("EPSG:4326", (-78, -9), (-78, -8)), rel=1e-4)


@given(st.integers(2, 50), st.integers(2, 72), st.integers(0, 2), st.integers(1, 3), st.floats(0, 0.4))
def test_neighbours_make_one_terrain_of_which_any_part_can_be_read(
    tmp_path_factory, row, column, overlap, reduce, crop
):
    folder = tmp_path_factory.mktemp("tiles")
    for top, bottom in (0, row + overlap), (row, 53):
        for left, right in (0, column + overlap), (column, 75):
            write(
                folder / f"{top}-{left}.tif",
                METRES[top:bottom, left:right],
                transform=UTM @ Affine.translation(left, top),
            )
    assert_is_the_place(list(folder.iterdir()))
    expected = METRES[::-1][: round((1 - crop) * 52) + 1 : reduce, round(crop * 74) :: reduce][::-1]
    for paths in list(folder.iterdir()), [write(folder / "whole.tif")]:
        heights, lengths, _ = read(*paths, reduce=reduce, crop_west=crop, crop_north=crop)
        np.testing.assert_allclose(heights, expected, atol=1e-3)
        assert lengths[0] == pytest.approx(30 * reduce * (expected.shape[1] - 1))


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"crs": "EPSG:32633"}, "different coordinate systems"),
        ({"transform": UTM @ Affine.translation(900, 0)}, "not neighbours"),
    ],
)
def test_files_that_do_not_join(other, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        read(write(tmp_path / "a.tif"), write(tmp_path / "b.tif", **other))


def test_a_huge_file_is_refused_with_advice_that_works(tmp_path):
    options = {"crs": "EPSG:32632", "transform": UTM, "dtype": "int16", "tiled": True, "sparse_ok": True}
    with rasterio.open(path := tmp_path / "a.tif", "w", width=20_000, height=60, count=1, **options) as file:
        file.write(METRES.astype("int16"), 1, window=((0, 53), (0, 75)))
    with pytest.raises(ValueError, match=r"not 20000 × 60\. Set Reduce to 3"):
        read(path)
    assert read(path, reduce=3)[0].shape == (20, 6667)
    np.testing.assert_allclose(read(path, crop_east=0.7)[0][:53, :75], METRES, atol=1e-3)


@pytest.mark.parametrize("compress", ["LZW", "DEFLATE", "LZMA", "LERC"])
def test_a_block_that_cannot_be_decoded_is_never_land(compress, tmp_path):
    data = (path := write(tmp_path / "a.tif", compress=compress)).read_bytes()
    path.write_bytes(data[:-900] + b"\xff" * 900)
    with pytest.raises(ValueError, match="LERC compression.*gdal_translate" if compress == "LERC" else "damaged"):
        read(path)


@pytest.mark.parametrize("name", ["a.tif", "a.asc", "N45E007.hgt", "a.r32"])
def test_a_truncated_or_misnamed_file_is_refused(name, tmp_path):
    if (path := tmp_path / name).suffix in {".tif", ".asc"}:
        rasterio.shutil.copy(write(tmp_path / "b.tif"), path)
    else:
        METRES[:, :53].astype(">i2" if path.suffix == ".hgt" else "<f4").tofile(path)
    read(path)
    data = path.read_bytes()
    for content, message in (data[:-700], "truncated"), (b"<html>Not found</html>", name), (b"", "empty"):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=message):
            read(path)


@pytest.mark.parametrize("number", ["u1", "<u2", ">u2", "<f4", ">f4"])
@pytest.mark.parametrize("width", [0, 64])
def test_raw_files_of_every_type_and_byte_order(number, width, tmp_path):
    shares = (METRES[:48, : width or 48] - METRES.min()) / np.ptp(METRES)
    (shares * (np.iinfo(number).max if "u" in number else 1)).astype(number).tofile(tmp_path / "a.raw")
    heights, _, report = read(tmp_path / "a.raw", raw_width=width)
    np.testing.assert_allclose(heights[::-1] / 0.55, shares, atol=0.006)
    assert ("big-endian" in report) == (number[0] == ">")


@pytest.mark.parametrize(
    ("crs", "transform", "unit"),
    [
        ("EPSG:32632", UTM @ Affine.scale(1, 2), 1),
        ("EPSG:4326", Affine(1 / 1200, 0, 7, 0, -1 / 1200, 60), 1),
        ("EPSG:3857", UTM @ Affine.rotation(20), 1),
        ("EPSG:2263+6360", UTM, 1200 / 3937),
        ("+proj=lcc +lat_1=44 +lat_2=49 +lat_0=46 +lon_0=3 +ellps=GRS80", UTM, 1),
    ],
)
def test_a_geotiff_export_gives_the_place_back(crs, transform, unit, tmp_path, capsys):
    source = write(tmp_path / "a.tif", crs=crs, transform=transform)
    assert main(["--import", str(source), "--heightmap", str(tmp_path / "b.tif")]) == 0
    assert "Read a.tif: 75 × 53 samples" in capsys.readouterr().out
    with rasterio.open(tmp_path / "b.tif") as file:
        assert file.crs == rasterio.CRS.from_user_input(crs.removesuffix("+6360"))
        assert file.transform[:6] == pytest.approx(transform[:6])
        np.testing.assert_allclose(file.read(1), METRES * unit, atol=1e-3)
    assert read(tmp_path / "b.tif")[1] == pytest.approx(read(source)[1])


@given(st.floats(5, 60), st.floats(0, 6), st.sampled_from([(90, 200), (257, 257)]))
def test_eight_bit_hills_keep_their_true_slopes(steps, turn, shape):
    north, east = np.meshgrid(*(np.linspace(-1, 1, side) for side in shape), indexing="ij")
    true = 99 + steps * (np.exp(-2 * (north**2 + east**2)) + 0.3 * np.sin(2 * east + north + turn))
    smoothed = without_terraces(np.float32(np.rint(true) / 255), 1 / 255) * 255
    assert np.abs(smoothed - np.rint(true)).max() <= 0.5
    assert np.diff(smoothed - true).std() < 0.12 * np.diff(np.rint(true) - true).std()


def test_depths_in_millimetres_are_no_marks_and_the_users_mark_always_is(tmp_path):
    path = write(tmp_path / "a.tif", -METRES * 1000, dtype="int32", then=lambda file: setattr(file, "units", ["mm"]))
    assert_is_the_place(path, -METRES)
    assert "28 cells of no data" in read(write(path, voided(0) // 9, dtype="uint8"), no_data=0)[2]


@pytest.mark.parametrize("crs", ["EPSG:25832", "EPSG:2263", "EPSG:4267"])
def test_a_system_that_came_in_words_goes_back_out(crs, tmp_path):
    transform = Affine(0.001, 0, -100, 0, -0.001, 40) if crs == "EPSG:4267" else UTM
    rasterio.shutil.copy(write(tmp_path / "a.tif", crs=crs, transform=transform), tmp_path / "b.asc")
    assert main(["--import", str(tmp_path / "b.asc"), "--heightmap", str(tmp_path / "c.tif"), "--color"]) == 0
    with rasterio.open(tmp_path / "c.tif") as file:
        assert file.crs.to_dict() | {"towgs84": 0} == rasterio.CRS.from_user_input(crs).to_dict() | {"towgs84": 0}
    assert Image.open(tmp_path / "c_color.png").size == (75, 53)
    assert read(tmp_path / "a.tif", tmp_path / "b.asc")[1] == pytest.approx(read(tmp_path / "c.tif")[1])


def test_coarse_and_fine_files_join_on_one_plane_across_the_date_line(tmp_path):
    for name, west, cell in ("a.tif", 179, 1 / 40), ("b.tif", -180, 1 / 10):
        east, south = np.meshgrid(*[np.arange(cell / 2, 1, cell)] * 2)
        plane = 1000 * (east + (west < 0)) + 300 * south
        write(tmp_path / name, plane, crs="EPSG:4326", transform=Affine(cell, 0, west, 0, -cell, 1))
    heights = read(tmp_path / "b.tif", tmp_path / "a.tif")[0]
    np.testing.assert_allclose(np.diff(heights), 25, atol=0.01)
    np.testing.assert_allclose(np.diff(heights, axis=0), 7.5, atol=0.01)


@pytest.mark.parametrize(("cell", "options"), [(1 / 24, {}), (0.25, {"coordinates": "DEGREES"})])
def test_coarse_degrees_without_a_system(cell, options, tmp_path):
    write(tmp_path / "a.tif", crs=None, transform=Affine(cell, 0, 5, 0, -cell, 26.5 * cell))
    settings, _, scale, *_ = read_heightmap([tmp_path / "a.tif"], HeightmapImport(**options), None)
    assert settings.size * scale == pytest.approx(74 * cell * 111_319.5, rel=1e-4)

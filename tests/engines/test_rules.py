"""Unreal, Unity and Terrain3D cannot be run here, so the rules in their importers are applied to our files."""

import json
import re

import numpy as np
import pytest
from PIL import Image

from island_addon import Settings, export_heightmap, generate_chunk
from island_addon.cli import main
from island_addon.core.formats.engines import UNREAL_SIZES
from island_addon.core.raster.resampling import resample

from ..files import Glb, assert_valid_gltf

WORLD = Settings(seed=7, size=1000)


def numbers(path, engine):
    return json.loads(path.with_name(f"{path.name}.json").read_text())[engine]


def export_tiles(path, *words, size=1000):
    assert main(["--seed=7", f"--set=size={size}", "--tiles=-1:0,-2:0", "--heightmap", str(path), *words]) == 0
    return sorted(path.parent.glob(f"*{path.suffix}"))


def the_land(side, size=1000):
    """North row first, with so many samples to a chunk, and without the last row and column."""
    world = WORLD.updated({"size": size, "resolution": 257 if side > 128 else 129})
    chunks = [[resample(generate_chunk(world, x, y).heights, side + 1) for x in (-1, 0)] for y in (0, -1, -2)]
    return np.block([[each[:0:-1, :-1] for each in row] for row in chunks])


def test_unreal_abuts_tiles_from_x0_y0_in_the_north_west(tmp_path):
    """LandscapeTiledImage.cpp: negative numbers are dropped, and tile (x, y) starts at (x, y) times its size."""
    paths = export_tiles(tmp_path / "land.png", "--target=unreal")
    tiles = {
        tuple(map(int, re.findall(r"[xy](-?\d+)", each.stem))): np.asarray(Image.open(each), float) for each in paths
    }
    assert set(tiles) == {(x, y) for x in range(2) for y in range(3)}
    assert len(tiles[0, 0]) in UNREAL_SIZES
    unreal = numbers(paths[0], "unreal")
    assert all(numbers(each, "unreal") == unreal for each in paths)
    values = np.block([[tiles[x, y] for x in range(2)] for y in range(3)])
    metres = ((values - 32768) / 128 * unreal["scale_z"] + unreal["location_z"]) / 100
    assert unreal["scale_x"] * 127 == pytest.approx(100_000)
    np.testing.assert_allclose(metres, the_land(127), atol=0.01)


def test_unity_tiles_share_their_borders_at_their_positions(tmp_path):
    for path in export_tiles(tmp_path / "land.raw", "--resolution=17"):
        unity = numbers(path, "unity")
        metres = np.fromfile(path, "<u2").reshape(33, 33) / 65536 * unity["terrain_height"] + unity["position_y"]
        place = (round(unity[key] / unity["terrain_width"] + 0.5) for key in ("position_x", "position_z"))
        np.testing.assert_allclose(metres, generate_chunk(WORLD.updated({"resolution": 33}), *place).heights, atol=0.01)


def as_terrain3d_imports(path):
    """terrain_3d.cpp, importer.gd and terrain_3d_data.cpp. Returns the first vertex, the heights and the spacing."""
    godot = numbers(path, "godot")
    assert 0.25 <= godot["vertex_spacing"] <= 100
    assert all(type(each) is int and abs(each) <= 8192 for each in godot["import_position"])
    start = np.array(godot["import_position"]) / godot["vertex_spacing"]
    assert -16 * godot["region_size"] <= start.min() <= (start + godot["r16_size"]).max() <= 16 * godot["region_size"]
    low, high = godot["r16_range"]
    values = low + np.fromfile(path, "<u2").reshape(godot["r16_size"]) / 65535 * (high - low)
    return np.floor(start).astype(int), values * godot["import_scale"] + godot["height_offset"], godot["vertex_spacing"]


@pytest.mark.parametrize(
    ("size", "resolution", "width"),
    [
        (5, 256, 63.75),
        (100, 1024, 100),
        (4000, 512, 4000),
        (40_000, 256, 40_000),
        (4000, 4352, 4000),
        (90_000, 4352, 90_000),
    ],
)
def test_terrain3d_takes_our_numbers_and_keeps_the_lands_form(size, resolution, width, tmp_path):
    slab = Settings(mode="HEIGHTMAP", size=size, heightmap={"high": size / 10}, erosion={"enabled": False})
    report = export_heightmap(slab, tmp_path / "a.r16", heightmap=np.eye(2), target="GODOT", resolution=resolution)
    _, heights, spacing = as_terrain3d_imports(tmp_path / "a.r16")
    assert ((len(heights) - 1) * spacing, heights.max()) == pytest.approx((width, width / 10))
    assert ("times its size" in report) == (width != size)


@pytest.mark.parametrize(("size", "scale"), [(1000, 1), (5, 12.8)])
def test_terrain3d_tiles_fill_whole_regions_side_by_side(size, scale, tmp_path):
    joined = np.full((768, 512), np.nan)
    for path in export_tiles(tmp_path / "land.r16", "--target=godot", size=size):
        (column, row), heights, spacing = as_terrain3d_imports(path)
        joined[row : row + 256, column + 256 : column + 512] = heights
    assert 256 * spacing == size * scale
    np.testing.assert_allclose(joined, the_land(256, size) * scale, atol=0.01)


def test_terrain3d_gets_neutral_roughness_and_a_control_map(tmp_path):
    export_heightmap(WORLD, tmp_path / "a.exr", target="GODOT", resolution=256, color=True, splat=True)
    assert np.unique(np.asarray(Image.open(tmp_path / "a_color.png"))[..., 3]).tolist() == [128]
    layers = np.array(
        [np.asarray(Image.open(tmp_path / f"a_layer_{each}.png")) for each in ("sand", "plants", "rock", "snow")], float
    )
    lines = np.frombuffer((tmp_path / "a_control.exr").read_bytes()[-256 * (8 + 12 * 256) :], "<u4").reshape(256, -1)
    control = lines[:, -256:]
    base, overlay = (np.take_along_axis(layers, (control >> shift & 31)[None], 0)[0] for shift in (27, 22))
    assert np.array_equal(base, layers.max(0))
    mixed = (control >> 27) != (control >> 22 & 31)
    np.testing.assert_allclose((control >> 14 & 255) / 255, mixed * overlay / (base + overlay), atol=0.005)
    assert not (control & 0x3FFF).any()


@pytest.mark.parametrize("faceted", [False, True])
@pytest.mark.parametrize("words", [[], ["--colors=vertex", "--sea"], ["--levels=2"], ["--tiles=0,0", "--world=ocean"]])
def test_every_primitive_has_normals_and_facets_are_flat(words, faceted, tmp_path):
    path = tmp_path / "a.glb"
    assert main(["--gltf", str(path), "--resolution=33", f"--set=faceted={faceted}", *words]) == 0
    assert_valid_gltf(path)
    glb = Glb(path)
    for name in glb.nodes:
        corners = glb.values(name, "NORMAL")[glb.values(name, "indices").reshape(-1, 3)]
        assert corners[..., 1].min() > 0
        assert (np.ptp(corners, axis=1).max() == 0) == (faceted or "Sea" in name)

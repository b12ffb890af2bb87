import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from island_addon import Settings, generate_chunk
from island_addon.cli import main
from island_addon.core.world import chunks
from island_addon.core.world.lod import chunk_topology
from island_addon.core.world.windows import Region, Windows

from ..files import Glb, assert_valid_gltf
from .strategies import extreme_settings

KINDS = ["CONTINENT", "OCEAN"]


def fields(chunk):
    return chunk.heights, chunk.colors, chunk.normals, np.nan_to_num(chunk.water)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("x", "y"), [(0, 0), (-1, 1), (10**6, -(10**6))])
def test_neighbours_share_their_borders_in_any_order(kind, x, y):
    world = Settings(seed=7, world={"kind": kind})
    here = generate_chunk(world, x, y)
    chunks.results.clear()
    north, east, again = (generate_chunk(world, *place) for place in ((x, y + 1), (x + 1, y), (x, y)))
    assert here.heights.shape == (129, 129)
    for own, above, beside, same in zip(*map(fields, (here, north, east, again)), strict=True):
        assert np.array_equal(own[-1], above[0])
        assert np.array_equal(own[:, -1], beside[:, 0])
        assert np.array_equal(own, same)


def test_no_crease_shows_where_windows_meet_and_distance_costs_nothing():
    def bends(origin):
        rows = np.block(
            [[generate_chunk(Settings(seed=3), origin + x, y).heights[:, :-1] for x in range(8)] for y in range(4)]
        )
        return np.abs(np.diff(rows, 2)).mean(0)

    near, far = bends(0), bends(10**6)
    by_phase = np.append(near, near[-2:]).reshape(-1, 256).mean(0)
    seam = by_phase[191 - 6 : 191 + 6].reshape(-1, 4).mean(1)  # by whole cells of the survey
    assert 0.75 * by_phase[160:222].mean() < seam.min() < seam.max() < 1.2 * by_phase[160:222].mean()
    assert far.mean() == pytest.approx(near.mean(), rel=0.35)


@settings(max_examples=25)
@given(extreme_settings)
def test_any_ends_of_the_sliders_stay_in_the_worlds_range(chosen):
    chunk, (low, high) = generate_chunk(chosen, 0, 0), chunks.height_range(chosen)
    assert all(np.isfinite(each).all() for each in fields(chunk))
    assert 1.01 * low <= chunk.heights.min() <= chunk.heights.max() <= high


@given(st.integers(-999, 999), st.integers(-999, 999), st.integers(1, 200))
def test_window_weights_sum_to_one(column, row, side):
    windows, region = Windows(64, 8, 4), Region(column, row, side)
    ones = [np.ones((81, 81), np.float32)] * len(windows.covering(region))
    np.testing.assert_allclose(windows.blend(region, *ones), 1, atol=1e-6)


@pytest.mark.parametrize(("cells", "step"), [(8, 4), (16, 2), (128, 4)])
def test_a_coarse_mesh_covers_the_chunk_and_keeps_its_whole_border(cells, step):
    used, topology = chunk_topology(cells, step)
    rows, columns = np.divmod(used[topology.corner_vertices], cells + 1)
    areas = (np.roll(rows, -1, 1) * columns - np.roll(columns, -1, 1) * rows).sum(1) / 2
    assert areas.min() > 0
    assert areas.sum() == cells**2
    assert (np.bincount(topology.corner_edges.ravel()) == 1).sum() == 4 * cells


def test_a_farm_can_split_the_tiles(tmp_path):
    for tiles in "-1,0:1", "0,0:1":
        assert main(["--seed", "7", f"--tiles={tiles}", "--heightmap", str(tmp_path / "t.png")]) == 0
    west, east = (np.asarray(Image.open(tmp_path / f"t_x{x}_y0.png"), float) for x in (-1, 0))
    assert np.array_equal(west[:, -1], east[:, 0])
    ranges = {
        (each["lowest_m"], each["highest_m"])
        for each in (json.loads(path.read_text()) for path in tmp_path.glob("*.json"))
    }
    ((low, high),) = ranges
    assert (
        np.abs(low + east[::-1] / 65535 * (high - low) - generate_chunk(Settings(seed=7), 0, 0).heights).max()
        < (high - low) / 65535
    )
    (tmp_path / "t_x0_y0.png").write_text("mine")
    assert main(["--tiles=0,0", "--heightmap", str(tmp_path / "t.png")]) == 1


def test_a_region_as_gltf(tmp_path):
    path = tmp_path / "a.glb"
    assert main(["--tiles=0:1,0", "--set=world.kind=ocean", "--resolution=32", "--gltf", str(path)]) == 0
    assert_valid_gltf(path)
    for attribute in "POSITION", "NORMAL", "COLOR_0":
        west, east = (Glb(path).values(f"Chunk {x} 0", attribute).reshape(33, 33, 3) for x in (0, 1))
        assert np.array_equal(west[:, -1], east[:, 0])

"""The land is walkable, and edits do only what they say."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from island_addon import Guides, Settings, generate, preset, random_field
from island_addon.core import pipeline
from island_addon.core.engine.steps import finish
from island_addon.core.handwork.sculpting import sculpt_layer
from island_addon.core.inputs import Data, Inputs
from island_addon.core.params.schema import Kind, walk
from island_addon.core.raster.filters import dilate, soften

from .land import PLACE, degrees, island

SEEDS = st.integers(0, 9999)
SLIDERS = {
    path: each for path, each in walk(Settings) if path.startswith(("erosion.", "rock.")) and each.kind is Kind.REAL
}
BLOCKOUT = np.maximum.reduce(
    [(abs(PLACE.real + 0.8) < 0.7) * (abs(PLACE.imag) < 1.2) * 0.5, 1 - abs(PLACE - 1), (abs(PLACE) < 2.2) * 0.2]
)


def test_default_islands_can_be_walked_and_still_have_crags():
    slopes = np.concatenate([degrees(each.heights, 4000)[each.heights > 0] for each in map(island, range(300, 308))])
    assert np.median(slopes) <= 25
    assert (slopes < 10).mean() >= 0.25
    assert 0.05 < (slopes > 45).mean() <= 0.12


def test_a_plains_mountains_rise_through_foothills():
    heights = generate(Settings(seed=1, mode="PLAIN", resolution=256)).heights
    shares = np.histogram(heights / heights.max(), [0, 0.15, 0.3, 0.45, 1.01])[0] / heights.size
    assert shares.min() > 0.05
    assert shares.max() < 0.55


def test_hard_rock_makes_ledges_and_stands_proud():
    soft, bedded, patchy = (
        generate(
            Settings(seed=2, resolution=400, rock={"beds": beds, "patches": patches}, attributes={"hardness": True})
        )
        for beds, patches in ((0, 0), (1, 0), (0, 1))
    )
    steep = degrees(soft.heights, 5) > 30
    assert degrees(bedded.heights, 5)[steep].std() > 1.25 * degrees(soft.heights, 5)[steep].std()
    assert not soft.attributes["hardness"].any()
    assert (patchy.heights - soft.heights)[patchy.attributes["hardness"] > 0.8].mean() > 0.02 * 0.55


def test_no_valley_favours_an_axis():
    leanings = []
    for seed in range(20):
        heights = np.maximum(generate(Settings(seed=seed)).heights, 0)
        north, east = np.gradient(soften(heights) - soften(heights, 12))
        slopes = (east + 1j * north)[soften((heights > 0).astype(np.float32), 8) > 0.99]
        leanings.append(np.average(np.cos(4 * np.angle(slopes)), weights=np.abs(slopes)))
    assert abs(np.mean(leanings)) < 0.04


@pytest.mark.parametrize("seed", [4, 10, 24])
def test_no_reef_is_sliced(seed):
    shallow = generate(preset("tropical", seed=seed, resolution=256)).heights > -0.012
    nearness = np.add.outer(*[np.linspace(-1, 1, 256) ** 4] * 2)
    assert not shallow[nearness > 0.56].any()


@pytest.mark.parametrize(
    "changes", [{}, {"resolution": 300}, {"mode": "PLAIN", "plain.sea_level": 0.3}, {"terraces.strength": 1}]
)
def test_ground_under_a_full_mask_does_not_move(changes):
    chosen = Settings(seed=7).updated(changes)
    masked = generate(chosen, erosion_mask=[[0, 0, 1, 1]] * 2).heights
    bare, east = generate(chosen.updated({"erosion.enabled": False})).heights, int(0.68 * len(masked))
    assert np.array_equal(masked[:, east:], bare[:, east:])
    assert not np.allclose(masked[:, : east // 2], bare[:, : east // 2], atol=0.01)


@settings(max_examples=8)
@given(SEEDS, st.floats(0.4, 0.8))
def test_raising_a_ridge_moves_no_other_summit(seed, raised):
    before, after = (
        generate(
            Settings(seed=seed),
            guides=Guides(ridges=[[(-0.9, -0.5, z), (-0.8, 0.5, z)], [(0.8, -0.5, 0.35), (0.9, 0.5, 0.4)]]),
        ).heights
        for z in (0.35, raised)
    )
    summits = (before == dilate(before, 4)) & (before > 0.1) & (PLACE.real > 0.4)
    assert np.abs(after - before)[summits].max(initial=0) < 0.01 * 0.4
    assert after[PLACE.real < 0].max() > before[PLACE.real < 0].max()


def test_a_drawn_river_leaves_far_land_alone():
    plain, drawn = (
        generate(Settings(seed=2), guides=each).heights for each in (None, Guides(rivers=[[(-0.6, 0), (-2.4, 0)]]))
    )
    assert np.quantile(np.abs(drawn - plain)[(PLACE.real > 0.5) & (plain > 0)], 0.99) < 0.01 * 0.55


@settings(max_examples=60)
@given(SEEDS, st.sampled_from(sorted(SLIDERS)), st.floats(0, 1))
def test_erosion_sliders_morph_the_land(seed, path, share):
    value = SLIDERS[path].low + share * (SLIDERS[path].high - SLIDERS[path].low - 0.011)
    before, after = (generate(Settings(seed=seed).updated({path: value + each})).heights for each in (0, 0.01))
    assert np.abs(after - before).max() <= 0.02 * 0.55


@pytest.mark.parametrize("resolution", [128, 400])
@pytest.mark.parametrize("valleys", [0.5, 1])
@pytest.mark.parametrize("heightmap", [BLOCKOUT, np.clip(random_field(resolution=200, seed=1) / 7 + 0.5, 0, 1)])
def test_erosion_only_wears_an_import_down(heightmap, valleys, resolution):
    chosen = Settings(mode="HEIGHTMAP", resolution=resolution, heightmap={"low": -0.03}, erosion={"valleys": valleys})
    eroded, bare = (
        generate(chosen.updated({"erosion.enabled": each}), heightmap=heightmap).heights for each in (True, False)
    )
    assert (eroded - bare).max() <= 0.03 * bare.max()
    assert (eroded - bare).mean() < -0.01 * bare.max()
    assert np.corrcoef(eroded.ravel(), bare.ravel())[0, 1] > 0.88


def sculpted(chosen, lift):
    before = generate(chosen).heights
    inputs = Inputs(sculpting=(Data(sculpt_layer(before, before + lift.astype(np.float32), 0 * before, 5), ""),))
    return finish(pipeline.build(chosen, inputs)), inputs


def on_the_main_river(chosen):
    river = max(generate(chosen).rivers, key=lambda each: each.flow[-1])
    x, y, _ = river.points[middle := len(river.points) * 3 // 5]
    return complex(x, y), complex(*(river.points[middle + 8] - river.points[middle - 8])[:2])


def test_a_river_goes_round_a_sculpted_hill():
    place, _ = on_the_main_river(chosen := Settings(seed=3, water={"lakes": 0}))
    terrain, _ = sculpted(chosen, 0.1 * np.maximum(1 - np.abs(PLACE - place) / 0.15, 0))
    assert np.isnan(terrain.water[np.abs(PLACE - place) < 0.07]).all()
    assert np.isfinite(terrain.water[np.abs(PLACE - place) < 0.3]).any()


def test_a_dam_makes_a_lake():
    place, ahead = on_the_main_river(chosen := Settings(seed=3, water={"lakes": 0}))
    local = (PLACE - place) / (ahead / abs(ahead))
    terrain, _ = sculpted(chosen, 0.08 * (np.abs(local.real) < 0.06) * (np.abs(local.imag) < 0.6))
    levels, counts = np.unique(terrain.water[np.isfinite(terrain.water)], return_counts=True)
    assert counts.max() > 30
    assert local.real[terrain.water == levels[counts.argmax()]].mean() < 0


def test_sculpting_wraps_round_a_tile():
    chosen = Settings(seed=1, mode="PLAIN", plain={"tile": True})
    lift = sculpted(chosen, 0.3 * np.maximum(1 - np.abs(PLACE - 2.4) / 0.5, 0))[0].heights - generate(chosen).heights
    assert np.array_equal(lift[:, 0], lift[:, -1])
    assert lift[64, 0] > lift[64, 4] > 0.1 > 0.01 > abs(lift[64, 30])


def test_eroded_sculpting_keeps_its_height_and_gains_valleys():
    chosen, distance = Settings(seed=3), np.abs(PLACE + 1.2)
    smooth, inputs = sculpted(chosen, 0.4 * np.maximum(1 - distance / 0.6, 0))
    uplift = Data(pipeline.sculpting_as_uplift(chosen, inputs), "")
    eroded = finish(pipeline.build(chosen, replace(inputs, sculpting=(), uplift=(uplift,)))).heights
    assert eroded[distance < 0.3].max() == pytest.approx(smooth.heights[distance < 0.3].max(), rel=0.1)
    assert (smooth.heights - eroded)[distance < 0.45].std() > 0.01
    assert np.quantile(np.abs(eroded - smooth.heights)[distance > 1.2], 0.99) < 0.01 * 0.55


def test_paint_decides_the_cover():
    paint = np.zeros((128, 128, 4), np.float32)
    paint[60:68, 40:48] = 0.8, 0.8, 0.85, 1
    terrain = finish(pipeline.build(Settings(seed=3, attributes={"biomes": True}), Inputs(painting=(Data(paint, ""),))))
    assert (terrain.attributes["biome_snow"][60:68, 40:48] == 1).all()


@pytest.mark.parametrize("altitude", [500, 8000])
def test_an_import_erodes_alike_at_any_altitude(altitude):
    low, high = (
        generate(Settings(mode="HEIGHTMAP", size=4000, heightmap={"low": each, "high": each + 100}), heightmap=BLOCKOUT)
        for each in (100, altitude)
    )
    assert np.abs(high.heights - low.heights - (altitude - 100)).mean() < 0.5
    assert np.nanmin(high.water) > altitude - 10
    assert all(altitude - 10 < each.points[0, 2] < altitude + 100 for each in high.rivers)


def test_a_ramp_keeps_its_high_edge_and_a_level_import_stays_dry():
    ramp = generate(Settings(mode="HEIGHTMAP"), heightmap=[[0, 1], [0, 1]]).heights.mean(0)
    assert (np.diff(ramp[7::8]) > 0).all()
    level = generate(Settings(mode="HEIGHTMAP"), heightmap=np.full((9, 9), 0.5))
    assert np.ptp(level.heights) < 1e-3
    assert np.isfinite(level.water).mean() < 0.15

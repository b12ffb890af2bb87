import numpy as np
import pytest
from hypothesis import given, settings

from island_addon import Settings, generate, preset
from island_addon.core import pipeline
from island_addon.core.params.presets import built_in
from island_addon.core.raster.filters import soften
from island_addon.core.raster.resampling import resample
from island_addon.core.raster.strokes import draw
from island_addon.core.raster.window import Window
from island_addon.core.sources.island.coastline import SAMPLES, outline
from island_addon.core.sources.island.layout import lay_out
from island_addon.core.sources.island.ridges import walk as ridge_walk
from island_addon.core.tuning import Shore

from .strategies import extreme_settings

ALL_MAPS = dict.fromkeys(vars(Settings.attributes), True)


def rim(field):
    return np.concatenate([field[0], field[-1], field[:, 0], field[:, -1]])


@settings(max_examples=120)
@given(extreme_settings)
def test_any_ends_of_the_sliders_give_sound_land(chosen):
    terrain = generate(chosen)
    assert terrain.heights.shape == (chosen.resolution,) * 2
    assert terrain.heights.dtype == terrain.colors.dtype == np.float32
    assert all(np.isfinite(each).all() for each in (terrain.heights, *terrain.attributes.values()))
    assert 0 <= terrain.colors.min() <= terrain.colors.max() <= 1
    undershoot = 0.05 * chosen.height * (chosen.mode == "PLAIN")  # where a gorge leaves its open edge
    assert -0.04 * chosen.size - undershoot <= terrain.heights.min() <= terrain.heights.max() <= chosen.height * 1.00001
    if chosen.mode == "ISLAND":
        assert terrain.heights.max() == pytest.approx(chosen.height, rel=0.02 if chosen.erosion.enabled else 1e-5)
        assert rim(terrain.heights) == pytest.approx(-Shore.SEA_DEPTH * chosen.size, rel=1e-3)


@pytest.mark.parametrize("name", built_in())
def test_presets_reach_their_peak_in_open_sea(name):
    for seed in range(100, 104):
        chosen = preset(name, seed=seed, resolution=128)
        heights = generate(chosen).heights
        assert heights.max() == pytest.approx(chosen.height, rel=1e-6)
        assert rim(heights[1:-1, 1:-1]).max() < -0.8 * Shore.SEA_DEPTH * chosen.size


def test_size_scales_everything():
    small, large = generate(Settings(seed=3)), generate(Settings(seed=3, size=4000))
    np.testing.assert_allclose(large.heights, small.heights * 800, rtol=1e-6)
    assert np.array_equal(large.colors, small.colors)


def test_a_b_a_gives_identical_arrays():
    first = generate(Settings(seed=1, resolution=200))
    generate(Settings(seed=2, resolution=200))
    pipeline.results.clear()
    again = generate(Settings(seed=1, resolution=200))
    assert np.array_equal(first.heights, again.heights)
    assert np.array_equal(first.colors, again.colors)


@pytest.mark.parametrize("resolution", [505, 1024])
@pytest.mark.parametrize("seed", [201, 202, 203])
def test_it_is_the_same_island_at_any_resolution(seed, resolution):
    coarse, fine = (generate(Settings(seed=seed, resolution=each)).heights for each in (128, resolution))
    sampled = resample(fine, 128, cubic=False)
    assert np.sqrt(np.mean((sampled - coarse)[coarse > 0] ** 2)) <= 0.015 * coarse.max()
    assert abs(np.mean((sampled - coarse)[coarse > 0])) < 0.003 * coarse.max()
    assert ((coarse > 0) & (sampled > 0)).sum() >= 0.97 * ((coarse > 0) | (sampled > 0)).sum()
    stretched = resample(coarse, resolution)
    assert np.abs(fine - soften(fine))[fine > 0].mean() > 2 * np.abs(stretched - soften(stretched))[fine > 0].mean()


def test_erosion_keeps_the_land_share():
    for seed in range(5):
        eroded, plain = (generate(Settings(seed=seed, erosion={"enabled": on})).heights > 0 for on in (True, False))
        assert eroded.mean() == pytest.approx(plain.mean(), rel=0.02)


def test_no_direction_of_the_grid_is_favoured():
    harmonics = []
    for seed in range(4):
        heights = generate(Settings(seed=seed, resolution=512)).heights
        power = np.abs(np.fft.fft2(np.maximum(heights, 0))) ** 2
        waves = np.fft.fftfreq(512) + 1j * np.fft.fftfreq(512)[:, None]
        ring = (np.abs(waves) > 0.04) & (np.abs(waves) < 0.25)
        weights = power[ring] * np.abs(waves[ring]) ** 4
        harmonics.append([np.average(np.cos(order * np.angle(waves[ring])), weights=weights) for order in (4, 8)])
    assert np.abs(np.mean(harmonics, 0)).max() < 0.06


def test_the_coast_is_the_fourier_series():
    chosen = preset("classic", seed=4, resolution=513, detail={"amount": 0}, shore={"beaches": 0})
    radii = outline(4, chosen.coast, lay_out(4, 0, 0))
    spectrum = np.abs(np.fft.rfft(radii))
    np.testing.assert_allclose(
        2 * spectrum[1:49] / spectrum[0], chosen.coast.amplitude * np.arange(1, 49) ** -1.25, rtol=1e-3
    )
    place = np.linspace(-1, 1, 513) + 1j * np.linspace(-1, 1, 513)[:, None]
    inside = np.abs(place) < radii.take(
        np.rint((np.angle(place) + np.pi) / (2 * np.pi) * SAMPLES).astype(int), mode="wrap"
    )
    assert ((generate(chosen).heights > 0) == inside).mean() > 0.998


@pytest.mark.parametrize("exponent", [0.9, 1.1, 1.25])
def test_the_coast_has_the_dimension_shown(exponent):
    coast = Settings.coast.updated({"exponent": exponent, "harmonics": 256, "amplitude": 0.05})
    radii, lags = outline(1, coast, lay_out(1, 0, 0)), np.array([32, 64, 128])
    bends = [np.mean((np.roll(radii, lag) - 2 * radii + np.roll(radii, -lag)) ** 2) for lag in lags]
    assert 2 - np.polyfit(np.log(lags), np.log(bends), 1)[0] / 2 == pytest.approx(coast.fractal_dimension, abs=0.08)


def test_the_walk_spends_its_budget_by_generation():
    def generations(**changes):
        return list(ridge_walk(1, Settings.ridges.updated(changes), lay_out(1, 0.5, 0), 0.7, 0))

    short, deep = generations(depth=5, node_budget=20), generations(depth=5)
    assert [len(each.ends) for each in short] == [3, 9, 8]
    assert np.array_equal(short[1].ends, deep[1].ends)


@pytest.mark.parametrize("reach", [0.05, 0.5])
def test_strokes_measure_to_the_segment(reach):
    starts = np.random.default_rng(0).uniform(-1, 1, 12).view(complex)
    ends, canvas = starts * (1 - reach), np.zeros((65, 65), np.float32)
    draw(
        canvas,
        Window(-1, -1, 2, 2, 65, 65),
        starts,
        ends,
        reach,
        lambda batch, along, distance2: reach - np.sqrt(distance2),
    )
    place = (np.linspace(-1, 1, 65) + 1j * np.linspace(-1, 1, 65)[:, None])[..., None]
    nearest = starts + np.clip(((place - starts) / (ends - starts)).real, 0, 1) * (ends - starts)
    np.testing.assert_allclose(canvas, np.maximum(reach - np.abs(place - nearest).min(-1), 0), atol=1e-5)


def test_attributes_come_only_when_asked_for():
    assert list(generate(Settings(attributes={"slope": True})).attributes) == ["wetness", "slope"]
    terrain = generate(Settings(seed=1, resolution=256, biomes={"lava": 0.4}, attributes=ALL_MAPS))
    maps, land = terrain.attributes, terrain.heights > 0
    np.testing.assert_allclose(sum(each for name, each in maps.items() if name.startswith("biome_")), land, atol=1e-5)
    np.testing.assert_allclose(maps["slope"], np.arctan(np.hypot(*np.gradient(terrain.heights, 5 / 255))), atol=1e-4)
    np.testing.assert_allclose(maps["water_depth"][~land], -terrain.heights[~land], atol=1e-2)
    assert all(each.min() >= 0 < each.max() for each in maps.values())
    assert maps["deposit"][maps["flow"] > 0.6].mean() > 2 * maps["deposit"][land].mean()


def test_the_lee_is_drier_and_the_sunny_side_brighter():
    forest = [
        generate(Settings(biomes={"wind_direction": each}, attributes=ALL_MAPS)).attributes["biome_forest"]
        for each in (270, 90)
    ]
    assert forest[0][:, :64].sum() > forest[1][:, :64].sum()
    assert forest[0][:, 64:].sum() < forest[1][:, 64:].sum()
    flat, lit = (generate(Settings(shading={"hillshade": each, "sun_direction": 90})) for each in (0, 1))
    facing_east = (np.gradient(flat.heights, axis=1) < -0.01) & (flat.heights > 0)
    assert lit.colors[facing_east].sum() > flat.colors[facing_east].sum()


@pytest.mark.parametrize("method", ["SPECTRAL", "OCTAVES", "DIAMOND_SQUARE", "CIRCULANT"])
@pytest.mark.parametrize("sea_level", [0, 0.4])
def test_a_tile_has_no_seam(method, sea_level):
    terrain = generate(
        Settings(mode="PLAIN", resolution=257, plain={"tile": True, "sea_level": sea_level}, detail={"method": method})
    )
    for field in terrain.heights, terrain.colors:
        for view in field, field.swapaxes(0, 1):
            assert np.array_equal(view[0], view[-1])
            period = view[:-1]
            bends = np.abs(np.roll(period, 1, 0) - 2 * period + np.roll(period, -1, 0)).reshape(256, -1).mean(1)
            assert bends[[-2, -1, 0, 1, 2]].max() < 1.15 * bends[8:-8].max()

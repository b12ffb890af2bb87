"""Rivers and lakes, as arrays and as lines."""

import numpy as np
import pytest

from island_addon import Settings, generate, generate_chunk, preset
from island_addon.core.hydrology.routing import STEPS
from island_addon.core.raster.resampling import interpolate

from .land import degrees, island
from .test_water import priority_flood

SEEDS = [301, 302, 303]


def at(field, terrain, points):
    places = (points[:, :2] / terrain.size + 0.5) * (len(field) - 1)
    return field[tuple(np.rint(places).astype(int).clip(0, len(field) - 1).T[::-1])]


@pytest.mark.parametrize("seed", SEEDS)
def test_water_lies_on_its_bed_and_what_is_steep_is_marked(seed):
    terrain = island(seed)
    wet, slope = np.isfinite(terrain.water), degrees(terrain.water, terrain.size)
    assert terrain.water.dtype == np.float32
    assert 0.002 < wet.mean() < 0.05
    assert (terrain.water[wet] > terrain.heights[wet]).all()
    assert (terrain.heights[wet] > 0).all()
    assert (terrain.attributes["wetness"][wet] > 0).mean() > 0.99
    assert (slope > 10).sum() <= 0.05 * np.isfinite(slope).sum()
    assert (terrain.rapids[wet & (slope > 10)] > 0).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_rivers_fall_widen_and_lie_level_in_channels(seed):
    terrain = island(seed, water={"lakes": 0})
    assert terrain.rivers
    tilts, freeboards = [], []
    for river in terrain.rivers:
        assert (np.diff(river.points[:, 2]) <= 0).all()
        assert (np.diff(river.flow) >= 0).all()
        assert river.width[0] < 3
        ahead = np.gradient(river.points[:, 0] + 1j * river.points[:, 1])
        aside = (1j * ahead / np.abs(ahead) * river.width)[wide := (river.width > 10) & (river.points[:, 2] > 1)]
        step, middle = np.stack([aside.real, aside.imag, 0 * aside.real], 1), river.points[wide]
        tilts += list(at(terrain.water, terrain, middle + 0.3 * step) - at(terrain.water, terrain, middle - 0.3 * step))
        freeboards += list(at(np.fmax(terrain.heights, terrain.water), terrain, middle + 0.75 * step) - middle[:, 2])
    assert np.nanquantile(np.abs(tilts), 0.9) < 0.02 * 16
    assert np.quantile(freeboards, 0.05) > -0.1


@pytest.mark.parametrize("resolution", [128, 512])
def test_all_water_reaches_the_sea(resolution):
    terrain = generate(Settings(seed=3, resolution=resolution))
    wet, reached = np.isfinite(terrain.water), terrain.heights <= 0
    for _ in range(resolution):
        reached = reached | (wet & np.logical_or.reduce([np.roll(reached, step, (0, 1)) for step in STEPS]))
    assert reached[wet].mean() > 0.98


def test_rivers_meander_on_flat_land_only():
    def sinuosity(meanders, is_flat):
        rivers = [
            each.points for seed in SEEDS for each in generate(Settings(seed=seed, water={"meanders": meanders})).rivers
        ]
        steps = np.concatenate([np.diff(each, axis=0) for each in rivers])
        runs = np.hypot(*steps[:, :2].T)
        return runs[(-steps[:, 2] < 0.02 * 0.01) if is_flat else (-steps[:, 2] > 0.1 * 0.01)].sum()

    assert sinuosity(0.6, True) > 1.08 * sinuosity(0, True)
    assert sinuosity(0.6, False) < 1.05 * sinuosity(0, False)


@pytest.mark.parametrize("seed", [1, 3])
def test_lakes_are_level_and_the_only_hollows(seed):
    terrain = generate(Settings(seed=seed, resolution=512))
    is_hollow = priority_flood(terrain.heights) - terrain.heights > 1e-3 * terrain.heights.max()
    assert is_hollow[(terrain.heights > 0) & (terrain.attributes["wetness"] == 0)].mean() < 0.005
    terrain = generate(Settings(seed=seed, resolution=200, water={"rivers": 0}))
    assert 1 <= len(np.unique(terrain.water[np.isfinite(terrain.water)])) <= 2 * Settings.water.lakes
    assert not terrain.rivers


def test_without_erosion_there_is_no_fresh_water():
    terrain = generate(preset("classic"))
    assert np.isnan(terrain.water).all()
    assert (terrain.water.shape, terrain.rivers) == (terrain.heights.shape, ())


def test_a_crater_holds_no_more_than_its_rain_can_feed():
    distance = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, 128)] * 2))
    terrain = generate(Settings(mode="HEIGHTMAP"), heightmap=0.05 + 0.95 * np.exp(-(((distance - 0.2) / 0.25) ** 2)))
    assert np.nanmax(np.fmax(terrain.water, terrain.heights)[distance < 0.03]) < 0.85 * terrain.heights.max()


def test_rivers_cross_a_tiles_seams():
    terrain = generate(Settings(seed=5, mode="PLAIN", resolution=257, plain={"tile": True}))
    for water in terrain.water, terrain.water.T:
        assert np.array_equal(water[0], water[-1], equal_nan=True)
        assert np.isfinite(water[[1, -2]]).any(1).all()
    assert max(np.abs(np.diff(each.points, axis=0)).max() for each in terrain.rivers) < 0.1


def test_a_continent_has_high_lakes_and_rivers_that_grow_over_chunks():
    chunks = [generate_chunk(Settings(seed=3, size=1), x, y) for x in range(-2, 3) for y in range(-2, 3)]
    levels, counts = np.unique(
        np.concatenate([each.water[np.isfinite(each.water)] for each in chunks]).round(6), return_counts=True
    )
    assert (levels[counts > 100] > 0.005).sum() >= 2
    assert max(river.flow.max() for each in chunks for river in each.rivers) > 4
    misses = []
    for chunk in chunks:
        for river in chunk.rivers:
            places = (river.points[:-1, :2] + 0.5) * 128
            assert 0 <= places.min() <= places.max() <= 128
            misses += list(interpolate(chunk.heights, *places.T) - river.points[:-1, 2])
    assert np.quantile(misses, 0.9) < 0.001


@pytest.mark.parametrize("seed", [50, 53])
def test_rivers_leave_at_an_open_edge_and_do_not_follow_it(seed):
    wet = generate(Settings(seed=seed, mode="PLAIN", resolution=300, water={"rivers": 0.7})).attributes["wetness"]
    assert 0 < np.mean([wet[0], wet[-1], wet[:, 0], wet[:, -1]]) < wet.mean()

import heapq

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from island_addon import Settings
from island_addon.core.erosion.droplets import rain_on
from island_addon.core.erosion.landslides import slide
from island_addon.core.erosion.stream_power import incise
from island_addon.core.erosion.thermal import crumble
from island_addon.core.hydrology.depressions import drain
from island_addon.core.hydrology.dry_cells import DryCells
from island_addon.core.hydrology.paths import FlowPaths
from island_addon.core.hydrology.routing import STEPS, steepest_descent


@st.composite
def rough_land(draw):
    random, size = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(4, 28))
    heights = random.random((size, size), np.float32) - np.float32(draw(st.sampled_from([-0.1, 0.1])))
    return np.round(heights, 1) if draw(st.booleans()) else heights  # rounding makes flats and ties


def neighbours(shape, row, column):
    return [(row + n, column + e) for n, e in STEPS[1:] if 0 <= row + n < shape[0] and 0 <= column + e < shape[1]]


def priority_flood(heights):
    levels, done = heights.copy(), np.pad(heights[1:-1, 1:-1] <= 0, 1, constant_values=True)
    queue = sorted((heights[cell], cell) for cell in zip(*np.nonzero(done), strict=True))
    while queue:
        level, cell = heapq.heappop(queue)
        for other in neighbours(heights.shape, *cell):
            if not done[other]:
                done[other], levels[other] = True, max(level, heights[other])
                heapq.heappush(queue, (levels[other], other))
    return levels


def drained(heights, jitter=None):
    return drain(heights, steepest_descent(heights, DryCells.of(heights > 0), jitter))


def path_from(network, cell):
    targets, path = dict(zip(network.land.cells.tolist(), network.targets.tolist(), strict=True)), [int(cell)]
    while path[-1] in targets:
        path.append(targets[path[-1]])
        assert len(path) <= len(targets) + 1
    return path


@given(rough_land())
def test_water_takes_the_steepest_way(heights):
    network = steepest_descent(heights, DryCells.of(heights > 0))
    for cell, target, distance in zip(network.land.cells, network.targets, network.distances(), strict=True):
        here = divmod(cell, len(heights))
        slopes = [
            (heights[here] - heights[each]) / np.hypot(*np.subtract(here, each))
            for each in neighbours(heights.shape, *here)
        ]
        assert (heights.flat[cell] - heights.flat[target]) / distance == pytest.approx(max(0, *slopes), abs=1e-5)


@given(rough_land(), st.sampled_from([None, 5]))
def test_depressions_match_a_priority_flood_and_all_water_leaves(heights, jitter):
    network, levels = drained(heights, jitter)
    filled = priority_flood(heights)
    assert np.array_equal(levels, filled.take(network.land.cells))
    area = np.zeros(heights.size)
    for cell in network.land.cells:
        path = path_from(network, cell)
        assert (np.diff(filled.take(path)) <= 0).all()
        assert np.abs(np.diff(np.divmod(path, len(heights)))).max() == 1
        area[path] += 1
    assert np.array_equal(network.drainage_area(), area.take(network.land.cells))


@given(rough_land(), st.sampled_from([0.01, 1, 100]))
def test_stream_power_matches_a_serial_solve(heights, rate):
    network, levels = drained(heights)
    cells, serial = network.land.cells, np.maximum(heights, 0).astype(float).ravel()
    pulls = rate * np.sqrt(network.drainage_area()) / network.distances()
    for number in sorted(range(len(cells)), key=lambda each: len(path_from(network, cells[each]))):
        serial[cells[number]] = (levels[number] + pulls[number] * serial[network.targets[number]]) / (1 + pulls[number])
    np.testing.assert_allclose(incise(heights, network, levels, rate), serial[cells], atol=1e-5)


def test_uplift_and_stream_power_settle_at_the_analytic_slope():
    uplift, rate = 0.01, 0.5
    heights = np.pad(np.random.default_rng(1).random((30, 30), np.float32) * 0.01 + 0.001, 1)
    for _ in range(250):
        network = drained(heights).network
        heights.ravel()[network.land.cells] = incise(heights, network, heights.take(network.land.cells) + uplift, rate)
    slopes = (heights.take(network.land.cells) - heights.take(network.targets)) / network.distances()
    np.testing.assert_allclose(slopes, uplift / (rate * np.sqrt(network.drainage_area())), rtol=1e-2)


@given(rough_land(), st.fixed_dictionaries(dict.fromkeys(("capacity", "pickup", "deposition"), st.floats(0, 1))))
def test_droplets_conserve_material_and_stay_bounded(heights, changes):
    starts = np.random.default_rng(0).uniform(1, len(heights) - 2, 6000).astype(np.float32).view(np.complex64)
    change, exported = rain_on(heights, starts, Settings.erosion.updated(changes), 0.1)
    assert change.sum(dtype=float) + exported == pytest.approx(0, abs=1e-4)
    assert exported >= -1e-6
    assert (change >= -np.maximum(heights, 0)).all()
    assert change.max() <= 0.14


def test_one_droplet_matches_a_serial_one():
    heights = np.tile(np.maximum(1.5 - 0.2 * np.arange(20, dtype=np.float32), 0.5), (20, 1))
    erosion, row = Settings.erosion, heights[5] / 0.1
    expected, load, energy, water = np.zeros(20), 0, 0, 4 * erosion.capacity
    for column in range(11):
        fall = row[column] - row[column + 1]
        energy = 0.7 * energy + fall
        surplus = load - np.sqrt(energy) * fall * water
        gain = min(surplus * erosion.deposition, 0.35) if surplus > 0 else max(surplus * erosion.pickup, -fall / 2)
        expected[column], load, water = 0.1 * gain, load - gain, water * (1 - erosion.evaporation)
    change = rain_on(heights, np.array([5j], np.complex64), erosion, 0.1).change
    np.testing.assert_allclose(change[5, :7], expected[:7], atol=1e-6)
    assert change[5, :5].max() < 0 < change[5, 5:7].min()


def test_a_heap_crumbles_into_a_round_cone_at_the_talus_angle():
    heights = np.zeros((61, 61), np.float32)
    heights[30, 30] = 2000
    for _ in range(2500):
        heights = crumble(heights, 0.5)
    assert heights.sum(dtype=float) == pytest.approx(2000, rel=1e-4)
    assert np.hypot(*np.gradient(heights)).max() == pytest.approx(0.5, rel=0.1)
    assert heights[30, 40] == pytest.approx(heights[36, 38], rel=0.15)


def test_bands_do_not_show_in_thermal_erosion():
    heights = np.random.default_rng(0).random((300, 300), np.float32)
    assert np.array_equal(crumble(heights, 0.1)[100:120], crumble(heights[90:130], 0.1)[10:30])


def test_landslides_leave_a_round_valley_head():
    heights = np.full((41, 41), 100, np.float32)
    heights[20, 20] = 0
    for _ in range(40):
        heights = slide(heights, np.ones_like(heights))
    assert heights[20, 35] == pytest.approx(15)
    assert heights[29, 32] == pytest.approx(15, rel=0.08)


def test_long_paths_match_serial_sums():
    random, count = np.random.default_rng(0), 100_000
    receivers = np.minimum(np.arange(count + 1) + random.integers(1, 40, count + 1), count)
    own, share = random.random(count, np.float32), 1 - random.random(count, np.float32) / 50
    area, solved = np.ones(count + 1), np.zeros(count + 1)
    for cell in range(count):
        area[receivers[cell]] += area[cell]
        solved[~cell - 1] = own[~cell] + share[~cell] * solved[receivers[~cell - 1]]
    assert np.array_equal(FlowPaths(receivers).areas(), area[:-1])
    np.testing.assert_allclose(FlowPaths(receivers).accumulate(np.full(count, 2, np.float32)), 2 * area[:-1])
    lowest = np.full(count + 1, np.inf)
    for cell in reversed(range(count)):
        lowest[cell] = min(1000 * own[cell], share[cell] + lowest[receivers[cell]])
    np.testing.assert_allclose(FlowPaths(receivers).lowest(1000 * own, share), lowest[:-1], rtol=1e-4)
    np.testing.assert_allclose(FlowPaths(receivers).solve(own, share), solved[:-1], rtol=1e-4)

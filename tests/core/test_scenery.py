import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from island_addon import Settings, generate
from island_addon.core.meshing.facets import key_vertices
from island_addon.core.params.settings import Sky, real_width
from island_addon.core.raster.resampling import interpolate
from island_addon.core.scenery.daylight import daylight
from island_addon.core.scenery.fresh_water import water_surface


@given(st.floats(6.5, 17.5), st.floats(0, 360))
def test_the_sun_stands_at_its_compass_bearing_by_day(time, bearing):
    east, north, up = daylight(Sky(time=time, bearing=bearing)).toward_sun
    assert math.hypot(east, north, up) == pytest.approx(1)
    assert up > 0
    assert complex(north, east) / math.hypot(east, north) == pytest.approx(np.exp(1j * math.radians(bearing)), abs=1e-5)


def test_a_low_sun_is_redder_and_an_overcast_one_dimmer():
    noon, evening, covered = (
        daylight(Sky(**each)).sun for each in ({"time": 12}, {"time": 17.6}, {"time": 12, "clouds": 1})
    )
    assert evening[0] / evening[2] > 1.5 * noon[0] / noon[2]
    assert covered.sum() < 0.3 * noon.sum()


@pytest.mark.parametrize(
    ("size", "real_size", "width"), [(10, 0, 4000), (100, 0, 100), (4500, 0, 4500), (10, 300, 300)]
)
def test_a_small_island_is_a_scale_model(size, real_size, width):
    assert real_width(Settings(size=size, real_size=real_size)) == width


@pytest.mark.parametrize("level", [-30, 60])
def test_the_sea_level_moves_the_shore_and_not_the_land(level):
    before, after = (generate(Settings(seed=7, size=4000, sea={"level": each})) for each in (0, level))
    assert np.array_equal(before.heights, after.heights)
    assert not np.array_equal(before.colors, after.colors)


@pytest.mark.parametrize(("seed", "resolution"), [(301, 128), (302, 300)])
def test_fresh_water_faces_up_and_lies_close_above_the_land(seed, resolution):
    terrain = generate(Settings(seed=seed, size=4000, resolution=resolution))
    surface = water_surface(terrain)
    corners = (surface.positions[:, 0] + 1j * surface.positions[:, 1])[surface.quads]
    turns = ((np.roll(corners, -1, 1) - corners).conjugate() * (np.roll(corners, 1, 1) - corners)).imag
    assert (turns < 0).any(1).mean() < 0.01
    east, north, up = surface.positions[surface.depth > 0].T
    above = up - interpolate(terrain.heights, *((each / 4000 + 0.5) * (resolution - 1) for each in (east, north)))
    assert np.mean(above > 0) > 0.9
    assert np.median(above) < 2
    assert water_surface(terrain, sea_level=1000) is None


@given(st.lists(st.integers(-3, 3), min_size=3, max_size=4))
def test_a_facet_takes_its_middle_vertex_unless_only_its_top_is_dry(heights):
    (key,) = key_vertices(np.roll(np.arange(len(heights)), 1)[None], np.array(heights, np.float32), 0)
    *_, middle, top = sorted(heights)
    assert heights[key] == (top if middle <= 0 < top else middle)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from island_addon import Guides, Settings, generate
from island_addon.core.handwork.heightfield import as_heightfield
from island_addon.core.raster.curves import depth_inside, shorelines
from island_addon.core.raster.window import Window

from .land import PLACE


def circle(centre, radius, z=0):
    points = centre + radius * np.exp(1j * np.linspace(0, 2 * np.pi, 40, endpoint=False))
    return np.stack([points.real, points.imag, np.full(40, z)], 1)


def test_depth_is_the_signed_distance_and_shorelines_find_it_again():
    depth = depth_inside([circle(0.05, 0.3), circle(0.05, 0.1)], Window.centred(128)) * 2
    exact = 0.2 - np.abs(np.abs(PLACE / 2.5 - 0.1) - 0.4)
    assert np.abs(depth - exact)[np.abs(exact) < 0.04].max() < 0.003
    assert np.abs(depth - exact).max() < 0.04
    assert [np.abs(2 * loop - 0.1).mean() for loop in shorelines(depth)] == pytest.approx([0.6, 0.2], abs=0.005)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_drawn_coast_has_its_islands_and_lagoons(seed):
    coasts = [circle(-0.7, 1.2), circle(-0.7, 0.45), circle(1.4, 0.5)]
    land = generate(Settings(seed=seed), guides=Guides(coasts=coasts)).heights > 0
    drawn = (np.abs(np.abs(PLACE + 0.7) - 0.825) < 0.375) | (np.abs(PLACE - 1.4) < 0.5)
    assert 0.85 < (land & drawn).sum() / (land | drawn).sum() < 0.99


def test_a_drawn_ridge_takes_its_heights_from_its_points():
    guides = Guides(coasts=[circle(0, 2)], ridges=[[(-1, 0.5, 0.2), (1, 0.5, 0.6)]])
    heights = generate(Settings(seed=1), guides=guides).heights
    assert abs(PLACE.flat[heights.argmax()] - (0.9 + 0.5j)) < 0.45
    assert heights.max() == pytest.approx(0.6, rel=0.15)
    assert heights[np.abs(PLACE - (-1 + 0.5j)) < 0.2].max() < 0.65 * heights.max()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_drawn_river_runs_its_course(seed):
    course = np.array([(0.5, -2.3), (0.2, -1.2), (-0.3, -0.5)])
    terrain = generate(Settings(seed=seed), guides=Guides(coasts=[circle(0, 1.9)], rivers=[course]))
    for x, y in np.linspace(course[1], course[2], 6)[:-1]:
        assert terrain.attributes["wetness"][np.abs(PLACE - complex(x, y)) < 0.08].max() > 0.2


@pytest.mark.parametrize("z", [0, 0.3])
def test_a_site_is_level(z):
    heights = generate(Settings(seed=1), guides=Guides(coasts=[circle(0, 1.9)], sites=[circle(1, 0.3, z)])).heights
    site = heights[np.abs(PLACE - 1) < 0.29]
    assert np.ptp(site) == 0
    assert site[0] == pytest.approx(z, abs=1e-4) if z else site[0] > 0


points = st.tuples(*[st.sampled_from([-1e6, -2.5, -1, 0, 0.3, 1.5, 40])] * 3)


@given(st.fixed_dictionaries(dict.fromkeys(vars(Guides()), st.lists(st.lists(points, max_size=5), max_size=2))))
def test_any_curves_give_land_or_a_message(curves):
    try:
        terrain = generate(Settings(seed=1, resolution=64), guides=Guides(**curves))
    except ValueError as error:
        assert str(error).startswith("The drawn")
    else:
        assert np.isfinite(terrain.colors).all()
        assert 0 < terrain.heights.max() <= 5


def test_bad_arrays_are_named():
    with pytest.raises(ValueError, match="rivers must have the shape"):
        generate(guides=Guides(rivers=[[1, 2, 3]]))
    with pytest.raises(ValueError, match="not finite"):
        generate(guides=Guides(sites=[[(0, np.nan)] * 3]))


def test_a_surface_pushed_sideways_is_read_at_the_grid():
    y, x = np.mgrid[:30, :30].astype(np.float32)
    push = 2 * np.exp(-((x - 15) ** 2 + (y - 15) ** 2) / 20)
    np.testing.assert_allclose(as_heightfield(np.dstack([push, 0 * push]), x + push), x, atol=5e-3)
    assert as_heightfield(np.dstack([5 * push, 0 * push]), x) is None


@pytest.mark.parametrize("shape", [(41, 121), (121, 41)])
def test_a_site_on_an_oblong_heightmap_lies_under_its_curve(shape):
    settings = Settings(mode="HEIGHTMAP", resolution=121, erosion={"enabled": False})
    square = [(-0.3, -0.3, 0.4), (0.3, -0.3, 0.4), (0.3, 0.3, 0.4), (-0.3, 0.3, 0.4)]
    heights = generate(settings, heightmap=np.full(shape, 0.2), guides=Guides(sites=[square])).heights
    assert np.argwhere(heights > 0.399).mean(0) == pytest.approx((np.array(shape) - 1) / 2, abs=0.5)


def test_erosion_leaves_a_real_crater_open_and_a_full_mask_changes_nothing():
    distance = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, 128)] * 2))
    volcano = 0.05 + 0.95 * np.exp(-(((distance - 0.2) / 0.25) ** 2))
    settings = Settings(mode="HEIGHTMAP")
    assert generate(settings, heightmap=volcano).heights[64, 64] < 0.7 * settings.heightmap.high
    spared = generate(settings, heightmap=volcano, erosion_mask=np.ones((2, 2))).heights
    np.testing.assert_allclose(spared, volcano * settings.heightmap.high, atol=1e-4)


@pytest.mark.parametrize("corner", [8 + 8j, -1e6 + 4e6j, 10, -9j])
def test_loops_far_off_the_grid_change_nothing(corner):
    far = [(each.real, each.imag) for each in corner + np.array([0, 0.5, 0.5 + 0.5j, 0.5j])]
    coast = [(-2, -1), (2, -1), (1.5, 1.5), (-1.5, 1.5)]
    alone = generate(guides=Guides(coasts=[coast])).heights
    assert np.array_equal(generate(guides=Guides(coasts=[coast, far], sites=[far])).heights, alone)


@pytest.mark.parametrize("seed", [2, 7])
def test_rivers_do_not_run_straight_along_a_site(seed):
    coast, site = [(-2, -1), (2, -1), (1.5, 1.5), (-1.5, 1.5)], [(-1.2, -0.6), (-0.5, -0.6), (-0.5, 0), (-1.2, 0)]
    terrain = generate(Settings(seed=seed, resolution=257), guides=Guides(coasts=[coast], sites=[site]))
    river = terrain.attributes["wetness"][92:134, 61:108] > 0.5
    assert river.any()
    assert max(river.mean(0).max(), river.mean(1).max()) < 0.6

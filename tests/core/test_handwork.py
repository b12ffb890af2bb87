import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from island_addon import Settings, generate
from island_addon.core.handwork.affine import transformed, undone, whole_transform
from island_addon.core.handwork.carrying import Copy, Layout, merged
from island_addon.core.meshing.topology import vertex_positions

SEEDS, SIDES = st.integers(0, 999), st.integers(2, 40)


@given(SEEDS, st.floats(0, 0.5))
def test_a_transform_is_found_under_sculpting(seed, sculpted):
    random = np.random.default_rng(seed)
    before = vertex_positions(generate(Settings(seed=seed % 3, resolution=48)).heights, 5).reshape(-1, 3)
    edited, brushed = before.copy(), random.random(len(before)) < sculpted
    edited[brushed, 2] += random.uniform(0.02, 0.3, brushed.sum()).astype(np.float32)
    assert whole_transform(before, edited) is None
    matrix = np.eye(4)
    matrix[:3] = np.c_[np.linalg.qr(random.normal(size=(3, 3)))[0] * random.uniform(0.5, 3, 3), random.normal(0, 9, 3)]
    after = transformed(matrix, edited).astype(np.float32)
    found = whole_transform(before, after)
    np.testing.assert_allclose(found, matrix, atol=1e-3)
    back = undone(found, before, after)
    assert np.array_equal(back[~brushed], before[~brushed])
    np.testing.assert_allclose(back, edited, atol=1e-3)


@given(SEEDS, SIDES, st.lists(SIDES, max_size=4), st.booleans())
def test_values_come_back_from_any_tour_of_resolutions(seed, side, tour, on_faces):
    first = Layout(side, side, 2 * on_faces)
    values = np.random.default_rng(seed).random((2 * (side - 1) ** 2 if on_faces else side**2, 1))
    finest = Copy(first, values)
    for other in tour:
        layout = Layout(other, other, on_faces * (1 + other % 2))
        finest = merged(finest, Copy(layout, finest.at(layout)))
    assert np.array_equal(finest.at(first), values)


@given(SEEDS, SIDES, SIDES)
def test_an_edit_on_another_grid_shows_there_as_it_was_made(seed, side, other):
    random = np.random.default_rng(seed)
    finest, layout = Copy(Layout(side, side), random.random((side**2, 1))), Layout(other, other)
    edited = np.where(random.random((other**2, 1)) < 0.3, 2, finest.at(layout))
    assert np.array_equal(merged(finest, Copy(layout, edited)).at(layout), edited)

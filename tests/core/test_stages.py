import numpy as np
import pytest

from island_addon import Settings, generate
from island_addon.core import pipeline
from island_addon.core.engine.stages import Cache, stage
from island_addon.core.engine.steps import finish


def stages_run(settings):
    outputs, missing = pipeline.outputs_of(settings, settings.resolution, pipeline.NO_INPUTS), {}
    pipeline.results._plan([outputs.heights, outputs.colors], {}, missing)
    return {getattr(call.function, "__name__", None) for call in missing} - {None}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"palette.grass": (1, 0, 0)}, {"paint"}),
        ({"size": 77}, {"_scaled"}),
        ({"shading.hillshade": 1}, {"lighting", "paint"}),
        ({"biomes.moisture": 0.1}, {"cover", "lighting", "paint"}),
        ({"sea.surf": 0}, set()),
    ],
)
def test_only_the_touched_stages_run(changes, expected):
    pipeline.results.clear()
    generate(Settings())
    assert stages_run(Settings().updated(changes)) == expected


@pytest.mark.parametrize(
    "changes", [{"erosion.valleys": 0.9}, {"rock.patches": 1}, {"relief": 0.2}, {"shore.cliffs": 1}]
)
def test_sliders_reuse_the_planned_valleys_and_gullies(changes):
    generate(base := Settings(resolution=300))
    assert not {"plan_valleys", "cut_gullies"} & stages_run(base.updated(changes))


def test_a_long_drag_keeps_the_erosion():
    for step in range(150):
        generate(Settings(palette={"grass": (step / 150, 0, 0)}))
    assert "plan_valleys" not in stages_run(Settings(water={"rivers": 0.1}))


def test_the_cache_is_bounded_and_read_only():
    cache = Cache(most_bytes=10_000)
    for length in range(100, 200):
        (result,) = finish(cache.run(stage(np.ones)(length)))
        assert 0 < cache.bytes <= 10_000
    assert not result.flags.writeable


def test_an_array_that_results_share_counts_once():
    cache, ones = Cache(), stage(np.ones)(1000)
    finish(cache.run(ones, stage(np.ravel)(ones), stage(np.broadcast_to)(ones, (9, 1000))))
    assert cache.bytes == 8000


def test_progress_rises_to_one():
    pipeline.results.clear()
    progress = list(pipeline.build(Settings(resolution=300)))
    assert np.diff(progress).min() > -1e-9
    assert progress[-1] == pytest.approx(1)

"""Each kind of terrain with each export, at odd resolutions and at the sliders' ends."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from island_addon import Guides, Settings, export_gltf, export_heightmap, generate, generate_chunk, preset, random_field
from island_addon.core.engine.steps import finish
from island_addon.core.formats.options import MAPS, RegionExport
from island_addon.core.formats.region_export import region_steps
from island_addon.core.params.presets import built_in

from ..files import Glb, assert_valid_gltf
from .strategies import extreme_settings

TRIANGLE = np.array([(-1, -0.6), (1, -0.6), (0, 0.7)])
GUIDES = Guides(
    coasts=[2 * TRIANGLE], ridges=[[(-1, 0), (1, 0.2)]], rivers=[[(0, 0), (0.3, -2)]], sites=[0.4 * TRIANGLE]
)
REAL = np.clip(random_field(resolution=90, seed=5)[:53] / 6 + 0.5, 0, 1)
IMPORTED = Settings(mode="HEIGHTMAP", heightmap={"sea_level": 0.2})
TERRAINS = {
    **{name: (preset(name, seed=77), {}) for name in built_in()},
    **{name: (Settings(detail={"method": name}), {}) for name in ("OCTAVES", "DIAMOND_SQUARE", "CIRCULANT")},
    "tiling plain": (Settings(mode="PLAIN", plain={"tile": True, "sea_level": 0.3}), {}),
    "drawn": (Settings(), {"guides": GUIDES, "erosion_mask": [[0, 1], [0, 0]]}),
    "drawn atoll": (preset("atoll"), {"guides": GUIDES}),
    "oblong import": (IMPORTED, {"heightmap": REAL}),
    "drawn import": (IMPORTED, {"heightmap": REAL.T, "guides": GUIDES, "erosion_mask": [[0, 1], [0, 0]]}),
}


def check_exports(chosen, arrays, resolution, folder):
    heights = generate(chosen.updated({"resolution": resolution}), **arrays).heights
    span = float(np.ptp(heights))
    export_heightmap(
        chosen, folder / "a.png", target="PNG", resolution=resolution, **dict.fromkeys(MAPS, True), **arrays
    )
    facts = json.loads((folder / "a.png.json").read_text())
    metres = np.asarray(Image.open(folder / "a.png"))[::-1] / 65535 * (facts["highest_m"] - facts["lowest_m"])
    np.testing.assert_allclose(metres + facts["lowest_m"], heights, atol=span / 60_000 + 1e-6 * chosen.size)
    assert {Image.open(folder / f"a_{name}.png").size for name in MAPS} == {heights.shape[::-1]}
    splat, snow = (np.asarray(Image.open(folder / f"a_{name}.png"), int) for name in ("splat", "layer_snow"))
    assert (splat.sum(-1) + snow == 255).all()

    export_gltf(chosen, folder / "a.glb", resolution=resolution, triangles=600, sea=True, **arrays)
    glb = Glb(folder / "a.glb")
    assert sum(len(glb.values(name, "indices")) for name in glb.nodes) <= 3 * 600
    error, top = glb.nodes["Island"]["extras"]["max_error_m"], glb.values("Island", "POSITION")[:, 1].max()
    assert heights.max() - top <= 1.001 * error + 1e-6 * chosen.size


@pytest.mark.parametrize("name", TERRAINS)
def test_each_terrain_with_each_export(name, tmp_path):
    chosen, arrays = TERRAINS[name]
    check_exports(chosen, arrays, 67, tmp_path)
    assert_valid_gltf(tmp_path / "a.glb")
    for target, file, length in ("UNREAL", "b.r16", 127), ("UNITY", "b.raw", 129), ("GODOT", "c.r16", 256):
        export_heightmap(chosen, tmp_path / file, target=target, resolution=131, **arrays)
        levels = np.fromfile(tmp_path / file, "<u2")
        assert (len(levels), levels.min(), levels.max()) == (length**2, 0, 65535)


@settings(max_examples=12)
@given(extreme_settings, st.sampled_from([8, 11, 155]))
def test_the_sliders_ends_export_what_they_generate(tmp_path_factory, chosen, resolution):
    check_exports(chosen, {}, resolution, tmp_path_factory.mktemp("ends"))


@pytest.mark.parametrize("kind", ["CONTINENT", "OCEAN"])
def test_each_world_with_each_export(kind, tmp_path):
    chosen, region = preset("volcano", resolution=37, world={"kind": kind}), RegionExport(x=-1, columns=2, rows=1)
    for suffix in ".glb", ".png", ".r16", ".raw", ".exr":
        finish(region_steps(chosen, tmp_path / f"a{suffix}", region))
    assert_valid_gltf(tmp_path / "a.glb")
    facts = json.loads((tmp_path / "a_x0_y0.raw.json").read_text())
    levels = np.fromfile(tmp_path / "a_x0_y0.raw", "<u2").reshape(33, 33)
    metres = facts["lowest_m"] + levels / 65535 * (facts["highest_m"] - facts["lowest_m"])
    np.testing.assert_allclose(metres, generate_chunk(chosen, 0, 0).heights, atol=1e-4)
    assert np.array_equal(np.asarray(Image.open(tmp_path / "a_x0_y0.png"))[::-1], levels)

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from island_addon import Settings, export_gltf, export_heightmap, generate, random_field
from island_addon.core.blueprint import Blueprint
from island_addon.core.engine.steps import finish
from island_addon.core.formats.heightmap_export import heightmap_steps
from island_addon.core.formats.options import HeightmapExport
from island_addon.core.meshing.fitting import fit

from ..files import Glb, assert_valid_gltf

ISLAND = Settings(seed=7, size=1000)
SOUTH_WEST, SOUTH_EAST, NORTH_WEST, NORTH_EAST = -20, 10, 40, 100
SLAB = Settings(mode="HEIGHTMAP", size=1000, heightmap={"low": -20, "high": 100}, erosion={"enabled": False})
CORNERS = np.array([[0, 0.25], [0.5, 1]])


def facts(path):
    return json.loads(path.with_name(f"{path.name}.json").read_text())


def corners(rows):
    return rows[[0, 0, -1, -1], [0, -1, 0, -1]]


def test_unreal_reads_the_corners_north_first(tmp_path):
    export_heightmap(SLAB, path := tmp_path / "a.png", heightmap=CORNERS, target="UNREAL", resolution=500)
    values, numbers = np.asarray(Image.open(path), float), facts(path)["unreal"]
    assert values.shape == (505, 505)
    centimetres = (values - 32768) / 128 * numbers["scale_z"] + numbers["location_z"]
    assert corners(centimetres) / 100 == pytest.approx([NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST], abs=2e-3)
    assert numbers["scale_x"] * 504 == pytest.approx(100_000)


def test_unity_reads_the_corners_south_first(tmp_path):
    export_heightmap(SLAB, path := tmp_path / "a.raw", heightmap=CORNERS, target="UNITY", resolution=64)
    numbers = facts(path)["unity"]
    metres = np.fromfile(path, "<u2").reshape(65, 65) / 65536 * numbers["terrain_height"] + numbers["position_y"]
    assert corners(metres) == pytest.approx([SOUTH_WEST, SOUTH_EAST, NORTH_WEST, NORTH_EAST], abs=2e-3)
    assert numbers["terrain_width"] == 1000


def test_godot_reads_the_corners_north_first(tmp_path):
    export_heightmap(SLAB, path := tmp_path / "a.r16", heightmap=CORNERS, target="GODOT", resolution=256)
    low, high = facts(path)["godot"]["r16_range"]
    metres = low + np.fromfile(path, "<u2").reshape(256, 256) / 65535 * (high - low)
    assert corners(metres) == pytest.approx([NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST], abs=2e-3)


@pytest.mark.parametrize(("target", "green"), [("UNREAL", -1), ("PNG", 1)])
def test_the_heightmap_and_its_maps_show_the_eroded_island_alike(target, green, tmp_path):
    wanted = dict.fromkeys(("color", "normal", "flow", "splat", "hillshade"), True)
    export_heightmap(ISLAND, path := tmp_path / "a.png", target=target, resolution=253, **wanted)
    terrain = generate(ISLAND.updated({"resolution": 253, "attributes": {"flow": True, "biomes": True}}))
    maps = {name: np.asarray(Image.open(tmp_path / f"a_{name}.png"), float)[::-1] for name in wanted}
    step = np.ptp(terrain.heights) / 65535
    assert (
        np.abs(np.asarray(Image.open(path))[::-1] * float(step) + terrain.heights.min() - terrain.heights).max() < step
    )
    snow = np.asarray(Image.open(tmp_path / "a_layer_snow.png"), float)[::-1]
    assert maps["splat"].shape[-1] == (4 if target == "UNREAL" else 3)
    assert (maps["splat"][..., :3].sum(-1) + snow == 255).all()
    assert np.abs(snow / 255 - terrain.attributes["biome_snow"]).max() < 0.005
    assert np.abs(maps["flow"] / 255 - terrain.attributes["flow"]).max() < 0.005
    assert np.abs((maps["color"] / 255) ** 2.2 - terrain.colors[..., :3]).max() < 0.015
    assert np.corrcoef(maps["color"].ravel(), maps["hillshade"].ravel())[0, 1] > 0.8
    north, east = np.gradient(terrain.heights, 1000 / 252)
    normals = np.stack([-east, -north * green, np.ones_like(east)], -1)
    assert np.abs(maps["normal"] / 127.5 - 1 - normals / np.linalg.norm(normals, axis=-1, keepdims=True)).max() < 0.005


def test_side_files_are_replaced_only_if_they_are_ours(tmp_path):
    def export(**options):
        export_heightmap(ISLAND, tmp_path / "a.png", target="PNG", resolution=32, color=True, **options)

    export()
    export()
    for name in "a_color.png", "a.png.json":
        (tmp_path / name).write_text("mine")
        with pytest.raises(FileExistsError, match=name):
            export()
        assert (tmp_path / name).read_text() == "mine"
        export(overwrite=True)


def test_an_export_cancelled_at_any_step_leaves_everything_as_it_was(tmp_path):
    (path := tmp_path / "a.png").write_text("mine")
    options = HeightmapExport(target="PNG", resolution=16, normal=True)
    for steps_taken in range(1, 200):
        steps = heightmap_steps(Blueprint(ISLAND), path, options)
        if None in [next(steps, None) for _ in range(steps_taken)]:
            break
        steps.close()
        assert list(tmp_path.iterdir()) == [path]
        assert path.read_text() == "mine"
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.png", {"target": "UNITY"}, r"must end in \.raw"),
        ("a.raw", {"target": "UNITY", "resolution": 8000}, "8 to 4097 for UNITY"),
        ("a.png", {"target": "SOURCE"}, "one of UNREAL"),
        ("no/a.png", {}, "folder does not exist"),
    ],
)
def test_a_bad_export_is_refused(name, options, message, tmp_path):
    with pytest.raises((ValueError, OSError), match=message):
        export_heightmap(ISLAND, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def measured_error(heights, rows, columns, levels):
    """Each triangle rasterised by itself. The arguments after the first are [triangle, corner]."""
    worst = 0
    for ys, xs, zs in zip(rows, columns, levels, strict=True):
        y, x = np.mgrid[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1].reshape(2, -1)
        weights = np.linalg.solve([xs, ys, np.ones(3)], [x, y, np.ones(len(x))])
        worst = max(worst, np.abs(zs @ weights - heights[y, x])[weights.min(0) > -1e-9].max())
    return worst


@given(st.integers(0, 999), st.sampled_from([8, 9, 20, 33, 70]), st.floats(0, 2), st.sampled_from([0, 2, 50, 400]))
def test_an_adaptive_mesh_is_whole_and_its_error_true(seed, size, max_error, budget):
    heights = random_field("SPECTRAL", resolution=size, seed=seed)
    if seed % 3 == 0:  # flats and steps make ties, and points on edges
        heights = heights.round()
    triangles, error = finish(fit(heights, max_error, budget))
    rows, columns = np.divmod(triangles, size)
    assert error == pytest.approx(measured_error(heights, rows, columns, heights.take(triangles)), abs=1e-5)
    assert len(triangles) <= budget if budget else error <= max_error + 1e-6
    areas = (np.roll(rows, -1, 1) * columns - np.roll(columns, -1, 1) * rows).sum(1) / 2
    assert areas.min() > 0
    assert areas.sum() == (size - 1) ** 2
    edges = set(zip(triangles.ravel().tolist(), np.roll(triangles, 1, 1).ravel().tolist(), strict=True))
    for start, end in edges - {edge[::-1] for edge in edges}:
        assert any(a == b and a in {0, size - 1} for a, b in zip(divmod(start, size), divmod(end, size), strict=True))


def test_the_default_island_needs_a_twentieth_of_its_triangles():
    heights = generate(Settings(resolution=1025)).heights
    assert len(finish(fit(heights, 0.005 * Settings().height)).triangles) <= 0.05 * 2 * 1024**2


@pytest.mark.parametrize("colors", ["VERTEX", "TEXTURES"])
def test_a_game_mesh_keeps_its_budget_size_and_colours(colors, tmp_path):
    export_gltf(ISLAND, path := tmp_path / "a.glb", resolution=129, triangles=3000, levels=2, sea=True, colors=colors)
    assert_valid_gltf(path)
    glb, terrain = Glb(path), generate(ISLAND.updated({"resolution": 129}))
    counts = {name: len(glb.values(name, "indices")) // 3 for name in glb.nodes}
    assert 2900 < counts["Island_LOD0"] + counts["Island Sea"] <= 3000
    assert counts["Island_LOD1"] <= counts["Island_LOD0"] / 4
    name = "Island_LOD0"
    positions, triangles = glb.values(name, "POSITION"), glb.values(name, "indices").reshape(-1, 3)
    assert np.ptp(positions, axis=0)[[0, 2]] == pytest.approx(1000)
    rows, columns = glb.cells(name, 1000, 129)
    error = measured_error(terrain.heights, rows[triangles], columns[triangles], positions[triangles, 1])
    assert glb.nodes[name]["extras"]["max_error_m"] == pytest.approx(error, rel=1e-4)
    np.testing.assert_allclose(
        glb.values(name, "TEXCOORD_0") * 129 - 0.5, np.transpose([columns, 128 - rows]), atol=1e-3
    )
    if colors == "VERTEX":
        assert np.array_equal(glb.values(name, "COLOR_0"), terrain.colors[rows, columns, :3])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@pytest.mark.parametrize("level", ["Island_LOD0", "Island_LOD1"])
def test_the_normal_map_gives_the_lands_normals_even_on_recalculated_ones(level, tmp_path):
    export_gltf(ISLAND, path := tmp_path / "a.glb", resolution=129, triangles=4000, levels=2)
    glb, (north, east) = Glb(path), np.gradient(generate(ISLAND.updated({"resolution": 129})).heights, 1000 / 128)
    positions, triangles = glb.values(level, "POSITION").astype(float), glb.values(level, "indices").reshape(-1, 3)
    rows, columns = glb.cells(level, 1000, 129)
    true = unit(np.stack([-east, np.ones_like(east), north], -1))[rows, columns]
    texel = glb.texture(level, "normalTexture")[::-1][rows, columns] / 127.5 - 1
    # Unweighted, unlike ours, as the plainest importer would. Shading the relief twice would miss by over 20°.
    recalculated, (a, b, c) = np.zeros_like(positions), positions[triangles.T]
    np.add.at(recalculated, triangles, unit(np.cross(b - a, c - a))[:, None])
    for normals, degrees in (glb.values(level, "NORMAL"), 0.5), (unit(recalculated), 7):
        tangents = unit(np.cross([0, 0, -1], normals))
        shaded = unit(np.einsum("vk,kvx->vx", texel, [tangents, np.cross(normals, tangents), normals]))
        assert np.degrees(np.arccos((shaded * true).sum(1).clip(-1, 1))).mean() < degrees
    np.testing.assert_allclose(
        glb.values(level, "TANGENT")[:, :3], unit(np.cross([0, 0, -1], glb.values(level, "NORMAL"))), atol=1e-5
    )


def test_wear_and_deposits_honour_the_erosion_mask():
    settings = ISLAND.updated({"attributes": {"wear": True, "deposit": True}})
    maps = generate(settings, erosion_mask=np.repeat([[0] * 64 + [1] * 64], 128, 0)).attributes
    for name in "wear", "deposit":
        assert maps[name][:, :64].max() > 0 == maps[name][:, 64:].max()

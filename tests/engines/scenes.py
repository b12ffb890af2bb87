"""The glTF files that both viewers open, and what they must see in them."""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from PIL import Image, ImageDraw

from island_addon import Settings, generate
from island_addon.cli import main

from ..files import Glb

ISLAND = Settings(seed=7, size=1000, resolution=65)
FILES = {
    "textures": ["--triangles=4000"],
    "levels": ["--triangles=4000", "--levels=3"],
    "facets": ["--triangles=4000", "--set=faceted=true"],
    "vertex_colors": ["--colors=vertex", "--triangles=4000"],
    "vertex_facets": ["--colors=vertex", "--triangles=4000", "--set=faceted=true"],
    "region": ["--tiles=0,0", "--world=ocean"],
    "region_textures": ["--tiles=0,0", "--world=ocean", "--colors=textures"],
}


def export(folder, name):
    words = ["--seed=7", "--set=size=1000", "--resolution=65", "--gltf", str(folder / f"{name}.glb")]
    assert main([*words, *FILES[name]]) == 0


def export_all(folder):
    for name in FILES:
        export(folder, name)
    (folder / "names.json").write_text(json.dumps(list(FILES)))


def assert_is_the_land(name, seen):
    """`seen` has the visible meshes' count, and the first one's vertices in the viewer's space, where Y is up."""
    assert seen["meshes"] == (2 if "region" in name else 1)
    x, height, z = np.reshape(seen["vertices"], (-1, 3)).T
    assert (x.min(), x.max(), z.min(), z.max()) == pytest.approx((-500, 500, -500, 500))
    if "region" not in name:
        rows, columns = (np.rint((each / 1000 + 0.5) * 64).astype(int) for each in (-z, x))
        np.testing.assert_allclose(height, generate(ISLAND).heights[rows, columns], atol=0.02)


@cache
def facets_from_above():
    """Draws the file's triangles, each of which must have the colour of one of the land's vertices under it."""
    with TemporaryDirectory() as folder:
        export(Path(folder), "vertex_facets")
        glb = Glb(Path(folder, "vertex_facets.glb"))
    (node,) = glb.nodes
    corners, picture, colors = (
        glb.values(node, "indices").reshape(-1, 3),
        Image.new("F", (1024, 1024)),
        generate(ISLAND).colors,
    )
    triangles = (glb.values(node, each)[corners] for each in ("POSITION", "NORMAL", "COLOR_0"))
    for places, normals, inks in zip(*triangles, strict=True):
        columns, rows = np.rint((places[:, ::2] / 1000 + 0.5) * 64).astype(int).T
        assert np.abs(colors[64 - rows, columns, :3] - inks[0, :3]).max(1).min() < 0.005
        outline = list(zip(16 * columns, 16 * rows, strict=True))
        ImageDraw.Draw(picture).polygon(outline, float(inks[:, :3].mean() * normals[0, 1]))
    # A pixel's centre lies on a cell's diagonal, and a graphics card gives it to the triangle on the right.
    return np.asarray(picture)[8::16, 10::16]


def brightness(name, pixels):
    """Of a picture from straight above, north up, under a sun there that shows level ground in its own colour.

    Returns its mean against the expected one, and their correlation.
    """
    linear = np.where(pixels > 10, (pixels / 269 + 0.0521) ** 2.4, pixels / 3294)[..., :3].mean(-1)
    if "region" in name:  # its south-west corner is open sea
        return linear[-4:, :4].mean() / np.mean(ISLAND.palette.deep_water), 1
    terrain = generate(ISLAND)
    north, east = np.gradient(terrain.heights, 1000 / 64)
    lit = terrain.colors[..., :3].mean(-1) / np.sqrt(1 + north**2 + east**2)
    expected = ((lit[1:, 1:] + lit[:-1, 1:] + lit[1:, :-1] + lit[:-1, :-1]) / 4)[::-1]
    expected = facets_from_above() if name == "vertex_facets" else expected
    return linear.mean() / expected.mean(), np.corrcoef(linear.ravel(), expected.ravel())[0, 1]

"""Our files in a real Godot 4. GODOT names the program, and xvfb-run gives it a screen."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from island_addon import export_heightmap, generate

from .scenes import FILES, ISLAND, assert_is_the_land, brightness, export_all

pytestmark = pytest.mark.skipif(not os.environ.get("GODOT"), reason="Godot was not run: GODOT is not set")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    export_all(folder := tmp_path_factory.mktemp("godot"))
    export_heightmap(ISLAND, folder / "land.exr", target="GODOT", resolution=256, splat=True)
    (folder / "project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_name("look.gd"), folder)
    subprocess.run([os.environ["GODOT"], "--headless", "--path", folder, "--import"], check=True, timeout=120)
    return folder


@pytest.fixture(scope="module", params=["gl_compatibility", "forward_plus"])
def renderer(project, request):
    words = "--audio-driver", "Dummy", "--rendering-method", request.param, "--path", project, "-s", "look.gd"
    run = subprocess.run(["xvfb-run", "-a", os.environ["GODOT"], *words], capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    if request.param == "forward_plus" and "Forward+" not in run.stdout:
        pytest.skip("Godot's Forward+ renderer was not run: there is no Vulkan driver")
    return request.param


@pytest.mark.parametrize("name", FILES)
def test_one_level_of_the_land_is_there_and_lit(project, renderer, name):
    assert_is_the_land(name, json.loads((project / "seen.json").read_text())[name])
    ratio, likeness = brightness(name, np.asarray(Image.open(project / f"{name}.png"), float))
    if renderer == "gl_compatibility" and name in {"vertex_colors", "vertex_facets", "region"} and 0.05 < ratio < 0.2:
        pytest.xfail("Godot's Compatibility renderer takes glTF's linear vertex colours for sRGB")
    assert ratio == pytest.approx(1, abs=0.15)
    assert likeness > 0.9


def test_heights_weights_and_control_bits_arrive_unchanged(project, renderer):
    heights = np.fromfile(project / "land.floats", "<f4").reshape(256, 256)
    assert np.array_equal(heights[::-1], generate(ISLAND.updated({"resolution": 256})).heights)
    assert (project / "land_control.floats").read_bytes()[-1024:] == (project / "land_control.exr").read_bytes()[-1024:]
    base = np.fromfile(project / "land_control.floats", "<u4") >> 22
    assert {1, 1 << 5} <= set(base.tolist())  # the first is a subnormal float, which is easily flushed to 0
    written, imported = (np.asarray(Image.open(project / name)) for name in ("land_splat.png", "imported_splat.png"))
    assert np.array_equal(written, imported[..., :3])

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from island_addon import Guides, Settings, generate, load_settings, preset
from island_addon.cli import main

from ..files import Glb, assert_valid_gltf

ROOT = Path(__file__).parents[2]
WITHOUT_BPY = "import sys; sys.modules['bpy'] = None; from island_addon.cli import run; run()"


def island(*arguments, code="from island_addon.cli import run; run()"):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)


def test_the_main_job(tmp_path):
    pytest.importorskip("bpy")
    done = island("--seed", 7, "--render", tmp_path / "a.png", "--gltf", tmp_path / "a.glb", "--width", 160)
    assert done.returncode == 0, done.stderr
    red, green, blue = np.asarray(Image.open(tmp_path / "a.png"), int).reshape(-1, 3).T
    assert ((green > red) & (green > blue)).mean() > 0.1
    assert (blue > green).mean() > 0.3
    assert_valid_gltf(tmp_path / "a.glb")
    glb = Glb(tmp_path / "a.glb")
    assert np.array_equal(glb.values("Island", "COLOR_0"), generate(Settings(seed=7)).colors[..., :3].reshape(-1, 3))


def test_exports_need_no_bpy_and_renders_say_that_they_do(tmp_path):
    assert (
        island(
            "--heightmap", tmp_path / "a.raw", "--resolution", 33, "--gltf", tmp_path / "a.glb", code=WITHOUT_BPY
        ).returncode
        == 0
    )
    assert (tmp_path / "a.raw").stat().st_size == 2 * 33 * 33
    refused = island("--render", tmp_path / "a.png", code=WITHOUT_BPY)
    assert refused.returncode == 2
    assert "'bpy' extra" in refused.stderr


def test_seeds_are_shared_among_processes(tmp_path):
    done = island(
        "--seeds", "1-3,9", "--jobs", 2, "--save-settings", tmp_path / "s{seed}.json", "--sheet", tmp_path / "all.png"
    )
    assert done.returncode == 0, done.stderr
    assert "[4/4]" in done.stdout
    assert [load_settings(tmp_path / f"s{seed}.json").seed for seed in (1, 2, 3, 9)] == [1, 2, 3, 9]
    assert Image.open(tmp_path / "all.png").size == (512, 512)


def test_a_failing_worker_fails_the_batch(tmp_path):
    (tmp_path / "s_2.json").mkdir()
    done = island("--seeds", "1-2", "--jobs", 2, "--save-settings", tmp_path / "s.json")
    assert done.returncode == 1
    assert "s_2.json: it is a folder" in done.stderr


def test_any_parameter_can_be_set(tmp_path):
    changes = "coast.warp=.3", "erosion.enabled=false", "palette.snow=#ffffff", "detail.method=octaves", "height=1"
    assert (
        main(["--preset", "mesa", *(f"--set={each}" for each in changes), "--save-settings", str(tmp_path / "s.json")])
        == 0
    )
    expected = {
        "coast.warp": 0.3,
        "erosion.enabled": False,
        "palette.snow": (1, 1, 1),
        "detail.method": "OCTAVES",
        "relief": 0.2,
    }
    assert load_settings(tmp_path / "s.json") == preset("mesa").updated(expected)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--seed 1", "name an output"),
        ("--gltf a.obj", "must end in .glb"),
        ("--gltf a.glb --resolution 5000", "8 to 4097"),
        ("--gltf a.glb --preset moon", "one of ARCHIPELAGO"),
        ("--gltf a.glb --set wrap=1", "no parameter 'wrap'"),
        ("--gltf a.glb --seeds 5-1", "must rise"),
        ("--gltf a.glb --splat", "--splat needs --heightmap"),
        ("--gltf a.glb --world ocean", "choose its chunks with --tiles"),
        ("--gltf a.glb --set world.kind=ocean", "needs --world or --tiles"),
        ("--gltf a.glb --settings none.json", "none.json"),
    ],
)
def test_bad_arguments_exit_with_2(arguments, message, capsys):
    assert main(arguments.split()) == 2
    assert message in capsys.readouterr().err


DRAWING = {
    "coasts": [[[-2, -1], [2, -1], [1.5, 1.5], [-1.5, 1.5]]],
    "ridges": [[[-1, 1, 0.3], [1, 1, 0.5]]],
    "rivers": [[[0, 0.6], [0.3, -1.2]]],
    "sites": [[[-1.2, -0.6, 0.3], [-0.7, -0.6, 0], [-0.7, -0.2, 0], [-1.2, -0.2, 0]]],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_drawn_island(encoding, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(DRAWING, indent=1), encoding, newline="\r\n")
    assert main(["--guides", str(tmp_path / "a.json"), "--gltf", str(tmp_path / "a.glb")]) == 0
    heights = Glb(tmp_path / "a.glb").values("Island", "POSITION")[:, 1]
    assert np.array_equal(heights, generate(guides=Guides(**DRAWING)).heights.ravel())


def test_a_drawn_island_keeps_its_curves_in_a_blend(tmp_path):
    pytest.importorskip("bpy")
    (tmp_path / "a.json").write_text(json.dumps(DRAWING))
    report = "print(len(bpy.data.curves), *(each.co.z for each in bpy.data.meshes['Island'].vertices), flush=True)"
    code = f"import bpy, os; from island_addon.cli import main; main(); {report}; os._exit(0)"
    done = island("--guides", tmp_path / "a.json", "--blend", tmp_path / "a.blend", code=code)
    curves, *heights = map(float, done.stdout.splitlines()[-1].split())
    assert curves == 4
    assert heights == pytest.approx(generate(guides=Guides(**DRAWING)).heights.ravel(), abs=1e-5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "expected an object"),
        ('{"coast": []}', "unknown key 'coast'"),
        ('{"rivers": 3}', "must be a list of curves"),
        ('{"rivers": [[0, 0], [1, 1]]}', "shape [point, 2]"),
        ('{"rivers": [[[0, 0], [1, 1, 1]]]}', "all of two numbers"),
        ('{"rivers": [[["0", 0], [1, 1]]]}', "all of two numbers"),
        ('{"rivers": [[[0, 0], [1e300, 1]]]}', "the grid only 2.5 m"),
        ('{"rivers": [[[1, 1], [1, 1]]]}', "at least 2 different points"),
        ('{"rivers": [[[0, 0], [1, NaN]]]}', "not finite"),
        ('{"sites": [[[0, 0], [1, 1]]]}', "at least 3 different points"),
        ('{"ridges": [[[0, 0], [1, 1]]]}', "need mode ISLAND"),
    ],
)
def test_a_bad_drawing_is_refused_by_name(text, message, tmp_path, capsys):
    (tmp_path / "a.json").write_text(text)
    assert main(["--guides", str(tmp_path / "a.json"), "--set=mode=plain", "--gltf", str(tmp_path / "a.glb")]) == 2
    assert message in capsys.readouterr().err.partition("a.json: ")[2]


def test_a_scene_that_cannot_be_built_is_not_written(tmp_path):
    pytest.importorskip("bpy")
    (tmp_path / "a.json").write_text(json.dumps(DRAWING))
    done = island("--guides", tmp_path / "a.json", "--set=size=4000", "--blend", tmp_path / "a.blend")
    assert (done.returncode, (tmp_path / "a.blend").exists()) == (1, False)
    assert "encloses no land" in done.stderr


def test_no_output_replaces_an_input(tmp_path, capsys):
    (path := tmp_path / "a.raw").write_bytes(data := bytes(range(128)))
    assert main(["--import", str(path), "--heightmap", str(path)]) == 2
    assert "would replace the input a.raw" in capsys.readouterr().err
    assert path.read_bytes() == data


def test_help(capsys):
    assert main(["--help"]) == main(["--parameters"]) == 0
    assert "erosion.talus_angle = 40.0" in capsys.readouterr().out

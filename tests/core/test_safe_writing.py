"""A failed, killed or impossible job costs the user nothing."""

import subprocess
import sys
from pathlib import Path

import pytest

from island_addon import Settings, export_heightmap
from island_addon.core.disk.files import replacing

resource = pytest.importorskip("resource")
ROOT = Path(__file__).parent.parent.parent


def island(*words, limits=()):
    def limited():
        for kind, most in limits:
            resource.setrlimit(kind, (most, most))

    command = [sys.executable, "-m", "island_addon", *map(str, words)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, preexec_fn=limited)


@pytest.mark.parametrize(
    ("option", "name"), [("--render", "a.png"), ("--render", "a.jpg"), ("--blend", "a.blend"), ("--gltf", "a.glb")]
)
def test_a_full_disk_keeps_the_old_file(option, name, tmp_path):
    pytest.importorskip("bpy")
    (path := tmp_path / name).write_bytes(b"old")
    run = island(option, path, "--width=200", "--samples=1", "--resolution=32", limits=[(resource.RLIMIT_FSIZE, 3000)])
    assert (run.returncode, path.read_bytes(), list(tmp_path.iterdir())) == (1, b"old", [path])
    assert "island: error:" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_world_that_cannot_fit_is_refused_with_the_estimate(tmp_path):
    pytest.importorskip("bpy")
    words = "--world=continent", "--resolution=513", "--set=world.distance=16", "--blend", tmp_path / "a.blend"
    run = island(*words, limits=[(resource.RLIMIT_DATA, 4 * 10**9)])
    assert run.returncode == 1
    assert "GB of memory, and there is 4.0 GB" in run.stderr


def test_the_next_export_clears_a_killed_one_and_nothing_else(tmp_path):
    code = "import os, pathlib, sys; from island_addon.core.disk.files import replacing\n"
    code += "with replacing(pathlib.Path(sys.argv[1])) as path: path.write_text('half'); os.kill(os.getpid(), 9)"
    (mine := tmp_path / ".island-settings").mkdir()
    (mine / "notes.txt").write_text("mine")
    subprocess.run([sys.executable, "-c", code, tmp_path / "killed.png"], cwd=ROOT)
    assert len(list(tmp_path.iterdir())) == 2
    with replacing(tmp_path / "slow.txt") as running:
        running.write_text("whole")
        assert island("--save-settings", tmp_path / "a.json").returncode == 0
    assert sorted(each.name for each in tmp_path.iterdir()) == [".island-settings", "a.json", "slow.txt"]


def test_our_own_earlier_map_is_replaced_until_the_user_changes_it(tmp_path):
    def export(seed, name="a.png", **maps):
        export_heightmap(Settings(seed=seed), tmp_path / name, target=name[2:].upper(), resolution=16, **maps)

    export(1, color=True)
    first = (tmp_path / "a_color.png").read_bytes()
    export(2)
    export(3)
    export(4, color=True)
    export(5, "a.exr", color=True)
    export(6, color=True)
    assert (tmp_path / "a_color.png").read_bytes() != first
    export(7)
    (tmp_path / "a_color.png").write_bytes(b"mine")
    with pytest.raises(FileExistsError, match="a_color"):
        export(8, color=True)

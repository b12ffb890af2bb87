"""A short run of random use. `.ci/run` makes a longer one, and another in a window."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def python(*words):
    return subprocess.run([sys.executable, *words], cwd=ROOT, capture_output=True, text=True, timeout=100)


@pytest.fixture(autouse=True)
def needs_bpy():
    pytest.importorskip("bpy")


@pytest.mark.parametrize("seed", [3, 5])
def test_random_use_with_undo(seed):
    run = python("-m", "tests.sequences", str(seed), "1", "200")
    assert (run.returncode, "Traceback" in run.stderr) == (0, False), run.stdout[-600:] + run.stderr[-3000:]
    assert "200 actions passed" in run.stdout


def test_undo_after_streaming_is_safe_with_the_add_on_off():
    code = """import bpy, island_addon
island_addon.register()
bpy.ops.mesh.island_world_add()
bpy.context.object.data.island.world.distance = 1
bpy.ops.island.fly_over()
for x in range(3):
    bpy.data.objects["Cube"].location.x = x
    bpy.ops.ed.undo_push()
bpy.context.scene.frame_set(250)
island_addon.unregister()
bpy.ops.ed.undo()
assert all(each.data for each in bpy.data.collections["Collection"].objects)"""
    assert python("-c", code).returncode == 0


@pytest.mark.parametrize("then", ["bpy.ops.mesh.island_add()", "island_addon.unregister()"])
def test_the_bpy_module_exits_cleanly(then):
    assert python("-c", f"import bpy, island_addon; island_addon.register(); {then}").returncode == 0

"""Drives a real Blender window through add, drag, undo, a slow rebuild and Esc, and checks each.

With the extension installed, run: blender -p 0 0 1600 1000 --enable-event-simulate --python tests/window/drive.py
It exits with 0 when all is well. Where `xwd` exists, it leaves screenshots in the working folder.
"""

import importlib
import os
import shutil
import subprocess
import time
import traceback
from pathlib import Path

import bpy
import numpy as np

PACKAGE = next(name for name in bpy.context.preferences.addons.keys() if name.endswith("island_addon"))  # noqa: SIM118
addon = importlib.import_module(PACKAGE)
live, arrays, properties = (importlib.import_module(f"{PACKAGE}.blender.{n}") for n in ("live", "arrays", "properties"))
step_seconds = []


def window():
    return bpy.context.window_manager.windows[0]


def view():
    return next(area for area in window().screen.areas if area.type == "VIEW_3D")


def sidebar():
    return next(region for region in view().regions if region.type == "UI")


def mesh():
    return bpy.data.objects["Island"].data


def move(x, y):
    window().event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
    yield


def press(key, **options):
    middle = {"x": view().x + view().width // 3, "y": view().y + view().height // 2}
    window().event_simulate("MOUSEMOVE", "NOTHING", **middle)
    window().event_simulate(key, "PRESS", **middle, **options)
    window().event_simulate(key, "RELEASE", **middle)
    yield from range(2)


def drag(from_right, from_top, by=0):
    x, y = sidebar().x + sidebar().width - from_right, sidebar().y + sidebar().height - from_top
    yield from move(x + 1, y)
    yield from move(x, y)
    window().event_simulate("LEFTMOUSE", "PRESS", x=x, y=y)
    yield
    for part in range(1, 5 * bool(by)):
        yield from move(x + by * part // 4, y)
    window().event_simulate("LEFTMOUSE", "RELEASE", x=x + by, y=y)
    yield from range(2)


def screenshot(name):
    view().tag_redraw()
    yield from range(3)
    if shutil.which("xwd"):
        subprocess.run(["xwd", "-root", "-silent", "-out", f"{name}.xwd"], check=True)


def heights():
    return arrays.read(mesh(), "position")[:, 2]


def is_whole():
    return np.array_equal(heights(), addon.generate(properties.read_settings(mesh().island)).heights.ravel())


def settle():
    while live.jobs:
        yield


def preview():
    while not mesh().island.previewing:
        assert live.jobs, "the rebuild showed no preview"
        yield


def timed(function):
    def wrapper(*arguments):
        start = time.perf_counter()
        function(*arguments)
        step_seconds.append(time.perf_counter() - start)

    return wrapper


SEED_ROW, HEIGHT_ROW, PRESET_ROW = 76, 143, 52


def small_island():
    for key in "ESC", "DEL", "F3":
        yield from press(key)
    for letter in "island":
        yield from press(letter.upper(), unicode=letter)
    for key in "RET", "N":
        yield from press(key)
    yield from range(3)
    sidebar().active_panel_category = "Island"
    yield from screenshot("added")
    assert view().spaces.active.shading.color_type == "VERTEX"
    assert is_whole()

    before = heights()
    yield from drag(140, HEIGHT_ROW, 40)
    assert heights().max() > before.max()
    assert is_whole()
    yield from press("Z", ctrl=True)
    assert np.array_equal(heights(), before)
    yield from press("Z", ctrl=True, shift=True)
    assert heights().max() > before.max()
    yield from press("Z", ctrl=True)

    yield from press("D", shift=True)
    yield from press("RET")
    assert len(bpy.data.objects["Island.001"].children) == 1
    yield from press("DEL")
    assert sorted(each.name for each in bpy.data.objects if each.type == "MESH") == ["Island", "Island Sea"]
    for _ in range(2):
        yield from press("Z", ctrl=True)

    yield from drag(160, PRESET_ROW)
    yield from screenshot("presets")
    yield from press("ESC")
    yield from press("TAB")
    yield from screenshot("edit-mode")
    yield from press("TAB")


def large_island():
    mesh().island.resolution = 1024
    yield from settle()
    with bpy.context.temp_override(window=window()):
        bpy.ops.ed.undo_push(message="Resolution")
    before = heights()

    live._advance = timed(live._advance)
    yield from drag(150, SEED_ROW, 30)
    yield from preview()
    yield from screenshot("preview")
    yield from settle()
    print(f"longest of {len(step_seconds)} steps at 1024: {1e3 * max(step_seconds):.0f} ms", flush=True)
    assert mesh().island.seed != 0
    assert is_whole()
    yield from screenshot("refined")

    yield from press("Z", ctrl=True)
    yield from settle()
    assert np.array_equal(heights(), before)
    yield from press("Z", ctrl=True, shift=True)
    yield from settle()
    assert mesh().island.seed != 0
    assert is_whole()

    seed, before = mesh().island.seed, heights()
    mesh().island.seed = 901
    yield from preview()
    yield from press("ESC")
    assert not live.jobs
    assert mesh().island.seed == seed
    assert np.array_equal(heights(), before)

    mesh().island.seed = 902
    yield from preview()
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("saved.blend").absolute()), copy=True)
    Path("saved.blend").unlink()
    assert is_whole()


def renders_and_exports():
    mesh().island.resolution = 600
    yield from settle()
    mesh().island.seed = 903
    with bpy.context.temp_override(window=window()):
        bpy.ops.wm.ply_export(filepath="island.ply")
    Path("island.ply").unlink()
    assert is_whole()

    rendered = []
    bpy.app.handlers.render_pre.append(lambda *_: rendered.append(bool(live.jobs)))
    scene = bpy.data.scenes[0]
    scene.render.engine, scene.render.resolution_percentage = "BLENDER_WORKBENCH", 10
    bpy.context.preferences.view.render_display_type = "NONE"
    mesh().island.seed = 904
    yield from press("F12")
    while not rendered or bpy.app.is_job_running("RENDER"):
        yield
    assert rendered == [False]


def script():
    yield from small_island()
    yield from large_island()
    yield from renders_and_exports()
    print("window checks passed", flush=True)


def tick(steps=script()):  # noqa: B008
    try:
        next(steps)
    except StopIteration:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    return 0.02 if live.jobs else 0.12


bpy.app.timers.register(tick, first_interval=1, persistent=True)

"""Drives a real Blender window through add, drag, undo, slow rebuilds, drawing, sculpting and worlds.

`.ci/window` runs it. With a Blender of your own and the extension installed, run:
blender -p 0 0 1600 1000 --enable-event-simulate --python tests/window/drive.py
It exits with 0 when all is well. Where `xwd` exists, it leaves screenshots in the working folder.
PARTS in the environment names which parts to run after the first.
"""

import importlib
import os
import shutil
import subprocess
import sys
import time
import traceback
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Euler

PACKAGE = next(name for name in bpy.context.preferences.addons.keys() if name.endswith("island_addon"))  # noqa: SIM118
addon = importlib.import_module(PACKAGE)
live, arrays, stored = (
    importlib.import_module(f"{PACKAGE}.blender.{n}") for n in ("sync.live", "geometry.arrays", "storage.stored")
)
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
    return np.array_equal(heights(), addon.generate(stored.read_settings(mesh().island)).heights.ravel())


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
    yield
    assert len(bpy.data.objects["Island.001"].children) == 2
    yield from press("DEL")
    yield
    assert sorted(each.name for each in bpy.data.objects if each.type == "MESH") == [
        "Island",
        "Island Sea",
        "Island Water",
    ]
    for _ in range(2):
        yield from press("Z", ctrl=True)

    yield from drag(160, PRESET_ROW)
    yield from screenshot("presets")
    yield from press("ESC")
    yield from press("TAB")
    yield from screenshot("edit-mode")
    yield from press("TAB")


FIRST_SECTION, SECTION_STEP = 314, 28


def sections():
    """Opens each in turn, for a look."""
    for number in reversed(range(7)):
        yield from drag(150, FIRST_SECTION + number * SECTION_STEP)
        yield from screenshot(f"section-{number}")
        yield from drag(150, FIRST_SECTION + number * SECTION_STEP)


def kilometres():
    """A 4 km island for Unity, and an export that Esc cancels."""
    region = view().spaces.active.region_3d
    distance, mesh().island.size = region.view_distance, 4000
    yield from settle()
    assert abs(region.view_distance / distance - 800) < 1
    yield from screenshot("four-kilometres")
    for name, resolution in ("cancelled", 4097), ("land", 513):
        options = {"filepath": str(Path(f"{name}.raw").absolute()), "resolution": resolution, "splat": True}
        yield from through_browser(bpy.ops.island.export_heightmap, "export", target="UNITY", **options)
        if name == "cancelled":
            yield from press("ESC")
            assert not list(Path().glob(".island-*"))
    while not Path("land_splat.png").exists():
        yield
    assert not list(Path().glob("cancelled*"))
    yield from through_browser(
        bpy.ops.island.export_gltf,
        "game-mesh",
        filepath=str(Path("land.glb").absolute()),
        triangles=20_000,
        resolution=257,
    )
    while not Path("land.glb").exists():
        yield
    yield from through_browser(bpy.ops.island.import_heightmap, "import", filepath=str(Path("land.raw").absolute()))
    yield from settle()
    assert round(bpy.data.objects["land"].dimensions.x) == 4000
    yield from screenshot("imported")
    yield from press("DEL")
    yield from in_view(bpy.ops.mesh.island_add)
    assert region.view_distance == 6.5
    yield from press("DEL")
    bpy.context.view_layer.objects.active = bpy.data.objects["Island"]
    region.view_distance, mesh().island.size = 800 * distance, 5
    yield from settle()


def masked():
    """Reading weights makes data-blocks, which must not keep the scene busy."""
    bpy.data.objects["Island"].vertex_groups.new(name="Mask").add(range(8000), 1, "REPLACE")
    before, mesh().island.erosion_mask = heights(), "Mask"
    yield from range(4)
    assert not np.array_equal(heights(), before)
    updates = []
    bpy.app.handlers.depsgraph_update_post.append(lambda *_: updates.append(1))
    yield from range(5)
    assert not updates
    mesh().island.erosion_mask = ""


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


def stroke(points):
    """Drags through points given in the island's own X and Y."""
    region = next(each for each in view().regions if each.type == "WINDOW")
    places = [
        location_3d_to_region_2d(region, view().spaces.active.region_3d, (each.real, each.imag, 0)) for each in points
    ]
    pixels = [{"x": region.x + round(x), "y": region.y + round(y)} for x, y in places]
    yield from move(**pixels[0])
    window().event_simulate("LEFTMOUSE", "PRESS", **pixels[0])
    for pixel in pixels[1:]:
        yield from move(**pixel)
    window().event_simulate("LEFTMOUSE", "RELEASE", **pixels[-1])
    yield from range(3)
    yield from settle()


def in_view(operator, *arguments, wait=True, **options):
    region = next(each for each in view().regions if each.type == "WINDOW")
    with bpy.context.temp_override(window=window(), area=view(), region=region):
        operator(*arguments, **options)
    yield from range(2 * wait)


def arc(centre, radius, start, end, count):
    return centre + radius * np.exp(1j * np.radians(np.linspace(start, end, count)))


def drawn_island():
    """The tutorial in the docs."""
    mesh().island.resolution = 256
    yield from settle()
    yield from press("NUMPAD_7")
    view().spaces.active.region_3d.view_distance = 8
    yield from range(4)
    yield from in_view(bpy.ops.island.draw_guide, kind="COAST")
    yield from stroke([*arc(0, 1.95, -45, 225, 16), *arc(-0.75j, 0.85, 215, -35, 10), 1.38 - 1.3j])
    yield from screenshot("tutorial-coast")
    grid = heights().reshape(256, 256)
    assert grid[90, 128] < 0 < grid[190, 128]
    yield from in_view(bpy.ops.island.draw_guide, kind="RIDGE")
    yield from stroke(arc(0, 1.4, 0, 180, 9))
    assert 0.45 < heights().max() < 0.65, "a first ridge gets the island's height"
    yield from in_view(bpy.ops.island.draw_guide, kind="SITE")
    yield from stroke(arc(0.38j, 0.27, 0, 350, 10))
    yield from press("TAB")
    assert np.ptp(heights().reshape(256, 256)[142:152, 123:133]) == 0
    region = view().spaces.active.region_3d
    region.view_perspective, region.view_rotation = "PERSP", Euler((0.9, 0, 0)).to_quaternion()
    region.view_distance = 6
    yield from screenshot("tutorial-site")

    for each in bpy.data.objects:
        each.select_set(each.name == "Island")
    bpy.context.view_layer.objects.active = bpy.data.objects["Island"]
    before = heights()
    yield from in_view(bpy.ops.object.mode_set, mode="SCULPT")
    if not bpy.context.tool_settings.sculpt.brush:  # some distributions ship none
        bpy.data.brushes.new("Draw", mode="SCULPT").asset_mark()
        yield from range(8)
        yield from in_view(
            bpy.ops.brush.asset_activate, asset_library_type="LOCAL", relative_asset_identifier="Brush/Draw"
        )
    yield from stroke(arc(0, 1.1, 20, 80, 8))
    yield from in_view(bpy.ops.object.mode_set, mode="OBJECT")
    assert not np.array_equal(heights(), before)
    mesh().island.seed = 3
    yield from settle()
    assert mesh().island.sculpting
    assert not live.holds


def through_browser(operator, picture, **options):
    yield from in_view(operator, "INVOKE_DEFAULT", **options)
    yield from screenshot(picture)
    browser = bpy.context.window_manager.windows[-1]
    with bpy.context.temp_override(window=browser, area=browser.screen.areas[0]):
        bpy.ops.file.execute()
    yield from range(3)


def world():
    def chunks():
        return {each.name for each in bpy.data.objects if each.name.startswith("Chunk")}

    bpy.data.batch_remove([each for each in bpy.data.objects if each.type in {"MESH", "CURVE"}])
    yield from in_view(bpy.ops.mesh.island_world_add)
    bpy.data.objects["World"].data.island.world.distance = 2
    region = view().spaces.active.region_3d
    region.view_location, region.view_distance = (50, 0, 0), 22
    while len(chunks()) != 21 or "Chunk 12 1" not in chunks():
        yield
    yield from screenshot("world")
    options = {"filepath": str(Path("tiles.png").absolute()), "target": "UNREAL", "columns": 1, "rows": 1}
    yield from through_browser(bpy.ops.island.export_region, "region", **options)
    while not Path("tiles_x0_y0.png").exists():
        yield
    with bpy.context.temp_override(window=window()):
        for number in 1, 2:
            bpy.data.objects["World"]["step"] = number
            bpy.ops.ed.undo_push(message="Step")
    region.view_location = 0, 0, 0
    while "Chunk -2 0" not in chunks():
        yield
    yield from press("Z", ctrl=True)
    assert bpy.data.objects["World"]["step"] == 1, "streaming added an undo step"

    scene, frames = bpy.data.scenes[0], []
    scene.camera.rotation_euler, scene.frame_start, scene.frame_end = (0, 0, 0), 2, 3
    for frame in 1, 3:
        scene.camera.location = -40 * frame, 0, 8
        scene.camera.keyframe_insert("location", frame=frame)
    scene.render.engine, scene.render.resolution_percentage = "BLENDER_WORKBENCH", 5
    scene.render.film_transparent, scene.render.filepath = True, str(Path("frame").absolute())
    bpy.context.preferences.view.render_display_type = "NONE"
    bpy.app.handlers.render_write.append(lambda *_: frames.append(scene.frame_current))
    yield from press("F12", ctrl=True)
    while len(frames) < 2 or bpy.app.is_job_running("RENDER"):
        yield
    for path in Path().glob("frame*.png"):
        assert min(bpy.data.images.load(str(path.absolute())).pixels[:][3::4]) == 1


def moved_guide():
    """Esc puts back a guide that was moved, as it does a slider."""
    mesh().island.resolution = 1024
    yield from in_view(bpy.ops.island.make_editable, kind="COAST")
    yield from settle()
    guide, before = bpy.data.objects["Island Coast"], heights()
    for in_edit_mode in True, False:
        if in_edit_mode:
            yield from press("A")
        points = [each.co[:] for each in guide.data.splines[0].bezier_points]
        yield from in_view(bpy.ops.transform.translate, value=(0.2, 0, 0), wait=False)
        yield from preview()
        yield from press("ESC")
        assert not live.jobs
        assert guide.location.x == 0
        assert [each.co[:] for each in guide.data.splines[0].bezier_points] == points
        assert np.array_equal(heights(), before)
        if in_edit_mode:
            yield from press("TAB")
    yield from press("DEL")
    bpy.context.view_layer.objects.active = bpy.data.objects["Island"]
    yield from settle()
    assert is_whole()


def older_land():
    """Appended from a file of release 0.2.0."""
    with bpy.data.libraries.load(str(Path(__file__).parents[1] / "fixtures" / "format-2.blend")) as (_, loaded):
        loaded.objects = ["Island"]
    bpy.context.collection.objects.link(old := loaded.objects[0])
    old.location.z, bpy.context.view_layer.objects.active = 1, old
    yield from range(4)
    before = arrays.read(old.data, "position")
    old.data.island.palette.grass = 0.5, 0.3, 0.1
    yield from settle()
    yield from screenshot("older-land")
    assert np.array_equal(arrays.read(old.data, "position"), before)
    yield from in_view(bpy.ops.island.regenerate)
    assert not np.array_equal(arrays.read(old.data, "position"), before)
    for each in *old.children, old:
        bpy.data.objects.remove(each)
    bpy.context.view_layer.objects.active = bpy.data.objects["Island"]
    yield from range(4)


def random_use():
    """The sequences of tests/sequences, with the window's own timers and keys."""
    first, seeds, actions = map(int, os.environ.get("SEQUENCES", "0 2 75").split())
    sys.path.append(str(Path(__file__).parents[2]))
    bpy.context.preferences.system.viewport_aa = "OFF"  # a software renderer draws it
    for seed in range(first, first + seeds):
        print("seed", seed, flush=True)
        yield from importlib.import_module("tests.sequences.use").Use(seed, Path.cwd()).run(actions)


PARTS = (
    "sections kilometres masked large_island moved_guide renders_and_exports drawn_island older_land world random_use"
)


def script():
    yield from small_island()
    for part in os.environ.get("PARTS", PARTS).split():
        yield from globals()[part]()
    print("window checks passed", flush=True)


def tick(steps=script()):  # noqa: B008
    try:
        next(steps)
    except StopIteration:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    return 0.02 if live.jobs or "tests.sequences.use" in sys.modules else 0.12


bpy.app.timers.register(tick, first_interval=1, persistent=True)

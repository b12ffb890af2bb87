"""The tests use the extension as users get it: built, validated and installed."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

import pytest

import build_zip

FOLDER = tempfile.TemporaryDirectory()
os.environ["BLENDER_USER_RESOURCES"] = FOLDER.name
os.environ["GALLIVM_PERF"] = "nopt"  # without a graphics card, Mesa would spend far longer optimising EEVEE's shaders
bpy = pytest.importorskip("bpy")
PACKAGE = "bl_ext.user_default.island_addon"


@pytest.fixture(scope="session")
def archive():
    path = build_zip.build(Path(FOLDER.name))
    bpy.ops.extensions.package_install_files(filepath=str(path), repo="user_default", enable_on_install=True)
    yield path
    bpy.ops.preferences.addon_disable(module=PACKAGE)
    FOLDER.cleanup()


@pytest.fixture(scope="session")
def blank(archive):
    """A file with nothing but the shared materials, which take longer to make than most tests do."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.island_add(seed=7, resolution=32)
    bpy.ops.object.delete()
    bpy.context.view_layer.update()
    bpy.ops.wm.save_as_mainfile(filepath=(path := f"{FOLDER.name}/blank.blend"))
    return path


@pytest.fixture(autouse=True)
def empty_file(blank, capfd):
    bpy.ops.wm.read_homefile(filepath=blank, load_ui=False)
    yield
    sys.stderr.flush()
    assert "Traceback" not in "".join(capfd.readouterr()), "Blender only prints what a callback raises"


@pytest.fixture
def addon():
    """Imports a module of the installed copy."""
    return lambda name: importlib.import_module(f"{PACKAGE}.{name}")


@pytest.fixture
def island():
    bpy.ops.mesh.island_add(seed=7, resolution=32)
    return bpy.context.object

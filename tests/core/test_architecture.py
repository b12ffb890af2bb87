import ast
import re
import subprocess
import sys
from pathlib import Path

import island_addon

PACKAGE = Path(island_addon.__file__).parent
# A module may import only from its own place in this list, or a later one.
LAYERS = [
    ("cli",),
    ("blender",),
    ("core.formats", "core.tracing"),
    ("core.scenery",),
    ("core.pipeline", "core.blueprint", "core.world", "core.origin"),
    ("core.outputs", "core.terrain"),
    ("core.recipe",),
    ("core.sources",),
    ("core.surface",),
    ("core.finishing", "core.features", "core.handwork"),
    ("core.erosion",),
    ("core.hydrology", "core.meshing"),
    ("core.fields", "core.mosaic"),
    ("core.state", "core.inputs", "core.params"),
    ("core",),
]


def imports():
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((".".join(parts), False, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = [*(parts[: -node.level] if node.level else []), *filter(None, [node.module])]
                yield from ((".".join(parts), bool(node.level), ".".join([*base, alias.name])) for alias in node.names)


def layer(module):
    matches = (number for number, names in enumerate(LAYERS) for name in names if f"{module}.".startswith(f"{name}."))
    return next(matches, -1)


def test_imports_go_one_way():
    upward = [(module, target) for module, own, target in imports() if own and layer(target) < layer(module)]
    assert upward == [("cli.outputs", "register")]


def test_only_what_blender_ships_is_imported():
    allowed = {"numpy", "zstandard", *sys.stdlib_module_names} - {"threading", "multiprocessing", "concurrent"}
    for module, own, target in imports():
        blender = set() if module.startswith("core") else {"bpy", "bpy_extras", "mathutils"}
        assert own or target.split(".")[0] in allowed | blender, module


def test_generating_does_not_load_bpy():
    code = "import sys, island_addon; island_addon.generate(); print('bpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=PACKAGE.parent, text=True).strip() == "False"


def test_one_module_makes_and_frees_data_blocks():
    making = re.compile(r"bpy\.data\.(\w+\.(new|remove)|batch_remove)\(|\.objects\.(un)?link\(|(?<!node)\.parent = ")
    assert [path.name for path in PACKAGE.rglob("*.py") if making.search(path.read_text("utf-8"))] == ["blocks.py"]

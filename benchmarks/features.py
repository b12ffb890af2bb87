"""Every feature through each interface, in ms. Run: python -m benchmarks.features [SIZE ...]

The sidebar and the script make a new seed; the command starts a process, and writes a 16-bit PNG if it has no
other output. A dash means that the interface lacks the feature.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np

import island_addon as islands
from island_addon.blender.geometry import arrays
from island_addon.blender.islands import add_island
from island_addon.blender.parts import guides

from .baseline import geometry_nodes_terrain
from .timing import evaluated, fresh_seeds

CHANGES = {
    "default": {},
    "no erosion": {"erosion.enabled": False},
    "landforms": {"landform.scatter": 0.6, "landform.lagoon": 0.2, "landform.crater": 0.5, "terraces.strength": 0.6},
    "fjords": {"erosion.fjords": 0.9},
    "warped octaves": {"detail.method": "OCTAVES", "detail.warp": 0.5},
    "diamond-square": {"detail.method": "DIAMOND_SQUARE"},
    "circulant": {"detail.method": "CIRCULANT"},
    "plain": {"mode": "PLAIN"},
    "tiling plain": {"mode": "PLAIN", "plain.tile": True},
    "all attributes": {f"attributes.{name}": True for name in vars(islands.Settings.attributes)},
}
RING = np.exp(1j * np.linspace(0, 6, 12))
CURVES = {
    "COAST": 1.8 * RING,
    "RIDGE": np.array([-1 + 0.5j, 1 + 0.6j]),
    "RIVER": np.array([0.3j, 0.2 - 0.8j, -2j]),
    "SITE": 0.3 * RING - 0.8 - 0.5j,
}
MAPS = "color", "normal", "flow", "splat", "hillshade"


def command(*words):
    return lambda seed: subprocess.run(
        [sys.executable, "-m", "island_addon", f"--seed={seed}", *map(str, words)], check=True, capture_output=True
    )


def sidebar(settings, prepare=lambda island: None, heightmap=None, then=lambda: None):
    island = add_island(bpy.context, settings, heightmap=heightmap)
    prepare(island)
    return evaluated(lambda seed: (setattr(island.data.island, "seed", seed), then()))


def script(settings, function=islands.generate, *arguments, **options):
    return lambda seed: function(settings.updated({"seed": seed}), *arguments, **options)


def features(size, folder):
    """Each is a name, then a job for the sidebar, the script and the command. Jobs are made as they are needed."""
    base, png = islands.Settings(resolution=size), ("--resolution", size, "--heightmap", folder / "a.png")
    for name, changes in CHANGES.items():
        sets = [f"--set={key}={value}" for key, value in changes.items()]
        yield name, sidebar(base.updated(changes)), script(base.updated(changes)), command(*png, *sets)

    lines = {kind: np.stack([each.real, each.imag, 0 * each.real], 1) for kind, each in CURVES.items()}
    drawn = islands.Guides(**{guides.KINDS[kind]: [line] for kind, line in lines.items()})
    draw = lambda island: [guides.add_guide(island, kind, [line]) for kind, line in lines.items()]  # noqa: E731
    (drawing := folder / "drawing.json").write_text(json.dumps(vars(drawn), default=np.ndarray.tolist))
    yield "four guides", sidebar(base, draw), script(base, guides=drawn), command(*png, "--guides", drawing)
    yield "sculpted and painted", sidebar(base, work_by_hand), None, None
    mask = np.tri(size)
    yield "erosion mask", sidebar(base, add_mask), script(base, erosion_mask=mask), None

    real = islands.random_field(resolution=size) / 12 + 0.5
    (real.clip(0, 1) * 65535).astype("<u2").tofile(raw := folder / "real.raw")
    imported = base.updated({"mode": "HEIGHTMAP"})
    eroded = command(*png, "--import", raw, "--set=erosion.enabled=true")
    yield "eroded import", sidebar(imported, heightmap=real), script(imported, heightmap=real), eroded

    small = islands.Settings()
    for name, function, path, options in (
        (
            "heightmap with five maps",
            "export_heightmap",
            folder / "b.png",
            {"target": "PNG", **dict.fromkeys(MAPS, True)},
        ),
        ("glTF of 20,000 triangles", "export_gltf", folder / "b.glb", {"triangles": 20_000}),
    ):
        flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in options.items()]
        options["resolution"], operator = size, getattr(bpy.ops.island, function)
        yield (
            name,
            sidebar(small, then=lambda: operator(filepath=str(path), **options)),  # noqa: B023
            script(small, getattr(islands, function), path, **options),
            command("--resolution", size, f"--{function.removeprefix('export_')}", path, *flags),
        )


def work_by_hand(island):
    for name in "position", "Color":
        values = arrays.read(island.data, name)
        values[: len(values) // 2, 2] += 0.1
        arrays.write(island.data, name, values)
    bpy.ops.island.new_seed()  # which turns the edits into layers


def add_mask(island):
    island.vertex_groups.new(name="Mask").add(range(len(island.data.vertices) // 2), 1, "REPLACE")
    island.data.island.erosion_mask = "Mask"


def median_ms(job, runs):
    if job is None:
        return "-"
    times = []
    for _ in range(runs + (runs > 1)):
        start = time.perf_counter()
        job(next(fresh_seeds))
        times.append(1e3 * (time.perf_counter() - start))
    return f"{statistics.median(times[-runs:]):.0f}"


def main(sizes, folder):
    print(f"Blender {bpy.app.version_string}, numpy {np.__version__}")
    for size in sizes:
        runs = 5 if size < 256 else 2 if size < 2000 else 1
        bpy.ops.wm.read_homefile(use_empty=True)
        print(f"{size:5} GN {median_ms(evaluated(geometry_nodes_terrain(size)), runs + 1)}; sidebar, script, command")
        bpy.ops.wm.read_homefile(use_empty=True)
        median_ms(sidebar(islands.Settings(resolution=size)), 3 * runs)  # the cache is slower while it first fills
        bpy.ops.wm.read_homefile(use_empty=True)
        for name, *jobs in features(size, folder):
            print(f"{size:5} {name:26}", *(f"{median_ms(job, runs):>7}" for job in jobs), flush=True)
            bpy.ops.wm.read_homefile(use_empty=True)


if __name__ == "__main__":
    islands.register()
    try:
        with tempfile.TemporaryDirectory() as temporary:
            main([int(size) for size in sys.argv[1:]] or [128, 1024, 4096], Path(temporary))
    finally:
        islands.unregister()

"""From assigning a property to an evaluated mesh, against GN. Run: python -m benchmarks.sidebar [SIZE ...]"""

import sys
import time

import bpy
import numpy as np

import island_addon
from island_addon.blender.islands import add_island
from island_addon.blender.sync.rebuild import Rebuild
from island_addon.core.params.presets import built_in
from island_addon.core.pipeline import NO_INPUTS

from .baseline import geometry_nodes_terrain
from .timing import evaluated, fresh_seeds, median_ms, report


def changing(path, value, resolution, preset="TEMPERATE", erosion=None):
    bpy.ops.mesh.island_add(resolution=resolution, preset=preset)
    island = bpy.context.object.data.island
    if erosion is not None:
        island.erosion.enabled = erosion
    group, _, name = path.rpartition(".")
    return evaluated(lambda run: setattr(getattr(island, group) if group else island, name, value(run)))


def reseeding(mode, resolution):
    survey = np.clip(island_addon.random_field(resolution=1025, seed=1) / 7 + 0.5, 0, 1)
    settings = island_addon.Settings(mode=mode, resolution=resolution)
    island = add_island(bpy.context, settings, heightmap=survey if mode == "HEIGHTMAP" else None).data.island
    return evaluated(lambda run: setattr(island, "seed", run))


def dragging(kind, resolution):
    bpy.ops.mesh.island_add(resolution=resolution)
    bpy.ops.island.make_editable(kind=kind)
    guide = bpy.context.object
    return evaluated(lambda run: setattr(guide.location, "x", 0.1 * share(run)))


def share(run):
    return run % 997 / 997


def main(sizes):
    print(f"Blender {bpy.app.version_string}, numpy {np.__version__}")
    for resolution in sizes:
        bpy.ops.wm.read_homefile(use_empty=True)
        jobs = {
            "GN": evaluated(geometry_nodes_terrain(resolution)),
            "new seed": changing("seed", int, resolution),
            "new seed, no erosion": changing("seed", int, resolution, erosion=False),
            "new seed, plain": reseeding("PLAIN", resolution),
            "new seed, import": reseeding("HEIGHTMAP", resolution),
            "valleys": changing("erosion.valleys", share, resolution),
            "colour": changing("palette.grass", lambda run: (share(run), 0.3, 0.1), resolution),
            "moisture": changing("biomes.moisture", share, resolution),
            "drag the coast": dragging("COAST", resolution),
            "drag the ridges": dragging("RIDGE", resolution),
        }
        report(resolution, median_ms(jobs, rounds=15 if resolution < 256 else 4))
    for resolution in sizes[:2]:
        bpy.ops.wm.read_homefile(use_empty=True)
        names = dict.fromkeys(["TEMPERATE", *built_in()])
        report(resolution, median_ms({name: changing("seed", int, resolution, name) for name in names}, rounds=2))
    longest_steps(sizes[-1])


def longest_steps(resolution):
    """What a window would wait for between two redraws."""
    bpy.ops.mesh.island_add(resolution=resolution)
    mesh = bpy.context.object.data
    for name, sizes in ("new seed", [resolution] * 6), ("new resolution", [resolution - 1, resolution] * 3):
        longest = []
        for size in sizes:
            settings = island_addon.Settings(resolution=size, seed=next(fresh_seeds))
            steps = Rebuild(lambda: mesh, settings, NO_INPUTS).steps(at_once=False)
            moments = [time.perf_counter(), *(time.perf_counter() for _ in steps), time.perf_counter()]
            longest.append(round(1e3 * np.diff(moments).max()))
        print(f"{resolution:5} {name}: the longest step of each rebuild took {longest} ms")


if __name__ == "__main__":
    island_addon.register()
    try:
        main([int(size) for size in sys.argv[1:]] or [128, 512, 1024])
    finally:
        island_addon.unregister()

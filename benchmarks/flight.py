"""Flies over 1,000 chunks of each world, in the steps that a window takes. Run: python -m benchmarks.flight"""

import time
from pathlib import Path

import bpy
import numpy as np

import island_addon
from island_addon.blender.world import streaming

from .baseline import geometry_nodes_terrain
from .timing import evaluated, median_ms


def fly(kind):
    bpy.ops.wm.read_homefile(use_empty=True)
    gn = median_ms({"GN": evaluated(geometry_nodes_terrain(128))})["GN"]
    bpy.ops.mesh.island_world_add(seed=41_000, kind=kind)
    world, steps = bpy.context.object, []
    across = 2 * world.data.island.world.distance + 1
    for column in range(1, 1000 // across + 2):
        done = False
        while not done:
            start = time.perf_counter()
            done = streaming.update(world, (column, 0), start + streaming.SLICE)
            steps.append(1e3 * (time.perf_counter() - start))
        if column % 37 == 0:
            megabytes = int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6
            print(f"  after {column * across} chunks: {len(bpy.data.meshes)} meshes, {megabytes:.0f} MB")
    each = sum(steps) / (column * across)
    print(f"{kind}: {each:.1f} ms a chunk, {each / gn:.2f} × GN; longest step {np.max(steps):.0f} ms")


if __name__ == "__main__":
    print(f"Blender {bpy.app.version_string}, numpy {np.__version__}")
    island_addon.register()
    try:
        fly("CONTINENT")
        fly("OCEAN")
    finally:
        island_addon.unregister()

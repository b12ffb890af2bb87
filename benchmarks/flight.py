"""Fills each world, then flies over 1,000 chunks, in the steps that a window takes. Run: python -m benchmarks.flight"""

import itertools
import time
from pathlib import Path

import bpy
import numpy as np

import island_addon
from island_addon.blender.world import streaming

from .baseline import geometry_nodes_terrain
from .timing import evaluated, fresh_seeds, median_ms


def streamed(world, column):
    """The milliseconds of each step."""
    steps, done = [], False
    while not done:
        start = time.perf_counter()
        done = streaming.update(world, (column, 0), start + streaming.SLICE)
        steps.append(1e3 * (time.perf_counter() - start))
    return steps


def fly(kind, distance):
    bpy.ops.wm.read_homefile(use_empty=True)
    gn = median_ms({"GN": evaluated(geometry_nodes_terrain(128))})["GN"]
    bpy.ops.mesh.island_world_add(seed=next(fresh_seeds), kind=kind)
    world = bpy.context.object
    world.data.island.world.distance = distance
    filling = streamed(world, -1000)
    count, across = sum(each.name.startswith("Chunk") for each in bpy.data.objects), 2 * distance + 1
    columns = range(-999, -999 + 1000 // across)
    flying = list(itertools.chain.from_iterable(streamed(world, column) for column in columns))
    fill, flight = sum(filling) / count, sum(flying) / (len(columns) * across)
    megabytes = int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6
    print(
        f"{kind}, distance {distance}: a chunk takes {fill:.1f} ms to fill the view and {flight:.1f} ms in flight"
        f" ({flight / gn:.2f} × GN); longest step {np.max(filling + flying):.0f} ms; {megabytes:.0f} MB",
        flush=True,
    )


if __name__ == "__main__":
    print(f"Blender {bpy.app.version_string}, numpy {np.__version__}")
    island_addon.register()
    for kind, distance in itertools.product(("CONTINENT", "OCEAN"), (4, 8, 16)):
        fly(kind, distance)

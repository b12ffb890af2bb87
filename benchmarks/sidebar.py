"""From assigning a property to an evaluated mesh, against GN. Run: python -m benchmarks.sidebar [SIZE ...]"""

import sys

import bpy
import numpy as np

import island_addon
from island_addon.core.presets import built_in

from .baseline import geometry_nodes_terrain
from .timing import median_ms


def evaluated(change):
    def job(run):
        change(run)
        bpy.context.view_layer.update()

    return job


def changing(path, value, resolution, preset="TEMPERATE", erosion=None):
    bpy.ops.mesh.island_add(resolution=resolution, preset=preset)
    island = bpy.context.object.data.island
    if erosion is not None:
        island.erosion.enabled = erosion
    group, _, name = path.rpartition(".")
    return evaluated(lambda run: setattr(getattr(island, group) if group else island, name, value(run)))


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
            "colour": changing("palette.grass", lambda run: (share(run), 0.3, 0.1), resolution),
            "moisture": changing("biomes.moisture", share, resolution),
        }
        times = median_ms(jobs, rounds=15 if resolution < 256 else 4)
        for name, ms in times.items():
            print(f"{resolution:5} {name:22} {ms:8.1f} ms {ms / times['GN']:5.2f} x GN")
    bpy.ops.wm.read_homefile(use_empty=True)
    times = median_ms({name: changing("seed", int, sizes[0], name) for name in built_in()})
    for name, ms in times.items():
        print(f"{sizes[0]:5} {name:22} {ms:8.1f} ms {ms / times['TEMPERATE']:5.2f} x default")


if __name__ == "__main__":
    island_addon.register()
    try:
        main([int(size) for size in sys.argv[1:]] or [128, 512, 1024])
    finally:
        island_addon.unregister()

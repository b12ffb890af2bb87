"""Render time of today's look against 0.2.0's, on the same land from the same camera.

Run: python -m benchmarks.render FILE, with a file that release 0.2.0 wrote:
island --seed 40000 --resolution 512 --blend FILE
"""

import os
import sys
import time

import bpy

import island_addon

VIEWS = "AIR", "SEA", "SHORE", "RIVER", "SUMMIT"
WIDTH, HEIGHT, SAMPLES, ROUNDS = 480, 270, 16, 2


def seconds(path: str, view: str, new_look: bool) -> float:
    bpy.ops.wm.open_mainfile(filepath=path)
    scene = bpy.context.scene
    bpy.context.view_layer.objects.active = bpy.data.objects["Island"]
    scene.render.engine, scene.render.resolution_x, scene.render.resolution_y = "CYCLES", WIDTH, HEIGHT
    # The denoiser costs both the same, and would hide their difference.
    scene.cycles.samples, scene.cycles.use_denoising = SAMPLES, False
    bpy.ops.island.set_up_scene(view=view)
    if new_look:
        bpy.ops.island.new_look()
    start = time.perf_counter()
    bpy.ops.render.render()
    return time.perf_counter() - start


if __name__ == "__main__":
    island_addon.register()
    for view in VIEWS:
        rounds = [[seconds(sys.argv[1], view, each) for each in (False, True)] for _ in range(ROUNDS)]
        old, new = map(min, zip(*rounds, strict=True))
        print(f"{view:7} 0.2.0 {old:5.1f} s   now {new:5.1f} s   {new / old:4.2f} × 0.2.0", flush=True)
    os._exit(0)

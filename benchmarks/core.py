"""The core against its peers. Run: python -m benchmarks.core

Martini is included where NODE_PATH leads to npm's @mapbox/martini.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import fastscapelib
import numpy as np

from island_addon import Settings, export_heightmap, generate, random_field
from island_addon.core.engine.steps import finish
from island_addon.core.erosion.stream_power import incise
from island_addon.core.hydrology.depressions import drain
from island_addon.core.hydrology.dry_cells import DryCells
from island_addon.core.hydrology.routing import steepest_descent
from island_addon.core.meshing.fitting import fit

from .baseline import geometry_nodes_terrain
from .timing import evaluated, median_ms, report

MARTINI = """import(require.resolve('@mapbox/martini')).then(({default: Martini}) => {
    const heights = new Float32Array(require('fs').readFileSync(process.argv[1]).buffer), times = []; let mesh;
    for (let run = 0; run < 5; run++) {
        const start = performance.now();
        mesh = new Martini(1025).createTile(heights).getMesh(+process.argv[2]);
        times.push(performance.now() - start);
    }
    console.log(JSON.stringify([times.sort((a, b) => a - b)[2], mesh.triangles.length / 3]));
})"""
ALONE = """import time, island_addon as i
i.generate(i.Settings(resolution=1024)); start = time.perf_counter(); {}
print(time.perf_counter() - start, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])"""


def routing(resolution):
    heights = generate(Settings(seed=41_000, resolution=resolution, erosion={"enabled": False})).heights
    doubles = heights.astype(float)
    grid = fastscapelib.RasterGrid(list(heights.shape), [1.0, 1.0], fastscapelib.NodeStatus.FIXED_VALUE)
    graph = fastscapelib.FlowGraph(grid, [fastscapelib.SingleFlowRouter(), fastscapelib.MSTSinkResolver()])
    land, near = heights > 0, heights > 0
    for axis in 0, 1:
        near = near | np.roll(near, 1, axis) | np.roll(near, -1, axis)
    graph.mask, graph.base_levels = ~near, np.flatnonzero(near & ~land).tolist()
    eroder = fastscapelib.SPLEroder(graph, 0.1, 0.5, 1)

    def peer(_):
        graph.update_routes(doubles)
        eroder.erode(doubles, graph.accumulate(1.0), 1)

    def ours(_):
        network, levels = drain(heights, steepest_descent(heights, DryCells.of(heights > 0)))
        incise(heights, network, levels, 0.1)

    report(resolution, median_ms({"fastscapelib": peer, "routing and stream power": ours}))


def fields():
    jobs = {"GN": evaluated(geometry_nodes_terrain(1024))}
    for method in "SPECTRAL", "OCTAVES", "DIAMOND_SQUARE", "CIRCULANT":
        jobs[method] = lambda seed, method=method: random_field(method, resolution=1024, seed=seed)
    jobs["CIRCULANT, new roughness"] = lambda run: random_field("CIRCULANT", 1024, 0.7 + run % 97 / 2000)
    report(1024, median_ms(jobs, rounds=2))


def exports(folder):
    jobs = {
        "generate": lambda seed: generate(Settings(seed=seed, resolution=2017)),
        "export for Unreal": lambda seed: export_heightmap(Settings(seed=seed), folder / "a.png", resolution=2017),
    }
    report(2017, median_ms(jobs, rounds=1))
    for seed in 0, *range(41_000, 41_004):
        heights, error = generate(Settings(seed=seed, resolution=1025)).heights, 0.005 * Settings().height
        times = median_ms({"adaptive mesh": lambda _, h=heights, e=error: finish(fit(h, e))}, rounds=1)
        counts = f"{len(finish(fit(heights, error)).triangles) / 2**21:.1%} of the triangles"
        if "NODE_PATH" in os.environ:
            heights.tofile(folder / "heights")
            ms, count = json.loads(subprocess.check_output(["node", "-e", MARTINI, folder / "heights", str(error)]))
            times, counts = {"Martini": ms, **times}, f"{counts}; Martini {count / 2**21:.1%}"
        report(1025, times)
        print(f"      {counts}")


def large(folder):
    for code in (
        "i.generate(i.Settings(seed=41_000, resolution=1024))",
        "i.generate(i.Settings(seed=41_000, resolution=4096))",
        f"i.export_heightmap(i.Settings(seed=41_000), {str(folder / 'b.png')!r}, resolution=8129)",
    ):
        seconds, kilobytes = subprocess.check_output([sys.executable, "-c", ALONE.format(code)]).split()
        print(f"{float(seconds):6.2f} s {int(kilobytes) * 1024 / 1e9:5.2f} GB  {code}")


if __name__ == "__main__":
    print(f"Blender {bpy.app.version_string}, numpy {np.__version__}")
    routing(512)
    routing(1024)
    fields()
    with tempfile.TemporaryDirectory() as temporary:
        exports(Path(temporary))
        large(Path(temporary))

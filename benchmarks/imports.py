"""From a 3601² elevation file to an evaluated mesh, against GN at 1024². Run: python -m benchmarks.imports"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIDE = 3601
FILES = {
    "N45E007.hgt": None,
    "deflate.tif": {"dtype": "float32", "compress": "DEFLATE", "predictor": 3, "tiled": True},
    "lzw.tif": {"dtype": "int16", "compress": "LZW"},
    "lzw_floats.tif": {"dtype": "float32", "compress": "LZW"},
    "sixteen.png": {"dtype": "uint16", "crs": None, "transform": None},
    "eight.png": {"dtype": "uint8", "crs": None, "transform": None},
    "grid.asc": {"dtype": "int16"},
}


def write_files(folder):
    import numpy as np
    import rasterio

    from island_addon import random_field

    heights = 1500 + 400 * random_field(resolution=SIDE, seed=40_000)
    heights[900:1000, 2000:2300] = -32768
    place = {"crs": "EPSG:4326", "transform": rasterio.Affine(1 / 3600, 0, 7, 0, -1 / 3600, 46)}
    for name, options in FILES.items():
        if not options:
            heights.astype(">i2").tofile(folder / name)
            continue
        values = (
            np.clip(heights * (20 if options["dtype"] == "uint16" else 0.08), 0, None) if ".png" in name else heights
        )
        with rasterio.open(folder / name, "w", width=SIDE, height=SIDE, count=1, **place | options) as file:
            file.write(values.astype(options["dtype"]), 1)


def time_import(path):
    """In a process of its own, so that the peak of memory is this import's."""
    import bpy

    import island_addon

    from .baseline import geometry_nodes_terrain
    from .timing import evaluated, median_ms

    island_addon.register()
    start = time.perf_counter()
    bpy.ops.island.import_heightmap(filepath=path)
    bpy.context.view_layer.update()
    seconds, gigabytes = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    gn = median_ms({"GN": evaluated(geometry_nodes_terrain(1024))}, rounds=1)["GN"]
    print(f"{Path(path).name:16} {seconds:.2f} s, {1e3 * seconds / gn:.1f} × GN, {gigabytes:.2f} GB", flush=True)


if __name__ == "__main__":
    if sys.argv[2:]:
        write_files(Path(sys.argv[1]))
    elif sys.argv[1:]:
        time_import(sys.argv[1])
    else:
        with tempfile.TemporaryDirectory() as folder:
            for words in [folder, "write"], *([str(Path(folder, name))] for name in FILES):
                subprocess.run([sys.executable, "-m", "benchmarks.imports", *words], check=True)

"""Makes the docs' pictures and the presets' thumbnails. Run: python -m docs.make_pictures [NAME ...]

Renders are the product's own; this script only lays them out and labels them.
"""

import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from PIL import Image, ImageDraw

import island_addon
from island_addon import Settings, preset, random_field
from island_addon.blender import headless
from island_addon.core.blueprint import Blueprint
from island_addon.core.formats.contact_sheet import tile
from island_addon.core.params.presets import FOLDER, built_in
from island_addon.core.scenery.viewpoints import Viewpoint

PICTURES = Path(__file__).with_name("pictures")
STRIPS = {
    "seed": (1, 5, 12, 15),
    "relief": (0.03, 0.07, 0.11, 0.2),
    "landform.elongation": (0, 0.3, 0.6, 1),
    "landform.plains": (0, 0.3, 0.6, 1),
    "landform.scatter": (0, 0.5, 0.75, 1),
    "landform.cone": (0, 0.3, 0.6, 1),
    "landform.lagoon": (0, 0.25, 0.5, 0.7),
    "ridges.branches": (1, 2, 3, 6),
    "coast.amplitude": (0, 0.15, 0.3, 0.5),
    "coast.exponent": (0.8, 1.1, 1.5, 2.5),
    "coast.warp": (0, 0.3, 0.6, 1),
    "detail.amount": (0, 0.3, 0.6, 1),
    "detail.roughness": (0, 0.3, 0.6, 0.9),
    "erosion.valleys": (0, 0.25, 0.5, 1),
    "erosion.gullies": (0, 0.25, 0.5, 1),
    "erosion.floors": (0, 0.3, 0.6, 1),
    "rock.patches": (0, 0.3, 0.6, 1),
    "erosion.fjords": (0, 0.3, 0.6, 1),
    "water.rivers": (0, 0.3, 0.6, 1),
    "terraces.strength": (0, 0.4, 0.7, 1),
    "shore.beaches": (0, 0.3, 0.6, 1),
    "biomes.moisture": (0.1, 0.4, 0.6, 0.9),
    "biomes.temperature": (0.1, 0.35, 0.55, 1),
}


def captured(settings, width, height, samples, path, view="AIR"):
    headless.render(headless.island_alone(Blueprint(settings)), path, width, height, samples, Viewpoint(view=view))
    return Image.open(path).convert("RGB")


def sheet(cells, columns, name, quality=72):
    width, height = next(iter(cells.values())).size
    whole = Image.new("RGB", (columns * width, -(-len(cells) // columns) * height))
    for place, (label, picture) in enumerate(cells.items()):
        corner = place % columns * width, place // columns * height
        whole.paste(picture, corner)
        ImageDraw.Draw(whole).text(
            (corner[0] + 6, corner[1] + 4), label, font_size=13, stroke_width=1, stroke_fill="black"
        )
    whole.save(PICTURES / f"{name}.jpg", quality=quality, optimize=True)


def hero(scratch):
    captured(Settings(seed=12, resolution=1024), 1280, 720, 24, PICTURES / "island.jpg")


def gallery(scratch):
    cells = {}
    for name, each in built_in().items():
        settings = preset(name, seed=4, **({} if name == "LOW_POLY" else {"resolution": 512}))
        cells[each.name] = picture = captured(settings, 480, 300, 12, scratch / "preset.png")
        picture.crop((90, 0, 390, 300)).resize((128, 128), Image.LANCZOS).save(
            FOLDER / f"{name.lower()}.jpg", quality=85
        )
    sheet(cells, 2, "presets", 80)


def views(scratch):
    cells = {}
    for view in "AIR", "SEA", "SHORE", "RIVER", "SUMMIT":
        for seed, name in enumerate(("TEMPERATE", "FJORDS", "VOLCANO"), 201):
            settings = preset(name, seed=seed, resolution=512)
            cells[f"{name.title()}, {view.title()}"] = captured(settings, 480, 270, 12, scratch / "view.png", view)
    sheet(cells, 3, "views", 80)


def flight(scratch):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.island_world_add(seed=3)
    world = bpy.context.object
    world.data.island.resolution = 256
    headless.render(world, PICTURES / "flight.jpg", 1024, 576, 16, Viewpoint())


def strips(scratch):
    for path, values in STRIPS.items():
        # Erosion would hide what these do.
        base = Settings(seed=12, erosion={"enabled": not path.startswith(("detail", "ridges", "terraces"))})
        maps = (Image.fromarray(tile(Blueprint(base.updated({path: value})))) for value in values)
        sheet(
            {f"{value:g}": each.resize((180, 180), Image.LANCZOS) for value, each in zip(values, maps, strict=True)},
            4,
            path,
            65,
        )


def methods(scratch):
    """Each field, over its power spectrum on log-log axes and the line that theory gives."""
    size, beta = 1024, 3.5
    frequencies = np.hypot(np.arange(size // 2 + 1), np.fft.fftfreq(size, 1 / size)[:, None])
    edges, window = 2 ** np.arange(2, 8.6, 0.5), np.outer(*[np.hanning(size)] * 2)
    cells, plots = {}, {}
    for method in "SPECTRAL", "OCTAVES", "DIAMOND_SQUARE", "CIRCULANT":
        fields = [random_field(method, resolution=size, hurst=beta / 2 - 1, seed=seed) for seed in range(8)]
        lit = np.clip(0.5 + 0.12 * fields[0] + 4 * np.gradient(fields[0], axis=1), 0, 1)
        cells[method] = Image.fromarray(np.uint8(255 * lit)).resize((240, 240), Image.LANCZOS)
        power = np.mean([np.abs(np.fft.rfft2(each * window)) ** 2 for each in fields], 0)
        x = np.log2(edges[:-1])
        y = np.log2(np.histogram(frequencies, edges, weights=power)[0] / np.histogram(frequencies, edges)[0])
        y -= np.mean((y + beta * x)[2:-2])
        plot = Image.new("RGB", (480, 480), "#222")
        pen = ImageDraw.Draw(plot)
        pen.line([(40, 70), (40 + 6 * 66, 70 + 6 * beta * 17)], "#999", 3)
        for east, down in zip(40 + (x - 2) * 66, 70 - (y + 2 * beta) * 17, strict=True):
            pen.ellipse([east - 6, down - 6, east + 6, down + 6], "orange")
        plots[f"{method.lower()}: beta {-np.polyfit(x[2:-2], y[2:-2], 1)[0]:.2f}"] = plot.resize(
            (240, 240), Image.LANCZOS
        )
    sheet(cells | plots, 4, "methods", 80)


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    island_addon.register()
    try:
        with tempfile.TemporaryDirectory() as folder:
            for maker in hero, gallery, views, flight, strips, methods:
                if maker.__name__ in sys.argv[1:] or not sys.argv[1:]:
                    maker(Path(folder))
    finally:
        island_addon.unregister()

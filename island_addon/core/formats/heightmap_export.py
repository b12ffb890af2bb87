"""Writes a heightmap with its side file and maps: all of them, or none."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..files import replacing, with_suffix
from ..graph import Graph
from ..grid import Field, bands
from ..pipeline import results
from ..shape.plain import cropped
from ..source import Source
from ..stages import stage
from ..steps import Steps, part
from . import images, maps
from .engines import TARGETS, Extent, Target, nearest_size
from .maps import shaded_colors
from .options import MAPS, HeightmapExport
from .side_file import foreign_files, write_side_file

Pixels = NDArray[Any]


def heightmap_steps(source: Source, path: Path, options: HeightmapExport) -> Steps[str]:
    """Returns a sentence on what was written."""
    target = TARGETS[options.target]
    resolution = nearest_size(target.sizes, options.resolution, options.target)
    path = with_suffix(path, target.suffixes, options.target)
    wanted = [name for name in MAPS if getattr(options, name)]
    # Unreal takes one grey picture for each layer.
    layers = [f"layer_{name}" for name in maps.SPLAT if options.splat and options.target == "UNREAL"]
    names = {name: f"{path.stem}_{name}.png" for name in wanted + layers}
    if not options.overwrite and (foreign := foreign_files(path, map(path.with_name, names.values()))):
        listed = ", ".join(each.name for each in foreign)
        raise FileExistsError(f"{listed} would be overwritten. Choose another name, or turn Overwrite on")

    with replacing(path) as staged:
        heights, pictures = yield from part(_generate(source, resolution, wanted, target), 0, 0.8)
        covered = heights.shape
        pictures |= {name: pictures["splat"][..., channel] for channel, name in enumerate(layers)}
        if target.numbers and covered[0] != covered[1]:  # engines take only squares
            heights = _squared(heights, resolution)
            pictures = {name: _squared(pixels, resolution) for name, pixels in pictures.items()}
        low = float(heights.min())
        extent = Extent(source.width, resolution, low, max(float(heights.max()), low + 1e-6 * source.width))
        yield from part(write_heights(staged, heights if target.south_first else heights[::-1], extent), 0.8, 0.9)
        for name, pixels in pictures.items():
            with staged.with_name(names[name]).open("wb") as file:
                yield from part(images.write_png(file, pixels[::-1]), 0.9, 1)
        facts = facts_of(options, extent, heights.shape, covered)
        write_side_file(staged, facts, map(staged.with_name, names.values()), path.parent)
    return f"Wrote {path.name}, {heights.shape[1]} x {heights.shape[0]}; its scale is in {path.name}.json"


def _generate(
    source: Source, resolution: int, wanted: list[str], target: Target
) -> Steps[tuple[Field, dict[str, Pixels]]]:
    graph = Graph(source.settings, resolution, source.inputs)
    heights, spacing, cost = source.heights(graph), source.width / (resolution - 1), 15 * resolution**2
    recipes: dict[str, Pixels] = {
        "color": stage(images.to_srgb, cost)(graph.colors),
        "normal": stage(maps.normal_map, cost)(heights, (spacing, spacing), target.green_down),
        "flow": stage(images.to_bytes)(graph.map("flow")),
        "splat": stage(cropped)(stage(maps.splat_map, cost)(graph.form, graph.cover, resolution), graph.shape),
        "hillshade": stage(images.to_srgb, cost)(shaded_colors(source, resolution)),
    }
    heights, *pictures = yield from results.run(heights, *(recipes[name] for name in wanted))
    return heights, dict(zip(wanted, pictures, strict=True))


def _squared(values: Pixels, side: int) -> Pixels:
    return np.pad(values, [(0, side - values.shape[0]), (0, side - values.shape[1]), (0, 0)][: values.ndim], "edge")


def write_heights(path: Path, heights: Field, extent: Extent) -> Steps[None]:
    with path.open("wb") as file:
        if path.suffix.lower() == ".exr":
            yield from images.write_exr(file, heights)
            return
        levels = np.empty(heights.shape, np.uint16)
        for rows in bands(*heights.shape):
            levels[rows] = (heights[rows] - extent.low) * (65535 / (extent.high - extent.low)) + 0.5
        yield from (images.write_png if path.suffix.lower() == ".png" else images.write_raw)(file, levels)


def facts_of(
    options: HeightmapExport, extent: Extent, shape: tuple[int, ...], covered: tuple[int, ...]
) -> dict[str, Any]:
    target = TARGETS[options.target]
    facts: dict[str, Any] = {options.target.lower(): target.numbers(extent)} if target.numbers else {}
    facts |= {
        "columns": shape[1],
        "rows": shape[0],
        "first_row": "south" if target.south_first else "north",
        "size_m": extent.width,
        "lowest_m": extent.low,
        "highest_m": extent.high,
    }
    if covered != shape:
        facts["columns_and_rows_without_padding"] = covered[::-1]
    if options.splat:
        facts["splat_channels"] = list(maps.SPLAT)
    return facts

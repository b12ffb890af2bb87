"""Writes a heightmap with its side file and maps: all of them, or none."""

from pathlib import Path
from typing import Any

import numpy as np

from ..blueprint import Blueprint
from ..disk.files import replacing, with_suffix
from ..engine.steps import Steps, part
from ..handwork.carrying import Layout, nearest
from ..pipeline import results
from ..raster.grid import Field, bands
from ..raster.resampling import resample
from . import geokeys, images, maps
from .engines import TARGETS, Extent, nearest_size
from .geotiff import write_geotiff
from .maps import Pixels
from .options import USUAL_RESOLUTION, HeightmapExport
from .place import Place
from .side_file import foreign_files, write_side_file


def export_resolution(blueprint: Blueprint, options: HeightmapExport) -> int:
    imported = blueprint.inputs.heightmap if options.target == "GEOTIFF" and _is_imported(blueprint) else None
    usual = max(*imported.values.shape, 8) if imported else USUAL_RESOLUTION
    return nearest_size(options.target, options.resolution or usual, blueprint.width)


def heightmap_steps(blueprint: Blueprint, path: Path, options: HeightmapExport) -> Steps[str]:
    """Returns a sentence on what was written."""
    target, resolution = TARGETS[options.target], export_resolution(blueprint, options)
    path = with_suffix(path, target.suffixes, options.target)
    outputs = blueprint.outputs(resolution)
    recipes = {f"{path.stem}_{name}": each for name, each in maps.recipes(blueprint, outputs, options).items()}
    if not options.overwrite and (foreign := foreign_files(path, map(path.with_name, recipes))):
        listed = ", ".join(each.name for each in foreign)
        raise FileExistsError(f"{listed} would be overwritten. Choose another name, or turn Overwrite on")

    with replacing(path) as staged:
        heights, *pictures = yield from part(results.run(blueprint.scaled(outputs.heights), *recipes.values()), 0, 0.8)
        place = None
        if options.target == "GEOTIFF":
            heights, place = _in_place(blueprint, heights, resolution)
            pictures = [_fitted(each, heights.shape) for each in pictures]
        covered = heights.shape
        if target.numbers and covered[0] != covered[1]:  # engines take only squares
            heights, *pictures = (_squared(each, resolution) for each in (heights, *pictures))
        low = float(heights.min())
        extent = Extent(blueprint.width, resolution, low, max(float(heights.max()), low + 1e-6 * blueprint.width))
        yield from part(write_heights(staged, heights, extent, target.south_first, place), 0.8, 0.9)
        for name, pixels in zip(recipes, pictures, strict=True):
            with staged.with_name(name).open("wb") as file:
                write = images.write_exr if name.endswith(".exr") else images.write_png
                yield from part(write(file, pixels[::-1]), 0.9, 1)
        facts = facts_of(options.target, extent, heights.shape, covered)
        facts |= {"sea_level_m": blueprint.sea_level} if blueprint.sea_level else {}
        facts |= maps.splat_facts(options.target) if options.splat else {}
        write_side_file(staged, facts, map(staged.with_name, recipes), path.parent)
    report = f"Wrote {path.name}, {heights.shape[1]} x {heights.shape[0]}; its scale is in {path.name}.json"
    return report + magnification_note(facts)


def _is_imported(blueprint: Blueprint) -> bool:
    return blueprint.settings.mode == "HEIGHTMAP" and blueprint.inputs.heightmap is not None


def _in_place(blueprint: Blueprint, heights: Field, resolution: int) -> tuple[Field, Place]:
    """An import returns to its own kind of cells, to its datum, and to its coordinates."""
    shape, span, spacing = heights.shape, blueprint.settings.heightmap, blueprint.width / (max(heights.shape) - 1)
    place = Place(-complex(shape[1] - 1, shape[0] - 1) * spacing / 2, spacing, 1j * spacing, geokeys.LOCAL)
    if not _is_imported(blueprint) or not blueprint.inputs.heightmap:
        return heights, place
    values = blueprint.inputs.heightmap.values
    own = tuple(max(round((side - 1) * (resolution - 1) / (max(values.shape) - 1)), 1) + 1 for side in values.shape)

    def imported(shape: tuple[int, ...]) -> Field:
        return resample(values, shape, cubic=False) * ((span.high - span.low) * blueprint.scale[1])

    # Only what was changed passes through the square cells, so the rest is not blurred twice.
    heights = (
        imported(own) + resample(heights - imported(shape), own, cubic=False) + span.sea_level * blueprint.scale[1]
    )
    if not blueprint.place:
        return heights, place.with_shape(shape, own)
    # Its size is the place's own, however it was scaled to suit a scene.
    place = Place.from_json(blueprint.place)
    return heights * (place.height_unit / blueprint.scale[0]), place.with_shape(values.shape, own)


def _fitted(pixels: Pixels, shape: tuple[int, ...]) -> Pixels:
    """By the nearest pixel, so that weights keep their sum."""
    sources = nearest(Layout(*pixels.shape[:2]), Layout(*shape))
    return np.asarray(pixels.reshape(-1, *pixels.shape[2:])[sources.reshape(shape)])


def _squared(values: Pixels, side: int) -> Pixels:
    return np.pad(values, [(0, side - values.shape[0]), (0, side - values.shape[1]), (0, 0)][: values.ndim], "edge")


def write_heights(path: Path, heights: Field, extent: Extent, south_first: bool, place: Place | None) -> Steps[None]:
    """The heights and their place have the south row first. A place makes it a GeoTIFF."""
    heights = heights if south_first else heights[::-1]
    with path.open("wb") as file:
        if place:
            yield from write_geotiff(file, heights, place.window(range(len(heights))[::-1], range(heights.shape[1])))
        elif path.suffix.lower() == ".exr":
            yield from images.write_exr(file, heights)
        else:
            levels = np.empty(heights.shape, np.uint16)
            for rows in bands(*heights.shape):
                levels[rows] = (heights[rows] - extent.low) * (65535 / (extent.high - extent.low)) + 0.5
            yield from (images.write_png if path.suffix.lower() == ".png" else images.write_raw)(file, levels)


def facts_of(name: str, extent: Extent, shape: tuple[int, ...], covered: tuple[int, ...]) -> dict[str, Any]:
    target = TARGETS[name]
    facts: dict[str, Any] = {name.lower(): target.numbers(extent)} if target.numbers else {}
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
    return facts


def magnification_note(facts: dict[str, Any]) -> str:
    if (scale := facts.get("godot", {}).get("import_scale", 1)) == 1:
        return ""
    return f". Terrain3D cannot take its true spacing, so it arrives {scale:.4g} times its size, heights and all"

"""A region of an endless world as heightmap tiles, sized, numbered and bordered as their target wants."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from ..disk.files import replacing
from ..engine.steps import Steps, part
from ..params.settings import Settings
from ..raster.grid import Field
from ..raster.resampling import resample
from ..world.chunks import FINEST, chunk_cells, chunk_steps, height_range
from . import engines, geokeys
from .engines import TARGETS, Extent
from .heightmap_export import facts_of, magnification_note, write_heights
from .options import Region
from .place import Place
from .side_file import foreign_files, write_side_file

Chunk = tuple[int, int]


def tile_steps(settings: Settings, path: Path, region: Region, name: str, overwrite: bool) -> Steps[str]:
    """`name` is the target's. All tiles have one height range, which depends only on the settings."""
    target, places, size = TARGETS[name], region.places(), settings.size
    side = min(
        (each for each in target.sizes if each <= FINEST + 1), key=lambda each: abs(each - chunk_cells(settings) - 1)
    )
    side = side if target.numbers else chunk_cells(settings) + 1
    cells = side if target.abuts_tiles else side - 1
    extent = Extent(size * (side - 1) / cells, side, *height_range(settings))
    settings = settings.updated({"resolution": 2 ** math.ceil(math.log2(cells)) + 1})
    numbers = {place: _numbers(name, extent, size, region, place) for place in places}
    tiles = {place: path.with_stem(path.stem + "_x{}_y{}".format(*_number(name, region, place))) for place in places}
    for tile in [] if overwrite else tiles.values():
        # No file dialog has asked about a tile, so it too must be an earlier export's.
        if foreign := foreign_files(tile, [tile]):
            raise FileExistsError(f"{foreign[0].name} would be overwritten. Choose another name, or turn Overwrite on")
    with replacing(path) as staged:
        for done, (place, tile) in enumerate(tiles.items(), 1):
            chunk = yield from part(chunk_steps(settings, *place), (done - 1) / len(places), done / len(places))
            heights, file = _sampled(chunk.heights, cells, extent), staged.with_name(tile.name)
            where = Place((complex(*place) - 0.5 - 0.5j) * size, size / cells, 1j * size / cells, geokeys.LOCAL)
            writing = write_heights(file, heights, extent, target.south_first, where if name == "GEOTIFF" else None)
            yield from part(writing, done / len(places), done / len(places))
            facts = facts_of(name, extent, heights.shape, heights.shape) | numbers[place] | {"tile": place}
            write_side_file(file, facts, [file], path.parent)
    report = f"Wrote {len(places)} tiles such as {tiles[places[0]].name}, from {extent.low:g} to {extent.high:g} m"
    return report + magnification_note(facts)


def _sampled(heights: Field, cells: int, extent: Extent) -> Field:
    """A tile that abuts its neighbours leaves its south row and its east column to them."""
    heights = np.clip(resample(heights, cells + 1), extent.low, extent.high)
    return heights[-extent.resolution :, : extent.resolution]


def _number(name: str, region: Region, place: Chunk) -> Chunk:
    """Unreal drops negative numbers, and counts rows from the north."""
    return (place[0] - region.x, region.y + region.rows - 1 - place[1]) if name == "UNREAL" else place


def _numbers(name: str, extent: Extent, size: float, region: Region, place: Chunk) -> dict[str, Any]:
    if name == "GODOT":
        return {"godot": _terrain3d_numbers(extent, size, region, place)}
    if name == "UNITY" and (numbers := TARGETS[name].numbers):
        return {
            "unity": numbers(extent) | {"position_x": (place[0] - 0.5) * size, "position_z": (place[1] - 0.5) * size}
        }
    return {}


def _terrain3d_numbers(extent: Extent, size: float, region: Region, place: Chunk) -> dict[str, Any]:
    """Its positions are whole metres, near its origin. Chunks keep their own places if they can, so that runs join."""
    side = extent.resolution
    width = round(side * engines.legal_spacing(size / side))
    for east, north in (0, 0), (region.x + region.columns // 2, region.y + region.rows // 2):
        ends = (
            region.x - east,
            region.x + region.columns - 1 - east,
            north - region.y,
            north - region.y - region.rows + 1,
        )
        sizes = [engines.region_size_for(end * width, side, width / side) for end in ends]
        if all(sizes):
            position = (place[0] - east) * width, (north - place[1]) * width
            return engines.terrain3d_numbers(extent, width / side, position, max(sizes))
    most = 2 * (engines.FARTHEST_POSITION // width) + 1
    raise ValueError(f"Terrain3D imports no further than 8192 m from its origin. Choose at most {most} chunks each way")

"""Writes a region of an endless world: as one glTF, or as heightmap tiles that share borders and a height range."""

from pathlib import Path

import numpy as np

from ..files import replacing, with_suffix
from ..settings import Settings
from ..steps import Steps, part
from ..surface.paint import water_colors
from ..topology import vertex_positions
from ..world.chunks import Chunk, chunk_cells, chunk_steps, height_range
from ..world.lod import chunk_topology
from .engines import TARGETS, Extent
from .gltf import Document
from .heightmap_export import facts_of, write_heights
from .options import HeightmapExport, Region
from .side_file import foreign_files, write_side_file

TILE_TARGETS = {".png": "PNG", ".r16": "PNG", ".raw": "UNITY", ".exr": "EXR"}
MOST_GLTF_VERTICES = 20_000_000


def region_steps(settings: Settings, path: Path, region: Region, overwrite: bool = False) -> Steps[str]:
    """The suffix picks the format. Returns a sentence on what was written."""
    path, places = with_suffix(path, (".glb", *TILE_TARGETS), "a region"), region.places()
    if path.suffix.lower() == ".glb":
        return (yield from _gltf(settings, path, places))
    names = {place: f"{path.stem}_x{place[0]}_y{place[1]}{path.suffix}" for place in places}
    for tile in [] if overwrite else map(path.with_name, names.values()):
        # No file dialog has asked about a tile, so it too must be an earlier export's.
        if foreign := foreign_files(tile, [tile]):
            raise FileExistsError(f"{foreign[0].name} would be overwritten. Choose another name, or turn Overwrite on")
    options = HeightmapExport(target=TILE_TARGETS[path.suffix.lower()])
    extent = Extent(settings.size, chunk_cells(settings) + 1, *height_range(settings))
    with replacing(path) as staged:
        for number, (place, name) in enumerate(names.items()):
            heights = (
                yield from part(chunk_steps(settings, *place), number / len(places), (number + 1) / len(places))
            ).heights
            rows = heights if TARGETS[options.target].south_first else heights[::-1]
            yield from part(write_heights(staged.with_name(name), rows, extent), *[(number + 1) / len(places)] * 2)
            facts = facts_of(options, extent, heights.shape, heights.shape) | {"tile": place}
            write_side_file(staged.with_name(name), facts, [staged.with_name(name)], path.parent)
    return f"Wrote {len(places)} tiles such as {names[places[0]]}, from {extent.low:g} to {extent.high:g} m"


def _gltf(settings: Settings, path: Path, places: list[tuple[int, int]]) -> Steps[str]:
    if len(places) * (chunk_cells(settings) + 1) ** 2 > MOST_GLTF_VERTICES:
        raise ValueError(
            f"a glTF holds at most {MOST_GLTF_VERTICES:,} vertices; choose fewer chunks or a lower resolution"
        )
    with replacing(path) as staged:
        document = Document()
        materials = document.material("Land", 0.9), document.material("Sea", 0.25)
        for number, (x, y) in enumerate(places):
            chunk = yield from part(chunk_steps(settings, x, y), number / len(places), (number + 1) / len(places))
            _add_chunk(document, materials, settings, chunk, f"{x} {y}", (x - places[0][0], y - places[0][1]))
        with staged.open("wb") as file:
            document.write(file)
    return f"Wrote {path.name}: {len(places)} chunks, with the south-west one at the origin"


def _add_chunk(
    document: Document, materials: tuple[int, int], settings: Settings, chunk: Chunk, name: str, place: tuple[int, int]
) -> None:
    cells = len(chunk.heights) - 1
    positions = (vertex_positions(chunk.heights / chunk.size, 1) + np.array([*place, 0], np.float32)).reshape(
        -1, 3
    ) * chunk.size
    triangles = chunk_topology(cells, 1)[1].corner_vertices.take([0, 1, 2, 2, 3, 0], 1)
    vertices = {
        "POSITION": positions,
        "NORMAL": chunk.normals.reshape(-1, 3),
        "COLOR_0": chunk.colors.reshape(-1, 4)[:, :3],
    }
    document.mesh(f"Chunk {name}", materials[0], triangles, vertices)
    if settings.sea.enabled and chunk.heights.min() < 0:
        used, topology = chunk_topology(cells, 4)
        colors = water_colors(settings.palette, chunk.heights / chunk.size).reshape(-1, 4)[used, :3]
        vertices = {"POSITION": positions[used] * np.array([1, 1, 0], np.float32), "COLOR_0": colors}
        document.mesh(f"Sea {name}", materials[1], topology.corner_vertices, vertices)

"""Writes a region of an endless world: as one glTF, or as heightmap tiles."""

from pathlib import Path

import numpy as np

from ..disk.files import replacing, with_suffix
from ..engine.steps import Steps, part
from ..meshing.topology import Numbers, vertex_positions
from ..params.settings import Settings
from ..raster.grid import Field, Index
from ..surface.paint import water_colors
from ..world.chunks import Chunk, chunk_cells, chunk_steps
from ..world.lod import chunk_topology
from .engines import TARGETS, TARGETS_BY_SUFFIX
from .gltf import UP, Document
from .images import to_srgb
from .options import RegionExport
from .region_tiles import tile_steps

MOST_GLTF_VERTICES = 20_000_000
ROUGHNESS = {"Land": 0.9, "Sea": 0.25}


def region_steps(settings: Settings, path: Path, options: RegionExport) -> Steps[str]:
    """Returns a sentence on what was written."""
    path = with_suffix(
        path, region_suffixes(options.target), "a region" if options.target == "AUTO" else options.target
    )
    if path.suffix.lower() == ".glb":
        return (yield from _gltf(settings, path, options.places(), options.colors == "TEXTURES"))
    target = TARGETS_BY_SUFFIX[path.suffix.lower()] if options.target == "AUTO" else options.target
    return (yield from tile_steps(settings, path, options, target, options.overwrite))


def region_suffixes(target: str) -> tuple[str, ...]:
    return (".glb", *TARGETS_BY_SUFFIX) if target == "AUTO" else TARGETS[target].suffixes


def _gltf(settings: Settings, path: Path, places: list[tuple[int, int]], textured: bool) -> Steps[str]:
    if len(places) * (chunk_cells(settings) + 1) ** 2 * (6 if settings.faceted else 1) > MOST_GLTF_VERTICES:
        raise ValueError(
            f"a glTF holds at most {MOST_GLTF_VERTICES:,} vertices; choose fewer chunks or a lower resolution"
        )
    with replacing(path) as staged:
        document = Document()
        shared = {} if textured else {name: document.material(name, each) for name, each in ROUGHNESS.items()}
        for done, (x, y) in enumerate(places, 1):
            chunk = yield from part(chunk_steps(settings, x, y), (done - 1) / len(places), done / len(places))
            offset = x - places[0][0], y - places[0][1]
            yield from part(
                _add_chunk(document, shared, settings, chunk, f"{x} {y}", offset), *[done / len(places)] * 2
            )
        with staged.open("wb") as file:
            document.write(file)
    return f"Wrote {path.name}: {len(places)} chunks, with the south-west one at the origin"


def _add_chunk(
    document: Document, shared: dict[str, int], settings: Settings, chunk: Chunk, name: str, place: tuple[int, int]
) -> Steps[None]:
    """Without shared materials, each surface gets its own, with its colours as a texture."""
    cells = len(chunk.heights) - 1
    around = vertex_positions(chunk.heights / chunk.size, 1).reshape(-1, 3)
    positions = (around + np.array([*place, 0], np.float32)) * chunk.size

    def add(kind: str, used: Index, triangles: Numbers, vertices: dict[str, Field], colors: Field) -> Steps[None]:
        if shared:
            material, vertices["COLOR_0"] = shared[kind], colors.reshape(-1, 4)[used, :3]
        else:
            material = document.material(
                f"{kind} {name}", ROUGHNESS[kind], (yield from document.texture(to_srgb(colors)))
            )
            vertices["TEXCOORD_0"] = around[used, :2] * np.array([1, -1], np.float32) * (cells / (cells + 1)) + 0.5
        is_land = kind == "Land"
        document.mesh(
            f"{'Chunk' if is_land else kind} {name}",
            material,
            triangles,
            vertices,
            faceted=is_land and settings.faceted,
            sea_level=settings.sea.level,
        )

    used, topology = chunk_topology(cells, 1)
    triangles = topology.corner_vertices.take([0, 1, 2, 2, 3, 0], 1)
    yield from add(
        "Land", used, triangles, {"POSITION": positions, "NORMAL": chunk.normals.reshape(-1, 3)}, chunk.colors
    )
    if settings.sea.enabled and chunk.heights.min() < (level := settings.sea.level):
        used, topology = chunk_topology(cells, 4)
        vertices = {"POSITION": positions[used], "NORMAL": UP.repeat(len(used), 0)}
        vertices["POSITION"][:, 2] = level
        colors = water_colors(settings.palette, (chunk.heights - level) / chunk.size)
        yield from add("Sea", used, topology.corner_vertices, vertices, colors)

"""Writes the land as a glTF: fitted to a budget or an error, or as the whole grid."""

import math
from pathlib import Path

import numpy as np

from ..blueprint import Blueprint
from ..disk.files import replacing, with_suffix
from ..engine.steps import Steps, part
from ..meshing.fitting import Fit, fit
from ..meshing.normals import relative_normals, tangents, vertex_normals
from ..meshing.topology import grid_topology
from ..pipeline import results
from ..raster.grid import Field
from ..raster.resampling import resample
from ..surface.paint import water_colors
from ..surface.sea import RADIUS, is_surrounded
from .gltf import UP, Document
from .images import to_bytes, to_srgb
from .options import GameExport

SEA_CORNERS = 34


class _Model:
    def __init__(self, blueprint: Blueprint, heights: Field, colors: Field) -> None:
        self.blueprint, self.heights, self.colors = blueprint, heights, colors
        cell = blueprint.width / (max(heights.shape) - 1)
        self.lengths = np.array([cell * (side - 1) for side in heights.shape[::-1]], np.float32)
        self.document = Document()
        self._material: int | None = None

    @staticmethod
    def generate(blueprint: Blueprint, resolution: int) -> Steps["_Model"]:
        outputs = blueprint.outputs(resolution)
        return _Model(
            blueprint, *(yield from part(results.run(blueprint.scaled(outputs.heights), outputs.colors), 0, 0.6))
        )

    @property
    def spacing(self) -> tuple[float, float]:
        east, north = (self.lengths / (np.array(self.heights.shape[::-1]) - 1)).tolist()
        return east, north

    def _uvs(self, positions: Field, shape: tuple[int, ...]) -> Field:
        """Samples lie at the centres of their pixels."""
        sides = np.array(shape[1::-1], np.float32)
        result: Field = positions[:, :2] / self.lengths * (1 - 1 / sides) * np.array([1, -1], np.float32) + 0.5
        return result

    def add(self, name: str, mesh: Fit, colors: dict[str, int] | None) -> Steps[int]:
        """`colors` is their texture. Returns the node."""
        used = np.zeros(self.heights.size, np.bool_)
        used[mesh.triangles] = True
        cells, triangles = np.flatnonzero(used), (np.cumsum(used) - 1).take(mesh.triangles)
        places = np.array(np.divmod(cells, self.heights.shape[1])[::-1]).T * self.spacing - self.lengths / 2
        positions = np.column_stack([places, self.heights.take(cells)]).astype(np.float32)
        vertices = {"POSITION": positions, "TEXCOORD_0": self._uvs(positions, self.heights.shape)}
        faceted, relief = self.blueprint.settings.faceted, None
        if not faceted:
            vertices["NORMAL"] = normals = vertex_normals(positions, triangles)
        if not colors:
            vertices["COLOR_0"] = self.colors.reshape(-1, 4)[cells, :3]
        elif not faceted:
            # The map holds only what the mesh lacks, so it stays right if an importer recalculates the normals.
            vertices["TANGENT"] = tangents(normals)
            relative = yield from part(
                relative_normals(self.heights, self.spacing, mesh.triangles, cells, normals), 0, 0.5
            )
            relief = yield from part(self.document.texture(to_bytes(relative * 0.5 + 0.5)), 0.5, 1)
        if relief or self._material is None:
            self._material = self.document.material("Land" if self._material is None else name, 0.9, colors, relief)
        extras = {"triangles": len(triangles), "max_error_m": mesh.error}
        return self.document.mesh(name, self._material, triangles, vertices, extras, faceted, self.blueprint.sea_level)

    def add_sea(self) -> Steps[None]:
        settings, level = self.blueprint.settings, self.blueprint.sea_level
        rim = np.exp(1j * np.linspace(0, math.tau, SEA_CORNERS, endpoint=False)) * (RADIUS * self.blueprint.width)
        if settings.mode == "PLAIN" or not is_surrounded(self.heights, level) or self.lengths[0] != self.lengths[1]:
            rim = (np.array([1, -1, -1, 1]) * self.lengths[0] + np.array([1j, 1j, -1j, -1j]) * self.lengths[1]) / 2
        positions = np.array([rim.real, rim.imag, np.full(len(rim), level)], np.float32).T
        floor = resample(self.heights, min(max(self.heights.shape), 512), cubic=False) - np.float32(level)
        pixels = to_srgb(water_colors(settings.palette, floor / (settings.size * self.blueprint.scale[1])))
        material = self.document.material("Sea", 0.25, (yield from part(self.document.texture(pixels), 1, 1)))
        fan = np.array([(0, corner, corner + 1) for corner in range(1, len(rim) - 1)])
        vertices = {
            "POSITION": positions,
            "NORMAL": UP.repeat(len(rim), 0),
            "TEXCOORD_0": self._uvs(positions, floor.shape),
        }
        self.document.mesh(f"{self.blueprint.name} Sea", material, fan, vertices)

    def write(self, path: Path) -> None:
        with path.open("wb") as file:
            self.document.write(file)


def game_steps(blueprint: Blueprint, path: Path, options: GameExport) -> Steps[str]:
    """Returns a sentence on what was written."""
    path = with_suffix(path, (".glb",), "glTF")
    sea_triangles = options.sea * (SEA_CORNERS - 2)
    if 0 < options.triangles < sea_triangles + 2:
        raise ValueError(f"triangles must be 0 or at least {sea_triangles + 2}, not {options.triangles}")
    with replacing(path) as staged:
        model = yield from _Model.generate(blueprint, options.resolution)
        colors = None
        if options.colors == "TEXTURES":
            colors = yield from part(model.document.texture(to_srgb(model.colors)), 0.6, 0.6)
        budget, fits, nodes = options.triangles and options.triangles - sea_triangles, [], []
        for level in range(options.levels):
            start, middle, end = (0.6, 0.9, 1) if not level else (1, 1, 1)
            fits.append((yield from part(fit(model.heights, options.max_error, budget), start, middle)))
            name = f"{blueprint.name}_LOD{level}" if options.levels > 1 else blueprint.name
            nodes.append((yield from part(model.add(name, fits[-1], colors), middle, end)))
            budget = max(len(fits[-1].triangles) // 4, 2)
        if options.levels > 1:
            model.document.as_levels(nodes[0], nodes[1:])
        if options.sea:
            yield from model.add_sea()
        model.write(staged)
    return f"Wrote {path.name}: {len(fits[0].triangles):,} triangles of land, at most {fits[0].error:.4g} m off"


def grid_steps(blueprint: Blueprint, path: Path) -> Steps[str]:
    """The mesh as Blender would have it: every vertex, with its colour."""
    path, settings = with_suffix(path, (".glb",), "glTF"), blueprint.settings
    with replacing(path) as staged:
        model = yield from _Model.generate(blueprint, settings.resolution)
        topology = yield from part(grid_topology(model.heights.shape, triangles=True), 0.6, 0.8)
        yield from model.add(blueprint.name, Fit(topology.corner_vertices.astype(np.intp), 0), None)
        if settings.sea.enabled and model.heights.min() < blueprint.sea_level:
            yield from model.add_sea()
        model.write(staged)
    return f"Wrote {path.name}: {len(topology.corner_vertices):,} triangles of land"

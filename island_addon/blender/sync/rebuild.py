"""One rebuild of one mesh, as a series of short steps."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...core import pipeline
from ...core.engine.steps import Steps, finish, part
from ...core.inputs import Inputs
from ...core.meshing.topology import grid_topology
from ...core.params.settings import Settings
from ...core.raster.grid import REFERENCE, Field
from ...core.terrain import Terrain
from ..geometry import arrays, colors
from ..geometry import grid as meshes
from ..geometry.regrid import regrid
from ..parts import holders
from ..shading import materials
from ..staging import viewport
from ..storage import older_land
from ..storage.build_record import record_build
from ..storage.stored import read_settings
from . import guards, outward
from .transforms import APPLIED

PREVIEW_AFTER = 0.12  # seconds; a shorter wait is better than a flicker of coarse land


class HeldError(Exception):
    def __init__(self, hold: guards.Hold) -> None:
        super().__init__(hold.reason)
        self.hold = hold


@dataclass
class Rebuild:
    """Undo replaces Blender's data between steps, so the mesh is looked up anew for each."""

    find_mesh: Callable[[], Any]
    settings: Settings
    inputs: Inputs
    discard_edits: bool = False
    covered: dict[str, Field] = field(default_factory=dict)  # the finished layers that a preview replaced

    def steps(self, at_once: bool) -> Steps[None]:
        """Edits by hand are looked for before the work, or after it if the user can make some meanwhile."""
        settings = self.settings
        if at_once:
            self._checked_mesh()
        elif settings.resolution > REFERENCE and self.seconds_needed() > PREVIEW_AFTER:
            yield from self._preview()
        terrain = yield from part(pipeline.build(settings, self.inputs, shaded=self.shaded), 0, 0.9)
        grid = meshes.Grid(terrain.heights.shape, settings.faceted)
        topology, uvs_edited = None, False
        reordered = self.discard_edits and not meshes.is_in_order(self.find_mesh())
        if reordered or meshes.grid_of(self.find_mesh()) != grid:
            topology = yield from part(grid_topology(*grid), 0.9, 0.93)
            uvs_edited = yield from part(self._uvs_edited(), 0.93, 0.95)
        layers, checksums = meshes.prepared(self._unmoved(terrain) if self.inputs.stored else terrain)
        yield 0.97

        mesh = self.find_mesh() if at_once else self._checked_mesh()
        recorded = meshes.recorded_checksums(mesh)
        _obey(guards.name_taken(mesh, layers.keys() - recorded.keys() if recorded else ()))
        if topology:
            if not self.discard_edits:
                _obey(guards.lost_by_regridding(mesh, uvs_edited))
            finest = holders.load_finest(mesh.island)
            holders.store_finest(mesh.island, regrid(mesh, grid, topology, recorded, finest, self.discard_edits))
        for name in recorded.keys() - layers.keys():
            if name in mesh.attributes:
                mesh.attributes.remove(mesh.attributes[name])
        intact = {} if topology or self.discard_edits else recorded
        if settings.faceted and self.shaded and colors.KEYS not in mesh.attributes:
            intact = intact | {colors.COLOR: -1}  # New Look gives the same colours to the faces
        changed = {
            name: each
            for name, each in layers.items()
            if intact.get(name) != checksums[name] or name not in mesh.attributes
        }
        meshes.write_tracked(mesh, changed, checksums)
        mesh.pop(APPLIED, None)
        self._finish(mesh, terrain)

    def water_steps(self) -> Steps[None]:
        """For land that is up to date, but lacks its fresh water."""
        terrain = yield from pipeline.build(self.settings, self.inputs)
        _obey(guards.locked(mesh := self.find_mesh()))
        outward.update(mesh, self.settings, terrain)

    @property
    def shaded(self) -> bool:
        return bool(self.find_mesh().island.is_shaded)

    def seconds_needed(self) -> float:
        return pipeline.seconds_needed(self.settings, self.inputs, self.shaded)

    def _unmoved(self, terrain: Terrain) -> Terrain:
        """Stored land keeps even its last bits."""
        heights, before = terrain.heights, meshes.written_heights(self.find_mesh())
        if before is None or before.shape != heights.shape:
            return terrain
        is_same = np.abs(heights - before) <= 1e-6 * np.abs(before).max()
        return replace(terrain, heights=np.where(is_same, before, heights))

    def _uvs_edited(self) -> Steps[bool]:
        if not (grid := meshes.grid_of(self.find_mesh())):
            return False
        original = arrays.checksum((yield from grid_topology(*grid)).uvs)
        yield 1
        _obey(guards.locked(mesh := self.find_mesh()))
        return meshes.UV_MAP in mesh.attributes and arrays.checksum(arrays.read(mesh, meshes.UV_MAP)) != original

    def _finish(self, mesh: Any, terrain: Terrain) -> None:
        settings = self.settings
        self._note_size(mesh, settings.size)
        if older_land.is_older(mesh):
            materials.upgrade(mesh.materials)
        record_build(mesh.island, settings, self.inputs)
        outward.update(mesh, settings, terrain)

    @staticmethod
    def _note_size(mesh: Any, size: float) -> None:
        viewport.follow_size(mesh)  # notes the size before
        mesh[meshes.SCALE] = size
        viewport.see_as_far_as(size)
        viewport.follow_size(mesh)

    def _checked_mesh(self) -> Any:
        mesh = self.find_mesh()
        _obey(guards.locked(mesh) or (None if self.discard_edits else guards.edited(mesh)))
        return mesh

    def _preview(self) -> Steps[None]:
        if not (grid := meshes.grid_of(self.find_mesh())):
            return
        coarse = finish(pipeline.build(self.settings, self.inputs, REFERENCE))
        layers, checksums = meshes.prepared(coarse.stretched(grid.shape))
        yield 0
        mesh = self._checked_mesh()
        if not mesh.island.previewing:
            self.covered = {"position": arrays.read(mesh, "position")}
            if (shown := colors.read(mesh)) is not None:
                self.covered[colors.COLOR] = shown
        mesh.island.previewing = True
        meshes.write_tracked(mesh, layers, meshes.recorded_checksums(mesh) | checksums)
        self._note_size(mesh, self.settings.size)
        outward.update(mesh, self.settings, coarse)
        yield 0

    def uncover(self) -> None:
        """Put back what the preview replaced."""
        mesh = self._checked_mesh()
        meshes.write_tracked(mesh, self.covered, meshes.recorded_checksums(mesh) | meshes.checksums_of(self.covered))
        mesh.island.previewing = False
        self._note_size(mesh, read_settings(mesh.island).size)


def _obey(hold: guards.Hold | None) -> None:
    if hold:
        raise HeldError(hold)

"""Turns heights and colours edited by hand into layers."""

from typing import Any

import numpy as np

from ..core.art.layers import as_heightfield
from ..core.grid import Field
from ..core.topology import vertex_positions
from . import arrays, holders
from . import mesh as meshes


def capture(mesh: Any) -> bool:
    """Returns whether there were edits, and layers could hold them all."""
    grid, recorded = meshes.grid_of(mesh), meshes.recorded_checksums(mesh)
    if not grid or mesh.is_editmode or not all(name in mesh.attributes for name in meshes.BASELINES.values()):
        return False
    now = {name: arrays.read(mesh, name) for name in recorded if name in mesh.attributes}
    edited = {name: each for name, each in now.items() if arrays.checksum(each) != recorded[name]}
    if (
        not edited
        or edited.keys() - meshes.BASELINES.keys()
        or any(len(each) != len(mesh.vertices) for each in edited.values())
    ):
        return False
    before = {name: arrays.read(mesh, meshes.BASELINES[name]).reshape(grid.shape) for name in edited}
    edited = {name: each.reshape(*grid.shape, -1) for name, each in edited.items()}
    if not all(np.isfinite(each).all() for each in edited.values()):
        return False
    if "position" in edited and not _keep_heights(mesh, edited["position"], before["position"]):
        return False
    if meshes.COLOR in edited:
        _keep_colors(mesh, edited[meshes.COLOR], before[meshes.COLOR])
    meshes.write_baselines(mesh, edited)
    meshes.record_checksums(mesh, recorded | meshes.checksums_of(edited))
    return True


def _keep_heights(mesh: Any, positions: Field, before: Field) -> bool:
    size = mesh[meshes.SCALE]
    shifts = (positions - vertex_positions(before, size))[..., :2] * ((max(before.shape) - 1) / size)
    if (heights := as_heightfield(shifts, positions[..., 2])) is None:
        return False
    # Each resolution keeps its own layer, so that none is ever blurred by resampling.
    by_shape = {each.values.shape: each.values for each in holders.load(mesh.island.sculpting)}
    by_shape[before.shape] = (heights - before) / size + by_shape.get(before.shape, 0)
    holders.store(mesh.island, "sculpting", by_shape.values())
    # The vertices return to the grid, as the next capture expects them.
    positions[:] = vertex_positions(heights, size)
    meshes.write_layers(mesh, {"position": positions})
    return True


def _keep_colors(mesh: Any, colors: Field, before: Field) -> None:
    brushed = (meshes.baseline_of(colors) != before)[..., None]
    layer = np.where(brushed, np.dstack([colors[..., :3], np.ones_like(before)]), np.float32(0))
    stack = [each.values for each in holders.load(mesh.island.painting)]
    if stack and stack[-1].shape == layer.shape:
        layer = np.where(brushed, layer, stack.pop())
    holders.store(mesh.island, "painting", [*stack, layer])

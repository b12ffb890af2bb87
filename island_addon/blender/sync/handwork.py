"""Turns heights and colours edited by hand into layers."""

from typing import Any

import numpy as np

from ...core.art.heightfield import as_heightfield
from ...core.art.layers import sculpt_layer
from ...core.grid import Field
from ...core.topology import vertex_positions
from ..geometry import arrays
from ..geometry import grid as meshes
from ..parts import holders


def capture(mesh: Any) -> bool:
    """Returns whether any edit became a layer."""
    grid, recorded = meshes.grid_of(mesh), meshes.recorded_checksums(mesh)
    if not grid or mesh.is_editmode or not all(name in mesh.attributes for name in meshes.BASELINES.values()):
        return False
    now = {name: arrays.read(mesh, name) for name in recorded if name in mesh.attributes}
    edited = {name: each for name, each in now.items() if arrays.checksum(each) != recorded[name]}
    edited = {
        name: each for name, each in edited.items() if name in meshes.BASELINES and len(each) == len(mesh.vertices)
    }
    before = {name: arrays.read(mesh, meshes.BASELINES[name]).reshape(grid.shape) for name in edited}
    edited = {name: each.reshape(*grid.shape, -1) for name, each in edited.items()}
    if not all(np.isfinite(each).all() for each in edited.values()):
        return False
    kept = dict(edited)
    if "position" in edited and not _keep_heights(mesh, edited["position"], before["position"]):
        del kept["position"]
    if meshes.COLOR in edited:
        _keep_colors(mesh, edited[meshes.COLOR], before[meshes.COLOR])
    if kept:
        meshes.write_tracked(mesh, kept, recorded | meshes.checksums_of(kept))
    return bool(kept)


def _keep_heights(mesh: Any, positions: Field, before: Field) -> bool:
    size = mesh[meshes.SCALE]
    shifts = (positions - vertex_positions(before, size))[..., :2] * ((max(before.shape) - 1) / size)
    if (heights := as_heightfield(shifts, positions[..., 2])) is None:
        return False
    # Each resolution starts a new layer, so that none is ever blurred by resampling.
    stack = [each.values for each in holders.load(mesh.island.sculpting)]
    earlier = stack.pop() if stack and stack[-1].shape == (*before.shape, 3) else None
    holders.store(mesh.island, "sculpting", [*stack, sculpt_layer(before, heights, size, earlier)])
    # The vertices return to the grid, as the next capture expects them.
    positions[:] = vertex_positions(heights, size)
    return True


def _keep_colors(mesh: Any, colors: Field, before: Field) -> None:
    brushed = (meshes.baseline_of(colors) != before)[..., None]
    layer = np.where(brushed, np.dstack([colors[..., :3], np.ones_like(before)]), np.float32(0))
    stack = [each.values for each in holders.load(mesh.island.painting)]
    if stack and stack[-1].shape == layer.shape:
        layer = np.where(brushed, layer, stack.pop())
    holders.store(mesh.island, "painting", [*stack, layer])

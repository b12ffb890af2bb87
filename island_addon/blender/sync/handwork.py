"""Turns heights and colours edited by hand into layers."""

from contextlib import suppress
from typing import Any

import numpy as np

from ...core.handwork.heightfield import as_heightfield
from ...core.handwork.sculpting import sculpt_layer
from ...core.meshing.topology import vertex_positions
from ...core.pipeline import channels_in
from ...core.raster.grid import Field, Mask
from ..geometry import arrays, colors
from ..geometry import grid as meshes
from ..parts import holders
from ..storage.build_record import built_settings
from . import transforms
from .sources import read_inputs


def capture(mesh: Any) -> bool:
    """Returns whether any edit was taken in, as a layer or as the object's transform."""
    if mesh.is_editmode or (before := meshes.written_heights(mesh)) is None or not meshes.is_in_order(mesh):
        return False
    if (moved := transforms.return_to_objects(mesh)) is False:
        return False
    recorded = meshes.recorded_checksums(mesh)
    edited = [name for name in ("position", colors.COLOR) if meshes.differs(mesh, name, recorded)]
    kept = {}
    if "position" in edited and (heights := _keep_heights(mesh, before)) is not None:
        # The vertices return to the grid, as the next capture expects them.
        kept["position"] = vertex_positions(heights, mesh[meshes.SCALE])
    if colors.COLOR in edited and (paint := colors.paint_on(mesh, before.shape)):
        _keep_colors(mesh, *paint)
        kept[colors.COLOR] = paint[0]
    if kept:
        meshes.write_tracked(mesh, kept, recorded | meshes.checksums_of(kept))
    return bool(moved or kept)


def _keep_heights(mesh: Any, before: Field) -> Field | None:
    size, positions = mesh[meshes.SCALE], arrays.read(mesh, "position").reshape(*before.shape, 3)
    shifts = (positions - vertex_positions(before, size))[..., :2] * ((max(before.shape) - 1) / size)
    if not np.isfinite(positions).all() or (heights := as_heightfield(shifts, positions[..., 2])) is None:
        return None
    # Each resolution starts a new layer, so that none is ever blurred by resampling.
    stack = [each.values for each in holders.load(mesh.island.sculpting)]
    earlier = stack.pop() if stack and stack[-1].shape == (*before.shape, 3) else None
    holders.store(
        mesh.island, "sculpting", [*stack, sculpt_layer(before, heights, _channels(mesh, before), size, earlier)]
    )
    return heights


def _channels(mesh: Any, heights: Field) -> Field:
    with suppress(ValueError):  # a guide that gives no land must not cost the user their strokes
        if built := built_settings(mesh.island):
            return channels_in(built, read_inputs(mesh), heights)
    return np.zeros_like(heights)


def _keep_colors(mesh: Any, paint: Field, brushed: Mask) -> None:
    if not brushed.any():
        return
    layer = np.where(brushed[..., None], np.dstack([paint[..., :3], np.ones(brushed.shape, np.float32)]), np.float32(0))
    stack = [each.values for each in holders.load(mesh.island.painting)]
    if stack and stack[-1].shape == layer.shape:
        layer = np.where(brushed[..., None], layer, stack.pop())
    holders.store(mesh.island, "painting", [*stack, layer])

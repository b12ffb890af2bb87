"""Heights sculpted by hand, kept as layers over the generated ground."""

import numpy as np

from ..inputs import Data
from ..raster.arithmetic import clamp, mix, ramp, smoothstep
from ..raster.edges import Edges
from ..raster.filters import soften
from ..raster.grid import Field, banded
from ..raster.resampling import resample, resampled
from ..state import Land

LIFT, LIFT_METRES, SMOOTHING = range(3)  # the channels of a layer


def sculpt_layer(before: Field, after: Field, channels: Field, size: float, earlier: Field | None = None) -> Field:
    """From heights in metres. `earlier` is the layer of this shape that `before` already has.

    Rivers do not cut sculpted ground, so the layer takes over the `channels` that they had cut there.
    """
    rough_before, rough_after = (soften(np.abs(each - soften(each))) for each in (before, after))
    smoothed = ramp(0.9, 0.5, rough_after / (rough_before + 1e-9 * size)) * (after != before)
    lift = after - before + channels * (after != before)
    layer = np.dstack([lift / size, lift, smoothed])
    if earlier is not None:
        layer[..., :SMOOTHING] += earlier[..., :SMOOTHING]
        layer[..., SMOOTHING] = np.maximum(smoothed, earlier[..., SMOOTHING])
    return layer


def smooths(layer: Data) -> bool:
    return layer.values.ndim == 3 and bool(layer.values[..., SMOOTHING].any())


def smoothed(layer: Data, as_sculpted: Land, land: Land) -> Land:
    """Where the brush took the bumps away, a finer grid must not bring new ones."""
    share, ground = (
        resampled(np.ascontiguousarray(each), land.window.shape, cubic=False)
        for each in (layer.values[..., SMOOTHING], as_sculpted.ground)
    )
    return land.with_ground(banded(mix, land.ground, ground, share))


def lift_of(layer: Data, fixed_size: float, edges: Edges, shape: tuple[int, ...]) -> Field:
    """In sizes. `fixed_size` is the size of land whose heights do not scale with it, and otherwise 0."""
    lift = layer.values  # format 1 had this channel alone
    if lift.ndim == 3:
        lift = lift[..., LIFT_METRES] / fixed_size if fixed_size else lift[..., LIFT]
    lift = _wrapped(_wrapped(lift).T).T if edges is Edges.WRAPPED else lift
    return resample(np.ascontiguousarray(lift), shape, cubic=False)


def lifted(lift: Field, land: Land) -> Land:
    return land.with_ground(banded(lambda ground, lift: ground + lift * (1 / land.relief), land.ground, lift))


def touched(*lifts: Field) -> Field:
    return np.any([each != 0 for each in lifts], 0).astype(np.float32)


def _wrapped(lift: Field) -> Field:
    """A stroke across the first or last row goes on at the other, about as far as it is wide."""
    result, shared = lift.copy(), np.where(np.abs(lift[0]) > np.abs(lift[-1]), lift[0], lift[-1])
    for view in result, result[::-1]:
        lacking = shared - view[0]
        if most := float(np.abs(lacking).max()):
            reach = min(max(round(float(np.abs(lacking).sum()) / most), 2), len(lift) // 2)
            view[:reach] += lacking * smoothstep(reach, 0, np.arange(reach, dtype=np.float32))[:, None]
    return result


def as_uplift(sculpted: Field, unsculpted: Field, uneroded: Field, size: float) -> Field:
    """A layer that makes the uneroded ground what was sculpted, wherever it was. All in metres."""
    touched = np.abs(sculpted - unsculpted)
    weight = clamp(touched * (4 / max(float(touched.max()), 1e-9 * size)))
    lift = (sculpted - uneroded) * soften(weight)
    return np.dstack([lift / size, lift, np.zeros_like(lift)])

"""Heights and colours made by hand, kept as layers over the generated terrain."""

import numpy as np

from ..inputs import Data
from ..raster.arithmetic import clamp, mix, ramp, srgb_encoded
from ..raster.filters import soften
from ..raster.grid import Field, Mask, banded
from ..raster.resampling import resample

LIFT, LIFT_METRES, SMOOTHING = range(3)  # the channels of a sculpt layer


def _on_grid(values: Field, shape: tuple[int, ...], side: int) -> Field:
    values = resample(np.ascontiguousarray(values), shape, cubic=False)
    return np.pad(values, [(0, side - shape[0]), (0, side - shape[1])]) if shape != (side, side) else values


def sculpt_layer(before: Field, after: Field, size: float, earlier: Field | None = None) -> Field:
    """From heights in metres. `earlier` is the layer of this shape that `before` already has."""
    rough_before, rough_after = (soften(np.abs(each - soften(each))) for each in (before, after))
    smoothed = ramp(0.9, 0.5, rough_after / (rough_before + 1e-9 * size)) * (after != before)
    layer = np.dstack([(after - before) / size, after - before, smoothed])
    if earlier is not None:
        layer[..., :SMOOTHING] += earlier[..., :SMOOTHING]
        layer[..., SMOOTHING] = np.maximum(smoothed, earlier[..., SMOOTHING])
    return layer


def smooths(layer: Data) -> bool:
    return layer.values.ndim == 3 and bool(layer.values[..., SMOOTHING].any())


def smoothed(layer: Data, shape: tuple[int, ...], heights: Field, as_sculpted: Field) -> Field:
    """Where the brush took the bumps away, a finer grid must not bring new ones."""
    rows, columns = layer.values.shape[:2]
    share, ground = (
        _on_grid(each, shape, len(heights)) for each in (layer.values[..., SMOOTHING], as_sculpted[:rows, :columns])
    )
    return mix(heights, ground, share)


def lifted(layer: Data, fixed_size: float, shape: tuple[int, ...], heights: Field) -> Field:
    """`fixed_size` is the size of land whose heights do not scale with it, and otherwise 0."""
    lift = layer.values  # format 1 had this channel alone
    if lift.ndim == 3:
        lift = lift[..., LIFT_METRES] / fixed_size if fixed_size else lift[..., LIFT]
    return heights + _on_grid(lift, shape, len(heights))


def painted(layers: tuple[Data, ...], colors: Field) -> Field:
    """Layers are premultiplied by their alpha, so they blend rightly at any resolution."""
    for layer in layers:
        paint = resample(layer.values, colors.shape[:2], cubic=False)
        colors = colors * (1 - paint[..., 3:]) + paint
    return colors


def tint(colors: Field) -> Field:
    """One number for each colour, by which a later change to it shows."""
    channels = (colors[..., each].reshape(-1, 1) for each in range(3))
    return banded(lambda red, green, blue: red + green * 1.618 + blue * 2.414, *channels).reshape(colors.shape[:-1])


def painted_by_hand(tints: Field, colors: Field) -> Mask:
    """Where the colours are no longer those of the tints. Rounding them to sRGB bytes is not painting."""
    change = np.abs(tint(colors) - tints)
    brushed: Mask = change > 1e-6 * np.abs(tints)
    linear = clamp(colors[..., :3].copy())
    levels = 255 * srgb_encoded(linear)
    byte_step = np.maximum(2.275 * linear ** (1.4 / 2.4), np.float32(1 / 12.92)) / 255
    rounded = brushed & (np.abs(levels - np.rint(levels)).max(-1) < 0.02) & (change < 0.6 * tint(byte_step))
    if rounded.mean() < 0.05:
        return brushed
    # Within a stroke, the paint may by chance have nearly the tint that it covers.
    brushed &= ~rounded
    filled: Mask = brushed | (soften(brushed.astype(np.float32)) > 0.4)
    return filled


def spared(mask: Data, shape: tuple[int, ...], uneroded: Field, eroded: Field) -> Field:
    """The uneroded land wherever the mask is 1."""
    side = len(eroded)
    covered = tuple(max(2, round(each * side / max(shape))) for each in shape)
    return mix(eroded, uneroded, clamp(_on_grid(mask.values, covered, side).copy()))

"""Colours painted by hand, kept as layers over the generated ones."""

import numpy as np

from ..inputs import Data
from ..raster.arithmetic import clamp, srgb_encoded
from ..raster.filters import soften
from ..raster.grid import Field, Mask, banded
from ..raster.resampling import resample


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

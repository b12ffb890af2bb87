"""Lets Blender decode a picture."""

from pathlib import Path

import bpy
import numpy as np

from ...core.raster.grid import Field
from ..parts import blocks


def decode(path: Path) -> Field:
    """RGBA as stored in the file, bottom row first."""
    with blocks.temporary(bpy.data.images.load(str(path), check_existing=False)) as image:
        image.colorspace_settings.is_data, image.alpha_mode = True, "CHANNEL_PACKED"
        width, height = image.size
        if not width:
            raise ValueError(f"{path.name} cannot be decoded: it is truncated, damaged or not a picture")
        pixels = np.empty((height, width, image.channels), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        return pixels

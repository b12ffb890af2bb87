"""Lets Blender decode a picture."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.grid import Field
from ...core.inputs import check_sides


def decode(path: Path) -> Field:
    """RGBA as stored in the file, bottom row first."""
    image: Any = bpy.data.images.load(str(path), check_existing=False)
    try:
        image.colorspace_settings.is_data, image.alpha_mode = True, "CHANNEL_PACKED"
        width, height = image.size
        if not width:
            raise ValueError(f"{path.name} cannot be decoded: it is truncated, damaged or not a picture")
        check_sides(path.name, (height, width))
        pixels = np.empty((height, width, image.channels), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        return pixels
    finally:
        bpy.data.images.remove(image)

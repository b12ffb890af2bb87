"""Maps for shaders and Geometry Nodes. Each is computed only when it is asked for."""

import math
from functools import reduce

import numpy as np

from ..raster.arithmetic import clamp, positive
from ..raster.filters import gradient
from ..raster.grid import Field, scattered
from ..raster.resampling import resample
from .biomes import Cover
from .form import Form

LEAST_AREA = 1e-5  # share of the grid at which `flow` starts; it is 1 at a tenth


def blank(resolution: int) -> Field:
    return np.zeros((resolution, resolution), np.float32)


def flow(area: Field) -> Field:
    return clamp(np.log(area * (1 / LEAST_AREA) + 1e-9) * (1 / math.log(0.1 / LEAST_AREA)))


def wear(peak: float, uneroded: Field, eroded: Field, resolution: int) -> Field:
    removed = positive(uneroded - np.maximum(eroded, 0))
    return in_metres(peak, removed, eroded, resolution)


def deposit(peak: float, sediments: tuple[Field, ...], scree: Field, eroded: Field, resolution: int) -> Field:
    sediment = reduce(lambda coarse, fine: fine + resample(coarse, len(fine), cubic=False), sediments)
    return in_metres(peak, sediment + scree, eroded, resolution)


def in_metres(peak: float, thickness: Field, eroded: Field, resolution: int) -> Field:
    return resample(thickness, resolution, cubic=False) * (peak / max(float(eroded.max()), 1e-6))


def slope(heights: Field) -> Field:
    return np.arctan(np.hypot(*gradient(heights)) * (len(heights) - 1))


def water_depth(size: float, heights: Field, fresh: Field) -> Field:
    return (positive(-heights) + fresh) * size


def biome(layer: int, form: Form, cover: Cover, resolution: int) -> Field:
    return scattered(form.cells, cover.shares[layer], resolution)

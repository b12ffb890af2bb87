"""Maps for shaders and Geometry Nodes. Each is computed only when it is asked for."""

import math

import numpy as np

from ..erosion.wear import Wear
from ..hydrology.flow import Flow
from ..raster.arithmetic import clamp, positive
from ..raster.edges import Edges
from ..raster.filters import steepness
from ..raster.grid import Field, scattered
from ..raster.resampling import whole
from ..raster.window import Window
from ..state import Domain, Land
from .biomes import Cover
from .form import Form

LEAST_AREA = 1e-5  # in sizes squared, at which `flow` starts; it is 1 at a tenth


def blank(window: Window) -> Field:
    return np.zeros(window.shape, np.float32)


def flow(seed: int, edges: Edges, land: Land) -> Field:
    """Routed along the beds of the rivers, so it agrees with them."""
    routed = Flow(land.ground, land.ground > 0, Domain(land.window, edges), seed)
    return routed.grid(
        clamp(np.log(routed.counts * (land.window.cells**-2 / LEAST_AREA)) * (1 / math.log(0.1 / LEAST_AREA)))
    )


def wear(size: float, uneroded: Land, land: Land) -> Field:
    return positive(uneroded.ground - positive(land.ground)) * (land.relief * size)


def deposit(size: float, worn: Wear, land: Land) -> Field:
    return (land.sediment + whole(land.window.view(worn.scree, worn.window, cubic=False))) * (land.relief * size)


def slope(land: Land) -> Field:
    return np.arctan(steepness(land.ground) * (land.window.cells * land.relief))


def water_depth(size: float, sea_level: float, land: Land) -> Field:
    return positive(np.fmax(land.water, np.float32(sea_level)) - land.ground) * (land.relief * size)


def biome(layer: int, form: Form, cover: Cover) -> Field:
    return scattered(form.cells, cover.shares[layer], form.window.shape)


def outside(mask: Field, field: Field) -> Field:
    return field * (1 - mask)

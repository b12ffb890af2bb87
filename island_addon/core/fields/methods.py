"""One way in to all the constructions, at any resolution and with one roughness."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..engine.seeds import stream
from ..params.schema import Kind, Parameter, parameters
from ..params.settings import Detail, Settings
from ..raster.grid import Field
from ..raster.resampling import resample
from .circulant import circulant_field
from .covariance import Covariance
from .midpoint import diamond_square
from .octaves import OctaveNoise
from .spectral import spectral_tile

RESOLUTION = Parameter(Kind.INTEGER, 256, "", 8, 8193)


def random_field(
    method: str = "SPECTRAL",
    resolution: int = 256,
    hurst: float = 0.75,
    seed: int = 0,
    tile: bool = False,
    **options: Any,
) -> Field:
    """A square field with mean 0 and deviation 1. `options` are those of the Detail group.

    A tiling field has equal opposite edges. SPECTRAL and DIAMOND_SQUARE always tile.
    """
    resolution, seed = RESOLUTION.checked("resolution", resolution), parameters(Settings)["seed"].checked("seed", seed)
    # Unless told otherwise, the power law holds from the grid's width down to its cells.
    whole = {"octaves": 12, "covariance": "POWERED_EXPONENTIAL" if tile else "FRACTIONAL_BROWNIAN"}
    stated = {"roughness", "beta", "gain", "fractal_dimension"} & options.keys()
    detail = Detail().updated({"method": method, **whole, **({} if stated else {"hurst": hurst}), **options})
    if detail.method == "CIRCULANT" and not tile:
        field = circulant_field(resolution, _covariance(detail), stream(seed, "detail"))
    else:
        field = raw_field(seed, detail, 1, tile, resolution)
    return standardized(field, field)


def _covariance(detail: Detail) -> Covariance:
    return Covariance(detail.covariance, detail.hurst, detail.correlation_length)


def power_of_two_cells(resolution: int) -> int:
    return max(8, 1 << math.ceil(math.log2(resolution / 1.2)))


def raw_field(seed: int, detail: Detail, features: int, tile: bool, resolution: int) -> Field:
    """`features` is about how many of the largest hills fit across."""
    if detail.method == "OCTAVES":
        noise = OctaveNoise(
            seed=seed,
            hurst=detail.hurst,
            octaves=detail.octaves,
            lacunarity=detail.lacunarity,
            frequency=max(4, 2 * features),
            style=detail.style,
            warp=0.3 * detail.warp,
            tile=tile,
        )
        along = np.linspace(0, 1, resolution)
        return noise.on_grid(along, along, finest=0.51 * resolution)
    random, cells = stream(seed, "detail"), power_of_two_cells(resolution)
    if detail.method == "SPECTRAL":
        field = spectral_tile(cells, detail.beta, random, features)
    elif detail.method == "DIAMOND_SQUARE":
        field = diamond_square(cells, detail.hurst, random, detail.voss, start=1 << features)
    else:
        field = circulant_field(cells + 1, _covariance(detail), random, tile)
    return resample(field, resolution)


def without_amount(detail: Detail) -> Detail:
    """The part of the group that shapes the field, so that Amount does not draw it again."""
    return detail if detail.amount == Detail.amount else replace(detail, amount=Detail.amount)


def standardized(field: Field, reference: Field) -> Field:
    """Scaled as would give the reference a mean of 0 and a deviation of 1."""
    mean = float(reference.sum()) / reference.size
    result = field - mean
    centred = result if field is reference else reference - mean
    result *= 1 / max(math.sqrt(float(np.einsum("ij,ij->i", centred, centred).sum()) / reference.size), 1e-12)
    return result

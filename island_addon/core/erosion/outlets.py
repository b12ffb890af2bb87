"""Gives a landscape without a coast the river basins that lead its water out."""

import numpy as np

from ..hydrology.depressions import drain
from ..hydrology.dry_cells import DryCells
from ..hydrology.routing import steepest_descent
from ..raster.arithmetic import mix, positive
from ..raster.edges import Edges
from ..raster.filters import soften
from ..raster.grid import Field, banded
from ..raster.indexing import gather
from ..raster.resampling import resample, resampled
from .stream_power import incise

SIZE = 48
RATE = 0.8


def river_basins(seed: int, edges: Edges, ground: Field) -> Field:
    """Factors on the heights. A random field is full of deep hollows; rivers of long standing breach them."""
    start = edges.padded(resample(ground, SIZE, cubic=False), 1)
    land = DryCells.around_tile(start, 1) if edges is Edges.WRAPPED else DryCells.of(start > 0)
    # The outlets lie low, or a basin could not drain to them.
    outlets = np.minimum(start, np.float32(0.01))
    heights = start
    for _ in range(4):
        network = drain(heights, steepest_descent(heights, land, jitter=seed)).network
        heights = outlets.copy()
        heights.ravel()[land.cells] = incise(outlets, network, gather(start, land.cells), RATE)
        if land.homes is not None:
            heights = gather(heights, land.homes).reshape(heights.shape)
    dry = positive(start)
    factors = (positive(heights) * (dry.max() / max(float(heights.max()), 1e-6)) + 0.004) / (dry + 0.01)
    return edges.joined(((factors + soften(factors)) / 2)[1:-1, 1:-1].copy())


def with_basins(edges: Edges, factors: Field, reference: Field, ground: Field) -> Field:
    """The field's own small bumps are damped too, or they would drown out the valleys."""

    def formula(ground: Field, smooth: Field, factors: Field) -> Field:
        return mix(smooth, ground, 0.3) * np.maximum(factors, np.float32(0.02))

    smooth = resample(edges.cropped(soften(edges.padded(reference, 2), 2), 2), SIZE, cubic=False)
    return banded(formula, ground, resampled(smooth, len(ground)), resampled(factors, len(ground)))

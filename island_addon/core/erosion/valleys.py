"""Cuts the valleys of one grid's own scale, and leaves the larger forms where they are."""

from typing import NamedTuple

import numpy as np

from ..engine.steps import Steps
from ..hydrology.depressions import drain
from ..hydrology.dry_cells import DryCells
from ..hydrology.routing import steepest_descent
from ..raster.arithmetic import positive
from ..raster.filters import blurs, gradient, soften
from ..raster.grid import COARSE, Field, banded
from ..raster.indexing import gather
from ..raster.resampling import Resampled, resample, resampled
from .landslides import slide
from .stream_power import incise


class Recipe(NamedTuple):
    """Lengths are in cells, so one recipe works at the scale of whatever grid it is given."""

    cycles: int  # of cutting, uplift and landslides
    cuts: int  # stream-power steps in a cycle
    rate: float
    reach: int  # doubling rounds; see `incise`
    bumps: float
    blur: float  # share of the cut that is smoothed
    steepest: float  # in peak heights per grid width
    drains: int  # how many of the first cycles lead water out of hollows
    uplift: float = 1  # share of the broad loss that is given back
    lowland: float = 1  # share of the carving that land near the sea gets


class Scale(NamedTuple):
    peak: float  # the height of a mountain
    cells: int  # across an island's grid


def carve(heights: Field, land: DryCells, recipe: Recipe, scale: Scale, strength: float, noise: Field) -> Steps[Field]:
    """`noise` is white, from 0 to 1, and decides where the streams go."""
    if not strength:
        return heights
    before = heights
    steepest = recipe.steepest * scale.peak / scale.cells / min(1, 3 * strength)
    heights = _roughened(heights, noise, recipe.bumps * min(1, 1.5 * strength))
    heights = slide(heights, steepest)
    jitter = int(noise[0, 0] * (1 << 24))
    for cycle in range(recipe.cycles):
        for cut in range(recipe.cuts):
            yield (cycle + cut / recipe.cuts) / recipe.cycles
            network = steepest_descent(heights, land, jitter)
            if cycle < recipe.drains:
                network = drain(heights, network).network
            start = gather(heights, land.cells)
            heights.ravel()[land.cells] = incise(heights, network, start, recipe.rate * strength, recipe.reach)
        yield (cycle + 1) / recipe.cycles
        heights = _uplifted(before, slide(heights, steepest), recipe, 0.3 * scale.peak)
    return heights


def _roughened(heights: Field, noise: Field, amount: float) -> Field:
    """Bumps in proportion to the slope, without which streams run side by side and never join."""

    def formula(heights: Field, noise: Field, east: Field, north: Field) -> Field:
        room = np.minimum(np.sqrt(east * east + north * north) * (6 * amount), positive(heights) * 1.8)
        return heights + (noise - 0.5) * room

    return banded(formula, heights, soften(noise), *gradient(heights))


def _uplifted(before: Field, after: Field, recipe: Recipe, hill: float) -> Field:
    """Give back the broad part of what was cut, which raises the divides between the streams."""
    size = len(before)
    loss = before - after
    smooth_loss = soften(loss)
    broad_loss: Field | Resampled
    if size <= COARSE:
        (broad_loss,) = blurs(loss, 5.7 / size)
    else:
        broad_loss = resampled(soften(resample(smooth_loss, size // 2, cubic=False), 3), size, cubic=False)

    def formula(before: Field, loss: Field, smooth_loss: Field, broad_loss: Field) -> Field:
        loss = loss + (smooth_loss - loss) * recipe.blur - broad_loss * recipe.uplift
        # Land stays land, and the sea is not touched.
        room = positive(before)
        loss *= np.minimum(recipe.lowland + room * (1 / hill), 1)
        return before - np.maximum(np.minimum(loss, 0.85 * room), -0.6 * room)

    return banded(formula, before, loss, smooth_loss, broad_loss)

"""Mends what files commonly lack: heights in their voids, and slopes between the steps of 8 bits."""

import numpy as np

from ...raster.arithmetic import mix, positive, ramp
from ...raster.filters import soften
from ...raster.grid import Field
from ...raster.resampling import resample

FLAT_WEIGHT = 0.001  # of a sample far from any edge, so that a true plateau stays level
STIFFNESS = 2  # keeps a lone edge from bending the surface at scales finer than its terraces
FITS = 2
SEA = 8  # black is level sea where there is so many times more of it than of the next shade


def filled(values: Field) -> Field:
    """NaNs take the smoothed mean of what is around them, from as coarse a grid as it takes."""
    known = ~np.isnan(values)
    return _spread(np.where(known, values, np.float32(0)), known.astype(np.float32))


def _spread(sums: Field, weights: Field) -> Field:
    known = weights > 0
    means = sums / np.where(known, weights, np.float32(1))
    if known.all():
        return means
    rows, columns = sums.shape

    def halved(field: Field) -> Field:
        even = np.pad(field, [(0, rows % 2), (0, columns % 2)])
        return even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2]

    coarse = _spread(halved(sums), halved(weights)).repeat(2, 0).repeat(2, 1)
    return np.where(known, means, soften(coarse)[:rows, :columns])


def without_terraces(values: Field, step: float) -> Field:
    """A smooth surface through the edges between levels, where the height is known. No sample moves by half a step.

    It is fitted from coarse to fine, each scale to what the last one missed. Rough ground stays as it is.
    """
    weights = np.full_like(values, FLAT_WEIGHT)
    sums = weights * values
    for before, after in (np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:]):
        is_edge = values[before] != values[after]
        height = (values[before] + values[after]) * np.float32(0.5) * is_edge
        for side in before, after:
            weights[side] += is_edge
            sums[side] += height
    # Each scale has half the samples of the last, between the same corners.
    scales = [(weights, sums)]
    while len(scales) < 2 or min(scales[-1][0].shape) > 4:
        scales.append((_shrunk(scales[-1][0]), _shrunk(scales[-1][1])))
    surface = scales[-1][1] / scales[-1][0]
    for scale in range(len(scales) - 1, 0, -1):
        finer = max(scale - 2, 1)
        weights, sums = scales[finer]
        surface, support = resample(surface, weights.shape), soften(scales[scale][0]) + np.float32(STIFFNESS / 2**scale)
        for _ in range(FITS):
            misses = sums - weights * surface
            for _ in range(scale - finer):
                misses = _shrunk(misses)
            surface = surface + resample(soften(soften(misses) / support), weights.shape)
    surface = resample(surface, values.shape)
    misfit = soften(positive(np.abs(values - surface) - 0.5 * step))
    surface = mix(surface, values, ramp(0.05 * step, 0.3 * step, misfit))
    is_sea = (values == 0).sum() > SEA * (np.abs(values - step) < step / 2).sum()
    highest = np.minimum(values + 0.499 * step, 1) * ((values > 0) | ~is_sea)
    return np.clip(surface, np.maximum(values - 0.499 * step, 0), highest)


def _shrunk(field: Field) -> Field:
    return resample(soften(field), tuple(side // 2 + 1 for side in field.shape), cubic=False)

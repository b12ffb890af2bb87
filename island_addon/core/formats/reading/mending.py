"""Mends what files commonly lack: heights in their voids, and slopes between the steps of 8 bits."""

import numpy as np

from ...arithmetic import ramp
from ...filters import soften
from ...grid import Field
from ...resampling import resample

WIDEST_TERRACE = 256  # in samples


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
    """Each sample takes the widest blur that still rounds to the samples around it, so none moves by half a step.

    Rough ground fits no blur, and stays as it is.
    """
    result, blurred, trust, reach = values.copy(), values, np.ones_like(values), 1
    while reach < min(WIDEST_TERRACE, max(values.shape) / 2) and trust.max() > 0.05:
        blurred = _blurred(_blurred(blurred, reach).T, reach).T
        misfit = np.maximum(np.abs(blurred[::reach, ::reach] - values[::reach, ::reach]) / step - 0.5, 0)
        if min(misfit.shape) > 1:
            misfit = resample(soften(soften(np.ascontiguousarray(misfit))), values.shape, cubic=False)
        trust *= ramp(0.12, 0.04, misfit if misfit.shape == values.shape else np.full_like(values, misfit.max()))
        result += trust * (blurred - result)
        reach *= 2
    return np.clip(result, np.maximum(values - 0.499 * step, 0), np.minimum(values + 0.499 * step, 1))


def _blurred(field: Field, reach: int) -> Field:
    """Along the first axis. Beyond the ends, the slope goes on."""
    padded = np.pad(field, [(reach, reach), (0, 0)], "reflect", reflect_type="odd")
    return (padded[: -2 * reach] + padded[2 * reach :] + field + field) * np.float32(0.25)

"""Hard rock, in tilted beds and in patches. A surface that wears down lingers on it."""

import math
from functools import cache

import numpy as np

from ..engine.seeds import stream
from ..fields.patterns import pattern
from ..raster.arithmetic import smoothstep
from ..raster.filters import soften
from ..raster.grid import Field
from ..state import Domain
from ..tuning import Rock as Tuning

STEPS = 8192  # of the column, to one height
COLUMN = 2  # heights, after which the beds repeat


def rock_strength(seed: int, domain: Domain) -> Field:
    """Of deviation 1."""
    return pattern(seed, "patches", domain.window, domain.edges, Tuning.STRENGTH)


def bedding(seed: int, dip: float, relief: float, domain: Domain) -> Field:
    """How far the beds are lifted at each place. They are folded, so they dip a different way in each range."""
    window, longest = domain.window, Tuning.FOLDS[1]
    folds = pattern(seed, "folds", window, domain.edges, Tuning.FOLDS)
    lift = math.tan(math.radians(dip)) * longest / (1.6 * math.tau * window.cells * relief)
    return folds * min(lift, 1) + np.float32(seed * 0.618034 % 1 * COLUMN + 4 * COLUMN)


@cache
def _column() -> tuple[Field, Field]:
    """For each level, its hardness, and how far differential erosion moves a surface that would have ended there.

    The time to wear through a bed goes with its hardness, so levels crowd together on top of the hard ones.
    """
    random, count = stream(0, "beds"), Tuning.BEDS * COLUMN
    tops = np.cumsum(random.uniform(0.45, 1.6, count))
    levels = np.arange(STEPS * COLUMN) * (tops[-1] / (STEPS * COLUMN))
    within = (np.interp(levels, np.append(0, tops), np.arange(count + 1)) % 1).astype(np.float32)
    # From a ledge, a talus slope leads up to the next wall.
    ledge, wall = (
        smoothstep(0.36, 0.26, within) * smoothstep(0, 0.05, within),
        smoothstep(0.68, 0.78, within) * smoothstep(1, 0.94, within),
    )
    slope = wall * (ledge.sum() / wall.sum()) - ledge
    shift = np.cumsum(slope, dtype=np.float64) * (Tuning.LEDGE / STEPS)
    hardness = soften(np.stack([wall, wall]))[0]
    return hardness, (shift - shift.mean()).astype(np.float32)


def beds_at(levels: Field) -> tuple[Field, Field]:
    """`levels` include the bedding."""
    hardness, shift = _column()
    steps = (levels * STEPS).astype(np.int32) & STEPS * COLUMN - 1
    places = steps.astype(np.intp)
    return hardness.take(places, mode="wrap"), shift.take(places, mode="wrap")

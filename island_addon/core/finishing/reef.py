"""A reef stays where the coast was, while the island sinks inside it."""

import numpy as np

from ..raster.arithmetic import mix, positive, ramp
from ..raster.filters import soften
from ..raster.grid import Field, banded
from ..raster.resampling import resample, resampled
from ..raster.rim import rim
from ..state import Land
from .shore import Coastal


def with_reef(lagoon: float, inland: Field, detail: Field, land: Land) -> Land:
    """The older the lagoon, the more of its reef is dry islets. The reef is worked out in sizes."""
    grown = min(1, lagoon / 0.15)
    cay = min(0.006, 0.75 * land.relief)

    # It thins out toward the grid's edge, where a limit would cut it straight.
    def formula(heights: Field, inland: Field, detail: Field, rim_x: Field, rim_y: Field) -> Field:
        across = (inland - 0.6 * np.square(ramp(0.25, 0.65, rim_x + rim_y)) - 0.06) * (1 / 0.06)
        crest = cay * (0.42 * detail + 0.85 * lagoon - 0.55)
        # Waves plane the reef flat just under the surface, but for a few deep passes.
        crest = np.maximum(crest, 0.12 * crest) - 0.005 * ramp(-1.3, -1.9, detail)
        outer = crest - (0.5 * positive(crest) + 0.0009) * across * across - 0.004 * np.minimum(across + 0.5, 0) ** 2
        lagoon_floor = -(0.0022 + 0.011 * ramp(1, 8, across)) * np.exp(-0.2 * detail)
        reef = np.where(across > 0, np.maximum(outer, lagoon_floor), outer) - 0.03 * (
            1 - grown + ramp(0.7, 0.95, rim_x + rim_y)
        )
        result: Field = np.maximum(heights, reef * (1 / land.relief))
        return result

    side = land.window.rows
    return land.with_ground(
        banded(formula, land.ground, resampled(inland, side), resampled(soften(detail), side), *rim(side))
    )


def sandy(lagoon: float, coastal: Coastal, inland: Field) -> Coastal:
    """With the reef's islets among the beaches."""
    on_reef = ramp(0.25, 0.15, resample(inland, coastal.window.shape, cubic=False)) * min(1, lagoon / 0.15)
    return coastal._replace(sandiness=mix(coastal.sandiness, 1, on_reef))

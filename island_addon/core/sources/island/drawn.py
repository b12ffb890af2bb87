"""A coast and ridges that the user drew, in place of the Fourier series and the walk's first generation."""

import numpy as np

from ...inputs import Lines
from ...raster.arithmetic import positive
from ...raster.curves import depth_inside, evenly, flat
from ...raster.grid import REFERENCE, Field, banded
from ...raster.resampling import resample, resampled
from ...raster.window import Window
from ...tuning import Island as Tuning
from .ridges import Generation

HIGHEST = 8  # heights


def drawn_coast(coasts: Lines) -> Field:
    """Like the Fourier coast's `inland`: 0 on the line, and near 1 furthest from it."""
    depth = depth_inside([line.values for line in coasts], Window.centred(REFERENCE))
    if depth[8:-8, 8:-8].max() < 0.005:
        raise ValueError(
            "The drawn coast encloses no land on the grid. Move it over the island, widen it, or delete it"
        )
    return depth * (1 / max(1.3 * float(depth.max()), 0.15))


def frayed(amplitude: float, inland: Field, detail: Field) -> Field:
    """The detail field moves the line a little, at every scale."""
    return banded(lambda detail, inland: inland + detail * (0.14 * amplitude), detail, resampled(inland, len(detail)))


def backbone(inland: Field, ridges: Field) -> Field:
    """The walk knows nothing of a drawn coast, so the land also rises toward its own middle."""
    return 0.45 * ridges + 1.1 * positive(resample(inland, len(ridges))) ** 2


def spines(ridges: Lines, peak: float) -> tuple[Generation, ...]:
    """Each drawn ridge as a generation of the walk. One drawn at `peak`, or all at sea level, gets the full height."""
    found = []
    for line in (evenly(each.values, 0.04) for each in ridges):
        heights = line[:, 2] / peak if line[:, 2].max() > 5e-5 else np.ones(len(line))
        # They stand on the lowland.
        heights = ((heights - Tuning.LOWLAND) / (1 - Tuning.LOWLAND)).clip(0.02, min(HIGHEST, 0.8 / peak))
        seen, points = np.abs(line[:-1, :2] + line[1:, :2]).max(1) < 1, 2 * flat(line)
        if seen.any():
            found.append(Generation(points[:-1][seen], points[1:][seen], heights[:-1][seen], heights[1:][seen]))
    if not found:
        raise ValueError("The drawn ridges lie outside the grid. Move them over the island, or delete them")
    return tuple(found)

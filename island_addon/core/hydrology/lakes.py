"""Chooses stretches of valley, and deepens them into basins that the rivers then fill."""

from typing import NamedTuple

import numpy as np

from ..engine.seeds import stream
from ..raster.arithmetic import positive, smoothstep
from ..raster.filters import blurs
from ..raster.grid import COARSE, Field, axis
from ..raster.indexing import gather
from ..raster.resampling import resample
from .dry_cells import DryCells
from .routing import steepest_descent


class Basin(NamedTuple):
    x: float
    y: float
    radius: float
    depth: float


def choose_basins(seed: int, count: int, lake_size: float, shape: tuple[int, int], heights: Field) -> tuple[Basin, ...]:
    """Prefers gentle floors of large valleys, clear of the sea and of each other."""
    coarse = resample(heights, COARSE, cubic=False)
    land = DryCells.of(coarse > 0)
    if not count or not len(land.cells):
        return ()
    network = steepest_descent(coarse, land)
    area = network.drainage_area()
    ground, peak = gather(coarse, land.cells), float(coarse.max())
    fall = positive(ground - gather(coarse, network.targets)) / peak
    radius = 0.04 + 0.1 * lake_size
    clear = gather(blurs((coarse > 0).astype(np.float32), 0.6 * radius)[0], land.cells) > 0.9
    luck = stream(seed, "lakes").random((2, len(ground)))
    y, x = axis(COARSE)[np.array(np.divmod(land.cells, COARSE))]
    for place, side in zip((y, x), shape, strict=True):
        half = side / max(shape)  # of the land, which starts at -1
        clear &= np.abs(place + (1 - half)) < half - 0.05 - 1.2 * radius
    score = (
        np.sqrt(np.minimum(area, 40))
        * (0.6 + luck[0])
        * np.minimum(ground / peak, 0.1)
        / (fall + 0.01)
        * (clear & (area > 8) & (ground > 0.015 * peak))
    )
    basins: list[Basin] = []
    while len(basins) < count and score[best := score.argmax()] > 0:
        own = radius * (0.7 + 0.5 * luck[1, best])
        depth = min(peak * (0.045 + float(fall[best]) * own * COARSE * 0.7), 0.9 * float(ground[best]))
        basins.append(Basin(float(x[best]), float(y[best]), float(own), depth))
        score *= np.hypot(x - x[best], y - y[best]) > 2.6 * radius
    return tuple(basins)


def window(basin: Basin, resolution: int) -> tuple[tuple[slice, slice], Field]:
    """The cells around a basin, and their distances from its centre in radii."""
    positions = axis(resolution)
    columns, rows = (slice(*np.searchsorted(positions, [at - basin.radius, at + basin.radius])) for at in basin[:2])
    return (rows, columns), np.hypot(positions[columns] - basin.x, positions[rows, None] - basin.y) / basin.radius


def deepen(heights: Field, basins: tuple[Basin, ...]) -> None:
    """Lowers each stretch as a whole, so the lake takes the outline of the valley."""
    for basin in basins:
        cells, distance = window(basin, len(heights))
        ground = positive(heights[cells])
        heights[cells] -= smoothstep(1, 0.3, distance) * np.minimum(basin.depth, 0.9 * ground)

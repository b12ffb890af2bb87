"""The valley of a river that the user drew."""

from collections.abc import Callable, Iterator

import numpy as np

from ..inputs import Lines
from ..raster.arithmetic import mix, positive, smoothstep
from ..raster.curves import evenly, flat
from ..raster.grid import Field, Points
from ..raster.strokes import draw
from ..state import Land

BEFORE_EROSION, AFTER_EROSION = 0.085, 0.03  # how far out the valley is cut


def _downhill(rivers: Lines, survey: Land) -> Iterator[tuple[Points, Field]]:
    """Each course from its higher end, with a bed that only ever falls."""
    window = survey.window
    for line in rivers:
        points = flat(evenly(line.values, 0.015))
        # A hand draws smoother lines than a river takes.
        station = np.arange(len(points))
        points = points + 1j * np.gradient(points) * (0.3 * np.sin(1.1 * station) + 0.3 * np.sin(0.47 * station))
        points = points[(np.abs(points.real) < window.width / 2) & (np.abs(points.imag) < window.depth / 2)]
        ground = window.at(survey.ground, points)
        if len(points) < 2 or ground.max() <= 0:
            continue
        if ground[0] < ground[-1]:
            points, ground = points[::-1], ground[::-1]
        land = np.flatnonzero(ground > 0)
        reach = slice(land[0], land[-1] + 2)
        bed = np.minimum.accumulate(positive(ground[reach]))
        yield points[reach], bed * np.linspace(0.85, 0.55, len(bed), dtype=np.float32)


def with_valleys(rivers: Lines, reach: float, survey: Land, land: Land) -> Land:
    """Cuts a V down to each bed, and banks it where the ground beside it is lower."""
    floor = 0.75 / survey.window.cells

    def valley(bed: Field, distance: Field) -> Field:
        share = distance * distance * (1 / reach**2)
        return -(bed + positive(distance - floor) * 4 + distance * 0.2 + share * share * share)

    def banks(bed: Field, distance: Field) -> Field:
        return bed * 1.1 + 0.025 - positive(distance - 0.015) * 3 - smoothstep(0.5 * reach, reach, distance) ** 2

    lowered, raised = np.full((2, *land.window.shape), -np.inf, np.float32)
    for points, bed in _downhill(rivers, survey):
        for canvas, section in (lowered, valley), (raised, banks):
            draw(canvas, land.window, points[:-1], points[1:], reach, _swept(bed[:, None, None] + 0.002, section))
    ground = land.ground
    return land.with_ground(np.minimum(np.where(ground > 0, np.maximum(ground, raised), ground), -lowered))


def _swept(beds: Field, section: Callable[[Field, Field], Field]) -> Callable[[slice, Field, Field], Field]:
    return lambda batch, along, distance2: section(mix(beds[:-1][batch], beds[1:][batch], along), np.sqrt(distance2))


def springs(rivers: Lines, survey: Land) -> tuple[complex, ...]:
    return tuple(complex(points[0]) for points, _ in _downhill(rivers, survey))

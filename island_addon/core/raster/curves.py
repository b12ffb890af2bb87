"""Polylines on the grid. Points are complex, x + iy, in sizes from the centre."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .arithmetic import mix, ramp
from .grid import Field, Points, Reals
from .resampling import resample
from .strokes import draw
from .window import Window

NEAR = 0.035  # distances are exact up to here, and taken from a coarse grid beyond
MOST_SEGMENTS = 400
FURTHEST = 1.5  # points beyond this are drawn in


def evenly(line: NDArray[np.floating], spacing: float, closed: bool = False) -> Reals:
    """[point, x y z] at equal steps along the line."""
    points = np.clip(np.concatenate([line, line[:1]]) if closed else line, -FURTHEST, FURTHEST).astype(np.float64)
    along = np.append(0, np.linalg.norm(np.diff(points[:, :2], axis=0), axis=1).cumsum())
    stations = np.linspace(0, along[-1], min(max(round(along[-1] / spacing), 8 if closed else 1), MOST_SEGMENTS) + 1)
    return np.stack([np.interp(stations, along, each) for each in points.T], 1)


def flat(line: NDArray[np.floating]) -> Points:
    return np.asarray(line[:, 0] + 1j * line[:, 1], np.complex128)


def depth_inside(loops: Sequence[NDArray[np.floating]], window: Window) -> Field:
    """The distance to the nearest loop: positive inside, and negative outside or in a loop within a loop."""
    rings = [flat(evenly(loop, 0.01, closed=True)) for loop in loops]

    def distances(window: Window, reach: float, stride: int) -> Field:
        nearness = np.full(window.shape, -reach, np.float32)
        corners = [np.append(ring[:-1:stride], ring[0]) for ring in rings]
        starts, ends = (np.concatenate([ring[part] for ring in corners]) for part in (np.s_[:-1], np.s_[1:]))
        draw(nearness, window, starts, ends, reach, lambda batch, along, distance2: -np.sqrt(distance2))
        return -nearness

    near, far = distances(window, NEAR, 1), resample(distances(window.halved().halved(), FURTHEST, 3), window.shape)
    return mix(near, np.abs(far), ramp(0.6 * NEAR, NEAR, near)) * (2 * _enclosed(rings, window) - 1)


def _enclosed(rings: list[Points], window: Window) -> Field:
    """1 where an odd number of crossings lies to the west."""
    starts, ends = np.concatenate([ring[:-1] for ring in rings]), np.concatenate([ring[1:] for ring in rings])
    x, y = window.axes()
    rows, crossed = np.nonzero((starts.imag <= y[:, None]) != (ends.imag <= y[:, None]))
    start, step = starts[crossed], (ends - starts)[crossed]
    columns = np.searchsorted(x, start.real + step.real * (y[rows] - start.imag) / step.imag)
    counts = np.bincount(rows * (len(x) + 1) + columns, minlength=len(y) * (len(x) + 1))
    return (counts.reshape(len(y), -1)[:, :-1].cumsum(1) & 1).astype(np.float32)


def shorelines(heights: Field) -> list[Points]:
    """The closed contours at 0, by marching squares, longest first. The grid's edge must be under water."""
    x, y = Window.centred(len(heights)).axes()
    dry, place = heights > 0, x + 1j * y[:, None]
    index = np.arange(heights.size).reshape(heights.shape)
    corners = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], -1).reshape(-1, 4)
    onward = np.roll(corners, -1, 1)
    # Going round a cell, the coast runs from a side that leaves the land to one that enters it.
    leaving, entering = dry.take(corners) & ~dry.take(onward), ~dry.take(corners) & dry.take(onward)
    sides = (
        zip(a[mask].tolist(), b[mask].tolist(), strict=True)
        for a, b, mask in ((corners, onward, leaving), (onward, corners, entering))
    )
    following, loops = dict(zip(*sides, strict=True)), []
    while following:
        loop = [next(iter(following))]
        while loop[-1] in following:
            loop.append(following.pop(loop[-1]))
        land, sea = np.array(loop[:-1]).T
        share = heights.take(land) / (heights.take(land) - heights.take(sea))
        loops.append(place.take(land) + (place.take(sea) - place.take(land)) * share)
    return sorted(loops, key=len, reverse=True)

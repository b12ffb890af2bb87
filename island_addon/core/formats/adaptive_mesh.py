"""Fits right triangles to a heightfield by halving them where they miss it (a right-triangulated irregular network).

A triangle's error is measured at every sample that it covers, so the stated error is exact.
A hypotenuse is split for the triangles on both its sides, so there are no cracks. Nothing
else is split, which makes the mesh the smallest of its kind for that error.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..grid import Field, Index, Mask, bands
from ..steps import Steps


class Fit(NamedTuple):
    triangles: Index  # [triangle, corner] as flat grid indices, anticlockwise from above
    error: float


class Mesher:
    """Triangles are columns of (hypotenuse start, hypotenuse end, right angle)."""

    def __init__(self, heights: Field) -> None:
        self._width = width = len(heights)
        if heights.shape != (width, width) or width < 3 or (width - 1) & (width - 2):
            raise ValueError(f"heights must be square with a side of 2^n + 1, not {heights.shape}")
        self._heights = heights.ravel()
        self._levels = 2 * (width - 1).bit_length() - 2
        self._errors = np.full(2 * heights.size, -1, np.float32)  # by hypotenuse midpoint and side; -1 is unmeasured
        last = heights.size - 1
        self._roots = np.array([[last, 0], [0, last], [width - 1, last - width + 1]])

    def fit(self, max_error: float = 0, most_triangles: int = 0) -> Steps[Fit]:
        """Stops at whichever limit comes first; 0 triangles means any number."""
        split = np.zeros(len(self._heights), np.bool_)
        if not most_triangles:
            return (yield from self._refine(split, max_error))
        best = yield from self._refine(split, math.inf)
        too_fine: tuple[float, int] | None = None
        for attempt in range(24):
            count = len(best.triangles)
            if (
                best.error <= max_error
                or count >= 0.995 * most_triangles
                or (too_fine and too_fine[0] > 0.9995 * best.error)
            ):
                break
            if too_fine:  # counts follow a power law closely; the limits keep the search moving
                share = math.log(most_triangles / count) / math.log(too_fine[1] / count)
                error = best.error * (too_fine[0] / best.error) ** min(max(0.98 * share, 0.1), 0.9)
            else:
                error = max(best.error * min(max((count / most_triangles) ** 0.7, 0.1), 0.99), max_error)
            trial = split.copy()
            fit = yield from self._refine(trial, error, attempt / 12)
            if len(fit.triangles) <= most_triangles:
                best, split = fit, trial
            else:
                too_fine = error, len(fit.triangles)
        return best

    def _refine(self, split: Mask, max_error: float, progress: float = 0.5) -> Steps[Fit]:
        """Marks midpoints until no triangle is too far off. A forced split can make new ones that are."""
        waiting: list[list[Index]] = [[self._roots], *([] for _ in range(self._levels))]
        settled = False
        while not settled:
            yield min(progress, 0.95)
            marked: list[Index] = []
            for level in range(self._levels):
                triangles = np.concatenate([np.empty((3, 0), np.intp), *waiting[level]], 1)
                middles = (triangles[0] + triangles[1]) >> 1
                undecided = np.flatnonzero(~split.take(middles))
                too_far = undecided[self._measured(level, triangles.take(undecided, 1)) > max_error]
                marked.append(middles.take(too_far))
                split[marked[-1]] = True
                halved = split.take(middles)
                (start, end, corner), middles = triangles.compress(halved, 1), middles[halved]
                waiting[level] = [triangles.compress(~halved, 1)]
                waiting[level + 1] += [np.array([corner, start, middles]), np.array([end, corner, middles])]
            settled = not self._force(split, marked)
        errors = [self._measured(level, leaves).max(initial=0) for level, (leaves,) in enumerate(waiting[:-1])]
        return Fit(np.concatenate([each for level in waiting for each in level], 1).T, float(max(errors)))

    def _force(self, split: Mask, marked: list[Index]) -> bool:
        """A midpoint needs the right-angle corners on both sides of it. Returns whether any was missing."""
        width, any_missing, forced = self._width, False, np.empty(0, np.intp)
        for level in range(self._levels - 1, 0, -1):
            rows, columns = np.divmod(np.concatenate([marked[level], forced]), width)
            step = (width - 1) >> (level // 2 + 1)
            if level % 2:  # on a square's side, between two centres
                north = columns & step
                east = step - north
            else:  # at a square's centre, whose diagonals alternate like a chequerboard
                north, east = np.full_like(rows, step), step - ((rows ^ columns) & 2 * step ^ 2 * step)
            rows, columns = (
                np.concatenate([rows + north, rows - north]),
                np.concatenate([columns + east, columns - east]),
            )
            parents = (rows * width + columns)[(np.minimum(rows, columns) >= 0) & (np.maximum(rows, columns) < width)]
            forced = parents[~split.take(parents)]
            forced.sort()
            forced = forced[np.diff(forced, prepend=-1) > 0]
            split[forced] = True
            any_missing |= bool(len(forced))
        return any_missing

    def _measured(self, level: int, triangles: Index) -> Field:
        middles = (triangles[0] + triangles[1]) >> 1
        keys = 2 * middles + (triangles[2] > middles)
        if len(new := np.flatnonzero(self._errors.take(keys) < 0)):
            self._errors[keys.take(new)] = self._measure(level, triangles.take(new, 1))
        result: Field = self._errors.take(keys)
        return result

    def _measure(self, level: int, triangles: Index) -> Field:
        """Samples are origin + u·first + v·second, along two of the triangle's own grid-aligned directions."""
        start, end, corner = triangles
        steps = (self._width - 1) >> ((level + 1) // 2)
        at_start, at_end, at_corner = self._heights.take(triangles)
        if level % 2:
            origin, at_origin, other, at_other = (start + end) >> 1, (at_start + at_end) / 2, corner, at_corner
        else:
            origin, at_origin, other, at_other = corner, at_corner, end, at_end
        strides = np.array([start - origin, other - origin]) // steps
        slopes = np.array([at_start - at_origin, at_other - at_origin]) / np.float32(steps)
        places, weights = _stencil(steps, level % 2)
        errors = np.zeros(len(origin), np.float32)
        # numpy is fastest along the last axis, so the longer one goes there.
        few_large = places.shape[1] > 100
        layout = "kt,kp->tp" if few_large else "kt,kp->pt"
        for batch in bands(len(origin), places.shape[1]):
            each = (batch, None) if few_large else (None, batch)
            for part in bands(places.shape[1]):
                u, v = places[:, None, part] if few_large else places[:, part, None]
                misses = self._heights.take(origin[each] + strides[0][each] * u + strides[1][each] * v, mode="wrap")
                misses -= at_origin[each]
                misses -= np.einsum(layout, slopes[:, batch], weights[:, part])
                errors[batch] = np.maximum(errors[batch], np.abs(misses).max(int(few_large)))
        return errors


@lru_cache(maxsize=32)
def _stencil(steps: int, from_hypotenuse: int) -> tuple[Index, Field]:
    u = np.arange(-steps * from_hypotenuse, steps + 1)
    counts = steps + 1 - np.abs(u)
    v = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    places = np.array([np.repeat(u, counts), v])
    return places, places.astype(np.float32)

"""Draws line segments into a grid, for ridges, guides and rivers."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from .arithmetic import clamp
from .grid import Field, Index, Points, bands
from .indexing import gather, indices_of
from .window import Window

Profile = Callable[[slice, Field, Field], Field]


class Patches(NamedTuple):
    """The squares of cells around some segments. The arrays are [segment, y, x]."""

    batch: slice
    corners: Index  # [segment, column row]
    along: Field  # from 0 to 1 on the segment
    distance2: Field  # to the segment, in cells squared
    beyond2: Field  # the part of that which is along its line

    def cells(self, width: int) -> Index:
        """Flat indices, in a flat array."""
        rows, columns = self.along.shape[1:]
        within = np.arange(columns) + np.arange(rows)[:, None] * width
        return np.asarray((self.corners[:, 0] + self.corners[:, 1] * width)[:, None] + within.ravel()).ravel()


def patches(shape: tuple[int, ...], starts: Points, ends: Points, reach: float) -> Iterator[Patches]:
    """All in cells, as column + i row."""
    steps = ends - starts
    steps[np.abs(steps) < 1e-4] = 1e-4  # a mere point has no direction to measure distances by
    spans = steps.view(np.float64).reshape(-1, 2)
    origins = np.stack([starts.real, starts.imag], 1)
    side = int(np.abs(spans).max(initial=0) + 2 * reach) + 1
    rows, columns = min(side, shape[0]), min(side, shape[1])
    corners = np.ceil(origins + np.minimum(spans, 0) - reach).astype(np.intp)
    corners = np.minimum(np.maximum(corners, 0), [shape[1] - columns, shape[0] - rows])
    offsets = (corners - origins).astype(np.float32)[..., None] + np.arange(max(rows, columns), dtype=np.float32)
    lengths = np.abs(steps).astype(np.float32)[:, None, None]
    directions = spans.astype(np.float32)[..., None] / lengths
    for batch in bands(len(starts), rows * columns):
        x, y = offsets[batch, 0, :columns], offsets[batch, 1, :rows]
        cos, sin = directions[batch, 0], directions[batch, 1]
        forward = ((x * cos)[:, None] + (y * sin)[..., None]) / lengths[batch]
        aside = (x * sin)[:, None] - (y * cos)[..., None]
        along = clamp(forward.copy())
        beyond2 = np.square((forward - along) * lengths[batch])
        yield Patches(batch, corners[batch], along, aside * aside + beyond2, beyond2)


def draw(canvas: Field, window: Window, starts: Points, ends: Points, reach: float, profile: Profile) -> None:
    """Raise the canvas to profile(segments, along, distance²) within reach of each segment. All in sizes."""
    for each in patches(canvas.shape, window.in_cells(starts), window.in_cells(ends), reach * window.cells):
        values = profile(each.batch, each.along, each.distance2 * window.cells**-2)
        if (rows := values.shape[1]) <= 12:
            raise_cells(canvas, each.cells(canvas.shape[1]), values.ravel())
            continue
        for patch, (column, row) in zip(values, each.corners.tolist(), strict=True):
            target = canvas[row : row + rows, column : column + patch.shape[1]]
            np.maximum(target, patch, out=target)


def raise_cells(canvas: Field, cells: Index, values: Field) -> None:
    """np.maximum.at, which is slow before numpy 1.25. Of several writes to a cell one stays, so the rest try again."""
    flat = canvas.ravel()
    while len(higher := indices_of(values > gather(flat, cells))):
        cells, values = gather(cells, higher), gather(values, higher)
        flat[cells] = values

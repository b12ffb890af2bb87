"""Carries values that the user put on a grid to other resolutions, from the finest copy that they ever had."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..raster.grid import Index


class Layout(NamedTuple):
    rows: int  # of vertices
    columns: int
    faces_per_cell: int = 0  # 0 for values on the vertices


class Copy(NamedTuple):
    layout: Layout
    values: NDArray[Any]  # [element, channel]

    def at(self, layout: Layout) -> NDArray[Any]:
        return np.asarray(self.values[nearest(self.layout, layout)])


def nearest(old: Layout, new: Layout) -> Index:
    """For each element of the new grid, the index of the nearest old one."""
    faces = bool(new.faces_per_cell)
    rows, columns = (
        ((np.arange(b - 1) + 0.5) * (a - 1) / (b - 1) if faces else np.linspace(0.5, a - 0.5, b)).astype(np.intp)
        for a, b in zip(old[:2], new[:2], strict=True)
    )
    cells = (rows[:, None] * (old.columns - faces) + columns).ravel()
    if not faces:
        return cells
    return (cells[:, None] * old.faces_per_cell + np.arange(new.faces_per_cell) % old.faces_per_cell).ravel()


def is_shown_by(finest: Copy, now: Copy) -> bool:
    return _are_alike(finest, now) and np.array_equal(finest.at(now.layout), now.values)


def merged(finest: Copy | None, now: Copy) -> Copy:
    """The finest copy, with whatever was changed since it was carried to the present grid."""
    if finest is None or not _are_alike(finest, now):
        return now
    changed = (finest.at(now.layout) != now.values).any(1, keepdims=True)
    if not changed.any():
        return finest
    # Filling or clearing all of it also covers what was too fine to show.
    if len(now.values) >= len(finest.values) or (now.values == now.values[0]).all():
        return now
    sources = nearest(now.layout, finest.layout)
    return Copy(finest.layout, np.where(changed[sources], now.values[sources], finest.values))


def _are_alike(first: Copy, second: Copy) -> bool:
    kinds = {(each.values.dtype, each.values.shape[1], bool(each.layout.faces_per_cell)) for each in (first, second)}
    return len(kinds) == 1

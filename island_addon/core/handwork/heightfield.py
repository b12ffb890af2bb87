"""Reads heights back from a mesh whose vertices a brush has also pushed sideways."""

import numpy as np
from numpy.typing import NDArray

from ..raster.grid import Field


def as_heightfield(shifts: NDArray[np.floating], heights: Field) -> Field | None:
    """The heights at the grid's own points, of a surface whose vertices were also moved sideways.

    `shifts` is [y, x, east north] in cells. None means that no heightfield has this shape.
    """
    moved = shifts[..., 0] + 1j * shifts[..., 1]
    moved[np.abs(moved) < 2e-3] = 0
    if not moved.any():
        return heights
    home = np.arange(heights.shape[1]) + 1j * np.arange(len(heights))[:, None]
    now = home + moved
    a, b, c, d = now[:-1, :-1], now[:-1, 1:], now[1:, 1:], now[1:, :-1]
    folded = any(((p - o).conj() * (q - o)).imag.min() <= 0 for o, p, q in ((a, b, d), (b, c, a), (c, d, b), (d, a, c)))
    if folded or max(np.abs(moved[[0, -1]]).max(), np.abs(moved[:, [0, -1]]).max()) > 0.5:
        return None
    # Look for the point of the old grid that has come to lie over each grid point.
    cells = np.nonzero(moved)
    source = home[cells]
    for _ in range(60):
        source = source + 0.4 * (home[cells] - source - _between(moved, source))
    result = heights.copy()
    result[cells] = _between(heights, source)
    return result


def _between(field: NDArray[np.inexact], points: NDArray[np.complex128]) -> NDArray[np.inexact]:
    x, y = np.clip(points.real, 0, field.shape[1] - 1.001), np.clip(points.imag, 0, len(field) - 1.001)
    column, row = x.astype(np.intp), y.astype(np.intp)
    south, north = (field[each, column] * (1 - x % 1) + field[each, column + 1] * (x % 1) for each in (row, row + 1))
    return np.asarray(south * (1 - y % 1) + north * (y % 1))

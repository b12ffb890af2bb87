"""What lies beyond the grid: open sea, more land, or the grid's own other side."""

from collections.abc import Callable
from enum import Enum, auto

import numpy as np

from .grid import Field

FADE_CELLS = 6


class Edges(Enum):
    SEA = auto()
    OPEN = auto()
    WRAPPED = auto()  # the last row and column repeat the first

    def padded(self, field: Field, margin: int) -> Field:
        """With a margin, so that water can cross the edge as it would anywhere else."""
        if self is Edges.SEA or not margin:
            return field
        if self is Edges.OPEN:
            return np.pad(field, margin, "reflect")
        return np.pad(field[:-1, :-1], (margin, margin + 1), "wrap")

    def cropped(self, padded: Field, margin: int) -> Field:
        """Undoes `padded`. The two versions of the land around a seam fade into each other."""
        if self is Edges.SEA or not margin:
            return padded
        if self is Edges.OPEN:
            return np.ascontiguousarray(padded[margin:-margin, margin:-margin])
        return np.ascontiguousarray(_folded(_folded(padded, margin).T, margin).T)

    def filtered(self, apply: Callable[[Field], Field], field: Field, reach: int) -> Field:
        """Runs a filter that looks so many cells around, across the seams if there are any."""
        if self is not Edges.WRAPPED:
            return apply(field)
        return self.joined(apply(self.padded(field, reach))[reach:-reach, reach:-reach])

    def repeat(self, field: Field) -> None:
        """Copies the first row and column to the last, if there are seams."""
        if self is Edges.WRAPPED:
            field[-1] = field[0]
            field[:, -1] = field[:, 0]

    def joined(self, field: Field) -> Field:
        """Closes a small mismatch across the seams, if there are seams."""
        if self is not Edges.WRAPPED:
            return field
        result = field.copy()
        for view in result, result.swapaxes(0, 1):
            view[0] = view[-1] = (view[0] + view[-1]) / 2
        return result


def _folded(padded: Field, margin: int) -> Field:
    result, fade = padded[margin:-margin].copy(), min(FADE_CELLS, margin)
    other = np.linspace(0.5, 0, fade + 1, dtype=np.float32)[:fade, None]
    result[:fade] += (padded[-margin - 1 :][:fade] - result[:fade]) * other
    result[: -fade - 1 : -1] += (padded[margin::-1][:fade] - result[: -fade - 1 : -1]) * other
    result[-1] = result[0]
    return result

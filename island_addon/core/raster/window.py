"""A rectangle of the land and its samples. An island, a close-up of one and a chunk of a world are all windows."""

import math
from typing import NamedTuple

import numpy as np

from .grid import Field, Points, Reals
from .resampling import Resampled, Span, interpolate, resampled


class Window(NamedTuple):
    """In sizes from the terrain's centre. There are samples on all four edges."""

    west: float
    south: float
    width: float
    depth: float
    rows: int
    columns: int

    @staticmethod
    def centred(side: int, aspect: float = 1) -> "Window":
        """One size long, with `side` samples that way. `aspect` is the depth against the width."""
        width, depth = (each / max(aspect, 1) for each in (1, aspect))
        rows, columns = (max(2, round(each * (side - 1)) + 1) for each in (depth, width))
        return Window(-width / 2, -depth / 2, width, depth, rows, columns)

    @staticmethod
    def on_lattice(cells: int, column: int, row: int, side: int) -> "Window":
        """A square of the endless grid with so many cells to a size, whose sample 0 lies at -0.5."""
        return Window(column / cells - 0.5, row / cells - 0.5, (side - 1) / cells, (side - 1) / cells, side, side)

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def samples(self) -> int:
        return self.rows * self.columns

    @property
    def cells(self) -> float:
        """To a size."""
        return (max(self.rows, self.columns) - 1) / max(self.width, self.depth)

    @property
    def origin(self) -> tuple[int, int]:
        """The first row and column, on the endless grid of this density."""
        return round((self.south + 0.5) * self.cells), round((self.west + 0.5) * self.cells)

    def axes(self) -> tuple[Reals, Reals]:
        """East, then north."""
        return (
            self.west + np.arange(self.columns) * (self.width / (self.columns - 1)),
            self.south + np.arange(self.rows) * (self.depth / (self.rows - 1)),
        )

    def halved(self) -> "Window":
        return self._replace(rows=max(2, (self.rows + 1) // 2), columns=max(2, (self.columns + 1) // 2))

    def covering(self, cells: int, margin: int) -> "Window":
        """The square on another lattice that covers this one, with some of its cells to spare."""
        column, row = (math.floor((each + 0.5) * cells) - margin for each in (self.west, self.south))
        return Window.on_lattice(cells, column, row, math.ceil(self.width * cells) + 2 * margin + 2)

    def part(self, rows: slice, columns: slice) -> "Window":
        up, across = range(self.rows)[rows], range(self.columns)[columns]
        first, last = self.in_sizes(np.array([across[0] + 1j * up[0], across[-1] + 1j * up[-1]])).tolist()
        return Window(first.real, first.imag, (last - first).real, (last - first).imag, len(up), len(across))

    def overlap(self, other: "Window") -> tuple[slice, slice] | None:
        """The rows and columns that lie in another window, if there are two of each."""
        corner = complex(other.west, other.south)
        first, last = self.in_cells(np.array([corner, corner + complex(other.width, other.depth)])).round(4).tolist()
        rows = slice(max(math.ceil(first.imag), 0), min(math.floor(last.imag) + 1, self.rows))
        columns = slice(max(math.ceil(first.real), 0), min(math.floor(last.real) + 1, self.columns))
        return (rows, columns) if min(rows.stop - rows.start, columns.stop - columns.start) > 1 else None

    def in_cells(self, points: Points) -> Points:
        """Column + i row."""
        east, north = (self.columns - 1) / self.width, (self.rows - 1) / self.depth
        return np.asarray((points.real - self.west) * east + (points.imag - self.south) * (1j * north))

    def in_sizes(self, places: Points) -> Points:
        east, north = self.width / (self.columns - 1), self.depth / (self.rows - 1)
        return np.asarray(places.real * east + self.west + 1j * (places.imag * north + self.south))

    def at(self, field: Field, points: Points) -> Field:
        places = self.in_cells(points)
        return interpolate(field, places.real, places.imag)

    def view(self, field: Field, own: "Window", cubic: bool = True) -> Field | Resampled:
        """A field that covers `own`, at this window's samples."""
        if own[:4] == self[:4]:
            return resampled(field, self.shape, cubic)
        rows, up = _part(self.south - own.south, self.depth, own.depth, field.shape[0])
        columns, across = _part(self.west - own.west, self.width, own.width, field.shape[1])
        return Resampled(field[rows, columns], self.shape, cubic, (up, across))


class Layer(NamedTuple):
    """A field, and where it lies."""

    window: Window
    values: Field


def _part(start: float, length: float, whole: float, samples: int) -> tuple[slice, Span]:
    """The samples that a stretch needs, and where it lies among them."""
    first, last = (round(each * (samples - 1) / whole, 6) for each in (start, start + length))
    low = min(max(math.floor(first) - 2, 0), samples - 2)
    return slice(low, max(math.ceil(last) + 3, low + 2)), (first - low, last - low)

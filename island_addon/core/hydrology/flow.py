"""Routes water over a whole domain, whatever lies beyond its edges."""

from functools import cached_property

import numpy as np

from ..raster.edges import Edges
from ..raster.grid import Field, Index, Mask, Points, scattered
from ..raster.indexing import gather
from ..state import Domain
from .depressions import drain
from .dry_cells import DryCells
from .paths import FlowPaths
from .routing import steepest_descent

WALL = 2  # in heights


class Flow:
    """Its arrays have one value for each dry cell. Hollows are led out over their passes, unless `drained` is off."""

    def __init__(self, heights: Field, dry: Mask, domain: Domain, jitter: int, drained: bool = True) -> None:
        self.shape, self.edges = heights.shape, domain.edges
        self.sink: int | None = None  # the grid cell at which land without an outlet ends
        if (walls := domain.walls(self.shape)) is not None or self.edges is Edges.WRAPPED:
            inside = dry if walls is None else dry[~walls]
            heights, dry = (
                (heights, dry.copy()) if walls is None else (heights + walls * np.float32(WALL), dry & ~walls)
            )
            if inside.all():
                self.sink = int(heights[:-1, :-1].argmin())
                self.sink += self.sink // (self.shape[1] - 1)
                dry.flat[self.sink] = False
        self._heights, land = _rimmed(heights, dry, self.edges)
        self._network, self._levels = steepest_descent(self._heights, land, jitter), None
        if drained:
            self._network, self._levels = drain(self._heights, self._network)
        if self._levels is not None and walls is not None:  # a nook that is walled off must not fill to the top
            ground = gather(self._heights, land.cells)
            self._levels = np.where(self._levels - ground > WALL / 2, ground, self._levels)
        self.receivers = self._network.receivers()
        self.cells = land.cells  # flat indices
        if self.edges is not Edges.SEA:
            self.cells = land.cells - (land.cells // land.width * (land.width - self.shape[1]) + self.shape[1] + 1)

    @cached_property
    def paths(self) -> FlowPaths:
        return FlowPaths(self.receivers)

    @cached_property
    def counts(self) -> Field:
        """Flow accumulation, in cells."""
        return self.paths.areas()

    @cached_property
    def ends(self) -> Mask:
        """The cells whose water leaves the dry land, or stays in a pit."""
        result: Mask = self.receivers[:-1] == len(self.cells)
        return result

    @property
    def levels(self) -> Field:
        """The ground, or the brim of the hollow that it lies in."""
        return gather(self._heights, self._network.land.cells) if self._levels is None else self._levels

    def distances(self) -> Field:
        return self._network.distances()

    def heights_below(self, chosen: Index) -> Field:
        """Of the cells that some drain to."""
        return gather(self._heights, gather(self._network.targets, chosen))

    def course(self, chosen: Index) -> tuple[Points, Points]:
        """Where some cells are, and their steps downstream, as column + i row."""
        land, places = self._network.land, []
        for cells in land.cells, self._network.targets:
            rows, columns = np.divmod(gather(cells, chosen), land.width)
            places.append(columns + 1j * rows)
        steps = places[1] - places[0]
        parts = steps.view(np.float64)
        parts[:] = np.where(np.abs(parts) > 1, -np.sign(parts), parts)  # across a seam, one cell and not a whole tile
        return places[0] - (1 + 1j) * (self.edges is not Edges.SEA), steps

    def take(self, field: Field) -> Field:
        return gather(field, self.cells)

    def grid(self, values: Field, elsewhere: Field | None = None) -> Field:
        if elsewhere is None:
            field = scattered(self.cells, values, self.shape)
        else:
            field = elsewhere.copy()
            field.ravel()[self.cells] = values
        self.edges.repeat(field)
        return field


def _rimmed(heights: Field, dry: Mask, edges: Edges) -> tuple[Field, DryCells]:
    """Routing needs a rim of outlets. An island has one; other land goes on at its slope, or meets its other side."""
    if edges is Edges.SEA:
        return heights, DryCells.of(dry)
    if edges is Edges.WRAPPED:
        rows, columns = (np.arange(-1, side) % (side - 1) for side in heights.shape)
        homes = (rows[:, None] + 1) * len(columns) + columns + 1
        return heights[rows].take(columns, 1), DryCells.of(dry[rows].take(columns, 1), homes.ravel())
    padded, mask = (np.zeros((len(dry) + 2, dry.shape[1] + 2), each.dtype) for each in (heights, dry))
    padded[1:-1, 1:-1], mask[1:-1, 1:-1] = heights, dry
    for view in padded, padded.T:
        view[0], view[-1] = 2 * view[1] - view[2], 2 * view[-2] - view[-3]
    return padded, DryCells.of(mask)

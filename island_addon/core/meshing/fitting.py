"""Greedy insertion (Garland and Heckbert): the samples that the mesh misses most become its next vertices.

Each round adds many, but never in two neighbouring triangles, since one point often mends both.
Large triangles are first judged by a few of their samples. The error that is reported counts them all.
"""

import math
from typing import NamedTuple

import numpy as np

from ..engine.steps import Steps
from ..raster.grid import Field, Index
from ..raster.indexing import gather, indices_of
from .misfit import worst_samples
from .triangulation import Triangulation, doubled_areas

GLANCE = 32  # samples by which a large triangle is first judged
CLOSE_ENOUGH = 0.01  # share of a budget that may stay unspent


class Fit(NamedTuple):
    triangles: Index  # [triangle, corner] as flat grid indices, anticlockwise from above
    error: float


def fit(heights: Field, max_error: float = 0, most_triangles: int = 0) -> Steps[Fit]:
    """Stops at whichever limit comes first; 0 triangles means any number."""
    mesh, budget = _MeasuredMesh(heights), most_triangles or 4 * heights.size
    max_error = max(max_error, 2e-7 * float(np.abs(heights).max()))  # any less is rounding
    best = Fit(np.empty((0, 3), np.intp), math.inf)
    while True:
        room = (budget - mesh.triangle_count) // 2
        last_rounds = room <= CLOSE_ENOUGH * budget / 2
        if room < 0.1 * budget or mesh.error() <= max_error:
            mesh.measure_exactly()
        error = mesh.error()
        # A new point can raise the error for a moment, so the very last mesh need not be the best.
        if (last_rounds or error <= max_error) and error < best.error:
            best = Fit(mesh.triangles(), error)
        if error <= max_error or not room:
            return best
        # Under a budget the worst must come first. Without one, all will have their turn.
        mesh.refine(max(max_error, (0.3 if most_triangles else 0.1) * error), math.ceil(room / 3))
        yield max(mesh.triangle_count / budget, max_error / error) ** 0.5


class _MeasuredMesh(Triangulation):
    """What is known of each triangle is kept at its lowest edge."""

    def __init__(self, heights: Field) -> None:
        super().__init__(heights)
        self._grid, self.triangle_count = heights, 2
        self._errors, self._worst, self._unsure = np.zeros(0, np.float32), np.zeros(0, np.int32), np.zeros(0, np.bool_)
        self._measure(np.array([0, 4]))

    def error(self) -> float:
        return float(self._errors[: self.edge_count].max())

    def measure_exactly(self) -> None:
        self._measure(indices_of(self._unsure), samples=math.inf)

    def refine(self, tolerance: float, most_points: int) -> None:
        edges = indices_of(self._errors[: self.edge_count] > np.float32(tolerance * (1 - 1e-6)))
        rivals = self.sides((self.sides(edges) ^ 1).ravel()).min(0).reshape(3, -1)
        own, theirs = gather(self._errors, edges), gather(self._errors, rivals)
        edges = edges[((own > theirs) | ((own == theirs) & (edges > rivals))).all(0)]
        if len(edges) > most_points:
            edges = edges[np.argsort(-gather(self._errors, edges), kind="stable")[:most_points]]
        rows, columns = self._grid.shape
        y, x = np.divmod(gather(self._worst, edges), columns)
        on_border = (x % (columns - 1) == 0) | (y % (rows - 1) == 0)
        self.triangle_count += 2 * len(edges) - int(on_border.sum())
        self._measure(self.insert(edges, x, y, float(gather(self._errors, edges).mean())))

    def _measure(self, edges: Index, samples: float = GLANCE) -> None:
        if self.edge_count > len(self._errors):
            room = 0, self.edge_count
            self._errors, self._worst = np.pad(self._errors, room), np.pad(self._worst, room)
            self._unsure = np.pad(self._unsure, room)
        sides = self.sides(edges)
        self._errors[sides], self._unsure[sides] = 0, False
        x, y = self.starts(sides)
        areas = doubled_areas(x, y) / 2
        real = indices_of(areas)
        edges, corners = edges[real], (y * self._width + x).take(real, 1).astype(np.intp)
        strides = np.maximum(np.sqrt(areas[real] / samples).astype(np.intp), 1)
        self._errors[edges], self._worst[edges] = worst_samples(self._grid, corners, strides)
        self._unsure[edges] = strides > 1

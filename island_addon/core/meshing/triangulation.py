"""A triangulation of a heightfield, into which many points go at once. Its edges flip to follow crests and valleys.

Edge e runs the other way as e ^ 1, and has its triangle on its left. A point on an edge makes a
triangle without area. Inside, a flip removes that; on the border it stays, and callers skip it.
"""

import numpy as np
from numpy.typing import NDArray

from ..raster.grid import Field, Index
from ..raster.indexing import gather, indices_of

Coordinates = NDArray[np.int32]
BORDER_EDGES = 8  # the rectangle's sides, both ways
RIPPLES = 3  # how many rings of flips one insertion may set off; more gain nothing


def doubled_areas(x: Coordinates, y: Coordinates) -> Coordinates:
    """For [corner, triangle]; positive if anticlockwise."""
    result: Coordinates = np.subtract((x[1] - x[0]) * (y[2] - y[0]), (x[2] - x[0]) * (y[1] - y[0]))
    return result


class Triangulation:
    def __init__(self, heights: Field) -> None:
        self._heights, self._width = heights.ravel(), heights.shape[1]
        east, north = self._width - 1, (len(heights) - 1) << 16
        corners = np.array([0, east, north + east, north], np.int32)
        self.edge_count = 10
        self._origins = corners[[0, 1, 1, 2, 2, 3, 3, 0, 2, 0]]  # y in the high half, x in the low
        self._following = np.array([2, 1, 8, 3, 6, 5, 9, 7, 0, 4])  # round the triangle
        self._marks = np.zeros(self.edge_count, np.int32)  # scratch

    def sides(self, edges: Index) -> Index:
        """[side, triangle] for the triangle of each edge, starting with that edge."""
        second = gather(self._following, edges)
        return np.array([edges, second, gather(self._following, second)])

    def starts(self, edges: Index) -> tuple[Coordinates, Coordinates]:
        packed = gather(self._origins, edges)
        return packed & 0xFFFF, packed >> 16

    def triangles(self) -> Index:
        """[triangle, corner] as flat grid indices."""
        sides = self.sides(np.arange(self.edge_count))
        x, y = self.starts(sides.compress(sides[0] < sides[1:].min(0), 1))
        result: Index = (y * self._width + x).T[doubled_areas(x, y) > 0].astype(np.intp)
        return result

    def insert(self, edges: Index, x: Index, y: Index, tolerance: float) -> Index:
        """Puts a point in the triangle of each edge; no two may be neighbours. Misses below `tolerance` count little.

        Returns the lowest edge of every triangle that has changed.
        """
        sides = self.sides(edges)
        inward = self._new_edges(sides.size).reshape(sides.shape)
        self._origins[inward], self._origins[inward + 1] = gather(self._origins, sides), y << 16 | x
        self._link(sides, inward[[1, 2, 0]], inward + 1)
        changed = np.concatenate([sides.ravel(), *self._flip_all(sides.ravel(), tolerance)])
        return self._distinct(self.sides(changed).min(0))

    def _new_edges(self, pairs: int) -> Index:
        self.edge_count += 2 * pairs
        if self.edge_count > len(self._origins):
            self._origins, self._following, self._marks = (
                np.pad(each, (0, self.edge_count)) for each in (self._origins, self._following, self._marks)
            )
        return np.arange(self.edge_count - 2 * pairs, self.edge_count, 2)

    def _link(self, first: Index, second: Index, third: Index) -> None:
        self._following[first], self._following[second], self._following[third] = second, third, first

    def _distinct(self, edges: Index) -> Index:
        self._marks[edges] = places = np.arange(len(edges), dtype=np.int32)
        kept = edges.compress(gather(self._marks, edges) == places)
        self._marks[kept] = 0
        return kept

    def _flip_all(self, suspects: Index, tolerance: float) -> list[Index]:
        """Returns the edges that were flipped, both ways."""
        flipped: list[Index] = []
        while len(edges := self._worth_flipping(self._distinct(suspects[suspects >= BORDER_EDGES] & -2), tolerance)):
            next_ones = gather(self._following, np.array([edges, edges + 1]))
            around = np.concatenate([next_ones, gather(self._following, next_ones)])
            # Of two that share a triangle, the later one goes first.
            self._marks[edges] = ranks = np.arange(1, len(edges) + 1, dtype=np.int32)
            free = gather(self._marks, around & -2).max(0) < ranks
            self._marks[edges] = 0
            now, around = edges[free], around.compress(free, 1)
            both = np.array([now, now + 1])
            self._origins[both] = gather(self._origins, around[:1:-1])
            self._link(both, around[2:], around[1::-1])
            flipped.append(both.ravel())
            suspects = np.concatenate([edges[~free], around.ravel()]) if len(flipped) < RIPPLES else edges[~free]
        return flipped

    def _worth_flipping(self, edges: Index, tolerance: float) -> Index:
        both = np.array([edges, edges + 1])
        x, y = self.starts(np.concatenate([both, gather(self._following, both) ^ 1]))  # start, end, left, right
        east, north = x[2:] - x[:2], y[2:] - y[:2]
        across_x, across_y = x[3] - x[2], y[3] - y[2]
        turns = across_x * north - across_y * east
        convex = indices_of((turns[0] > 0) & (turns[1] < 0))
        x, y = x.take(convex, 1), y.take(convex, 1)
        now, other = self._costs(x[::2], y[::2], x[1::2], y[1::2], tolerance)
        east, north = x[1] - x[0], y[1] - y[0]
        flat = (east * (y[2:] - y[0]) == north * (x[2:] - x[0])).any(0)
        result: Index = edges[convex[flat | (other < 0.95 * now)]]
        return result

    def _costs(self, x: Coordinates, y: Coordinates, end_x: Coordinates, end_y: Coordinates, tolerance: float) -> Field:
        """Length, times how far the edge is off the ground a third and two thirds along."""
        east, north = (end_x - x).astype(np.float32), (end_y - y).astype(np.float32)
        third = (np.rint(north * (1 / 3)) * self._width + np.rint(east * (1 / 3))).astype(np.intp)
        start, end = (y * self._width + x).astype(np.intp), (end_y * self._width + end_x).astype(np.intp)
        first, last = gather(self._heights, start), gather(self._heights, end)
        rise = (last - first) * (1 / 3)
        miss = np.maximum(
            np.abs(gather(self._heights, start + third) - first - rise),
            np.abs(gather(self._heights, end - third) - last + rise),
        )
        return np.sqrt(east * east + north * north) * (miss + 0.3 * tolerance)

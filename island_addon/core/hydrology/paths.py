"""Sums and solves along flow paths, without walking them cell by cell.

Pointer doubling, as in FastFlow (Jain et al. 2024): round k links each cell to the one 2^k steps downstream,
so a path takes about log2(length) array passes. Streams merge, so few cells lie eight steps below any other;
after three rounds, the rest of the work is done on those alone.
"""

import numpy as np

from ..raster.grid import Field, Index, Reals
from ..raster.indexing import gather, indices_of

FEW_CELLS = 8000


class FlowPaths:
    """`receivers` ends with the outlet, which is its own. With `rounds`, only 2^rounds steps of a path count."""

    def __init__(self, receivers: Index, rounds: int | None = None) -> None:
        outlet = len(receivers) - 1
        self._jumps = [receivers]
        self._trunk: tuple[Index, Index, FlowPaths] | None = None
        while len(self._jumps) != rounds:
            ahead = gather(self._jumps[-1], self._jumps[-1])
            if rounds is None and ahead.min() == outlet:
                break
            if rounds is None and len(self._jumps) == 3 and outlet > FEW_CELLS:
                reached = np.zeros(len(ahead), np.bool_)
                reached[ahead] = True
                cells, numbers = indices_of(reached), np.empty(len(ahead), np.int32)
                numbers[cells] = np.arange(len(cells), dtype=np.int32)
                ahead[:] = gather(numbers, ahead)
                self._trunk = cells, ahead, FlowPaths(gather(ahead, cells))
                break
            self._jumps.append(ahead)

    def areas(self) -> Field:
        """Flow accumulation: how many cells drain through each cell, itself included."""
        return self._gathered(np.bincount(self._jumps[0]) + 1.0, self._jumps[1:])[:-1].astype(np.float32)

    def accumulate(self, amounts: Field) -> Field:
        """The sum over each cell and all that drain through it."""
        return self._gathered(np.append(amounts, np.float32(0)).astype(np.float64), self._jumps)[:-1].astype(np.float32)

    def _gathered(self, amounts: Reals, jumps: list[Index]) -> Reals:
        for ahead in jumps:
            amounts += np.bincount(ahead, amounts)
        if self._trunk:
            cells, ahead, trunk = self._trunk
            amounts[cells] += trunk._gathered(np.bincount(ahead, amounts).astype(np.float64), trunk._jumps)
        return amounts

    def solve(self, own: Field, share: Field) -> Field:
        """Solve x = own + share * x[receiver], with x = 0 at the outlet, by composing the affine maps."""
        maps = np.zeros((2, len(own) + 1), np.float32)
        maps[0, :-1], maps[1, :-1] = own, share
        return self._solved(*maps)[:-1]

    def _solved(self, own: Field, share: Field, done: int = 0) -> Field:
        for rounds, ahead in enumerate(self._jumps, done):
            if rounds > 3:  # denormal numbers are many times slower, and such weights no longer matter
                share *= share > 1e-9
            own += share * gather(own, ahead)
            share *= gather(share, ahead)
        if self._trunk:
            cells, ahead, trunk = self._trunk
            own += share * gather(trunk._solved(gather(own, cells), gather(share, cells), done + 3), ahead)
        return own

    def lowest(self, bound: Field, rise: Field) -> Field:
        """Solve x = min(bound, rise + x[receiver]), with no bound at the outlet, by composing the min-plus maps."""
        return self._lowest(np.append(bound, np.float32(np.inf)), np.append(rise, np.float32(0)))[:-1]

    def _lowest(self, bound: Field, rise: Field) -> Field:
        for ahead in self._jumps:
            np.minimum(bound, gather(bound, ahead) + rise, out=bound)
            rise += gather(rise, ahead)
        if self._trunk:
            cells, ahead, trunk = self._trunk
            np.minimum(bound, gather(trunk._lowest(gather(bound, cells), gather(rise, cells)), ahead) + rise, out=bound)
        return bound


def roots(parents: Index) -> Index:
    """The end of each chain, in a forest whose roots are their own parents."""
    while not ((grandparents := gather(parents, parents)) == parents).all():
        parents = grandparents
    return parents

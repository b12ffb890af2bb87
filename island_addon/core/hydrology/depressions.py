"""Leads water out of closed hollows, over the lowest passes.

Each pit's basin is a node, and the sea is node 0. The minimum spanning tree of the
passes between them (Cordonnier, Bovy and Braun 2019) gives the same water levels as a priority flood.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..raster.grid import Field, Index, bands
from ..raster.indexing import gather, indices_of
from .paths import roots
from .routing import Network, neighbour_offsets


class Drained(NamedTuple):
    network: Network  # has no pits
    levels: Field  # per land cell: its height, or the surface of the water over it


def drain(heights: Field, network: Network) -> Drained:
    land, flat = network.land, heights.ravel()
    ground = gather(flat, land.cells)
    pits = indices_of(network.targets == land.cells)
    if not len(pits):
        return Drained(network, ground)
    parents = network.receivers()
    parents[pits] = pits
    labels = np.zeros(len(parents), np.int32)
    labels[pits] = np.arange(1, len(pits) + 1)
    basins = gather(labels, roots(parents))

    ends, sides, pass_heights = _passes(flat, network, basins)
    tree = _spanning_tree(sides, len(pits) + 1)
    inside, outside, spill = _toward_the_sea(ends[:, tree], sides[:, tree], pass_heights[tree])
    return Drained(_reversed_paths(network, inside, outside), np.maximum(ground, gather(spill, basins[:-1])))


def _passes(flat: Field, network: Network, basins: np.ndarray) -> tuple[Index, Index, Field]:
    """Neighbouring cells in different basins, lowest first: their grid indices, basins and height."""
    land = network.land
    own = np.zeros(len(flat), np.int32)
    own[land.cells] = basins[:-1]
    seen = own if land.homes is None else gather(own, land.homes)
    offsets, first, last = neighbour_offsets(land.width)[1:], int(land.cells[0]), int(land.cells[-1]) + 1
    codes = []  # eight times the cell, plus the direction
    for band in bands(last - first):
        start, stop = first + band.start, first + band.stop
        lower = np.empty((8, stop - start), np.bool_)
        for row, offset in zip(lower, offsets.tolist(), strict=True):
            np.less(seen[start + offset : stop + offset], own[start:stop], out=row)
        directions, cells = np.divmod(indices_of(lower), stop - start)
        codes.append((cells + start << 3) + directions)

    def ends_of(codes: Index) -> Index:
        cells = codes >> 3
        return np.array([cells, land.home(cells + gather(offsets, codes & 7))])

    keys = np.concatenate(codes)
    # Sorting height and position as one integer settles ties alike on every numpy, and is fast.
    keys |= _ordered(gather(flat, ends_of(keys)).max(0).view(np.int32)).astype(np.int64) << 32
    keys.sort()
    ends = ends_of(keys & 0xFFFFFFFF)
    return ends, gather(own, ends).astype(np.intp), _ordered((keys >> 32).astype(np.int32)).view(np.float32)


def _ordered(bits: NDArray[np.int32]) -> NDArray[np.int32]:
    """Makes the bits of floats order as the floats do, and turns them back."""
    return bits ^ (bits >> 31 & 0x7FFFFFFF)


def _spanning_tree(sides: Index, basin_count: int) -> Index:
    """Borůvka's rounds: every group of basins joins a neighbour over its lowest pass."""
    passes, groups = np.arange(sides.shape[1]), np.arange(basin_count)
    left, right = sides
    chosen = []
    while count := len(passes):
        # With repeated indices the last assignment stays, so go from the highest pass down.
        falling = np.arange(count - 1, -1, -1)
        lowest = np.full((2, basin_count), count)
        lowest[0, left[::-1]] = lowest[1, right[::-1]] = falling
        exits = lowest.min(0)
        joining = indices_of(exits < count)
        exits = gather(exits, joining)
        parents = groups.copy()
        parents[joining] = gather(left, exits) + gather(right, exits) - joining
        mutual = (gather(parents, parents) == groups) & (groups < parents)
        parents[mutual] = groups[mutual]
        chosen.append(gather(passes, exits[~gather(mutual, joining)]))
        parents = roots(parents)
        left, right = gather(parents, left), gather(parents, right)
        apart = indices_of(left != right)
        passes, left, right = gather(passes, apart), gather(left, apart), gather(right, apart)
    return np.concatenate(chosen)


def _toward_the_sea(ends: Index, sides: Index, heights: Field) -> tuple[Index, Index, Field]:
    """Orient the tree: each basin's cell at its exit, the cell beyond, and the basin's water level."""
    count = len(heights)
    # An Euler tour from the sea crosses every pass twice, and first in the upstream direction.
    tails, heads = sides.ravel(), sides[::-1].ravel()
    order = np.argsort(tails, kind="stable")
    sorted_tails = gather(tails, order)
    following = np.arange(1, 2 * count + 1)
    last = np.append(sorted_tails[1:] != sorted_tails[:-1], True)
    following[last] = np.searchsorted(sorted_tails, sorted_tails[last])
    successor = np.full(2 * count + 1, 2 * count)
    successor[(order + count) % (2 * count)] = gather(order, following)
    successor[successor == order[0]] = 2 * count
    remaining = np.append(np.ones(2 * count, np.intp), 0)
    for _ in range((2 * count).bit_length()):
        remaining += gather(remaining, successor)
        successor = gather(successor, successor)
    downstream = np.arange(count) + count * (remaining[:count] > remaining[count:-1])

    parents, spill = np.zeros(count + 1, np.intp), np.full(count + 1, -np.inf, np.float32)
    parents[gather(tails, downstream)], spill[gather(tails, downstream)] = gather(heads, downstream), heights
    while parents.any():
        spill = np.maximum(spill, gather(spill, parents))
        parents = gather(parents, parents)
    return gather(ends, downstream), gather(ends[::-1], downstream), spill


def _reversed_paths(network: Network, inside: Index, outside: Index) -> Network:
    """Turn round the path from each exit down to its pit, a step at a time for all basins."""
    targets = network.targets.copy()
    while len(inside):
        numbers = gather(network.land.numbers, inside)
        onward = gather(network.targets, numbers)
        targets[numbers] = outside
        moving = onward != inside
        inside, outside = onward[moving], inside[moving]
    return Network(network.land, targets)

"""The stream-power law, dh/dt = -K A^m S, along D8 receivers: one step of it, and its steady state."""

import numpy as np

from ..hydrology.paths import FlowPaths
from ..hydrology.routing import Network
from ..raster.arithmetic import positive
from ..raster.grid import Field
from ..raster.indexing import gather, indices_of


def incise(heights: Field, network: Network, start: Field, rate: float, rounds: int | None = None) -> Field:
    """One implicit step with m = 1/2 (Braun and Willett 2013), from the heights `start`. Stable for any rate.

    Along a path it is h = (h0 + f h[receiver]) / (1 + f), with f = K dt √A / distance. Outlets and pits stay.
    `rounds` lets only the nearest 2^rounds cells of a path count: enough for gullies, and it
    keeps a fine grid from deepening the rivers that a coarser one has already cut.
    """
    receivers = network.receivers()
    paths = FlowPaths(receivers, rounds)
    pull = np.sqrt(paths.areas()) * rate / network.distances()
    share = pull / (1 + pull)
    below = start.take(receivers[:-1], mode="clip")
    at_outlet = indices_of(receivers[:-1] == len(start))
    below[at_outlet] = positive(gather(heights, gather(network.targets, at_outlet)))
    # Solved for the depth cut, which is 0 beyond the paths' ends.
    return start - paths.solve(share * (start - below), share)


def graded_slopes(areas: Field, head: float, concavity: float) -> Field:
    """The steady state, in which slope falls as area^-concavity (Flint 1974), against a limit that it never passes.

    Summed along the paths, these give the land with no time steps (Tzathas et al. 2024).
    """
    slopes = head * areas**-concavity
    squared = slopes * slopes
    return slopes / np.sqrt(np.sqrt(1 + squared * squared))

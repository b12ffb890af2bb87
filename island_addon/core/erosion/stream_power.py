"""River erosion dh/dt = -K √A S, solved implicitly, so it is stable at any rate.

Along a path the step is h = (h0 + f h[receiver]) / (1 + f), with f = K dt √A / distance.
"""

import numpy as np

from ..hydrology.paths import Paths
from ..hydrology.routing import Network
from ..raster.arithmetic import positive
from ..raster.grid import Field
from ..raster.indexing import gather, indices_of


def incise(heights: Field, network: Network, start: Field, rate: float, rounds: int | None = None) -> Field:
    """New heights of the land cells, from their heights `start`. Outlets and pits keep theirs.

    `rounds` lets only the nearest 2^rounds cells of a path count: enough for gullies, and it
    keeps a fine grid from deepening the rivers that a coarser one has already cut.
    """
    receivers = network.receivers()
    paths = Paths(receivers, rounds)
    pull = np.sqrt(paths.areas()) * rate / network.distances()
    share = pull / (1 + pull)
    below = start.take(receivers[:-1], mode="clip")
    at_outlet = indices_of(receivers[:-1] == len(start))
    below[at_outlet] = positive(gather(heights, gather(network.targets, at_outlet)))
    # Solved for the depth cut, which is 0 beyond the paths' ends.
    return start - paths.solve(share * (start - below), share)

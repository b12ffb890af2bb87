"""How one seed places its island: the long axis, the side with plains, and the warp."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from ...engine.seeds import stream
from ...fields.smooth import Variation
from ...raster.grid import COARSE, Field, Points, axis

WARP_REACH = 0.13  # typical displacement at full warp


class Layout(NamedTuple):
    heading: complex  # unit vector along the island
    stretch: float  # lengthens the island and narrows it as much
    lowland_side: complex  # unit vector, in the island's frame
    wildness: float  # this seed's factor on the warp
    stray: float  # how unevenly this seed's ridges grow, 0 to 1

    def stretched(self, points: Points) -> Points:
        turned = points / self.heading
        return (turned.real * self.stretch + turned.imag * (1j / self.stretch)) * self.heading


def lay_out(seed: int, variety: float, elongation: float) -> Layout:
    turn, side, stretch, wild = stream(seed, "layout").random(4).tolist()
    return Layout(
        heading=cmath.rect(1, math.tau * turn),
        stretch=math.sqrt(1 + 2 * elongation + 1.3 * variety * stretch**2),
        lowland_side=cmath.rect(1, math.tau * side),
        wildness=1 + variety * (1.3 * wild - 0.3),
        stray=variety,
    )


def warped_frame(variation: Variation, layout: Layout, warp: float) -> tuple[Field, Field]:
    """For each coarse cell, where it lies in the frame in which the island is round."""
    x, y = axis(COARSE), axis(COARSE)[:, None]
    warp *= layout.wildness
    # Bending alone keeps the land in one piece; the swell floods bays and strands islets.
    # It also floods what the warp would push to the grid's edge.
    near_edge = np.square(np.square(x * x) + np.square(y * y))
    swell = np.exp(variation.swell * (0.3 * warp * layout.stray) + np.minimum(near_edge, 1) * (0.85 * warp))
    x, y = (x + variation.east * (WARP_REACH * warp)) * swell, (y + variation.north * (WARP_REACH * warp)) * swell
    cos, sin = layout.heading.real, layout.heading.imag
    along = (x * cos + y * sin) * (1 / layout.stretch)
    across = (y * cos - x * sin) * layout.stretch
    return along * cos - across * sin, along * sin + across * cos

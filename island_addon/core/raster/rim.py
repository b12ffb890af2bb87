"""The rounded square within which an island must end."""

from functools import lru_cache

import numpy as np

from .grid import Field, axis


@lru_cache(maxsize=8)
def rim(resolution: int) -> tuple[Field, Field]:
    """A row and a column whose sum is 0 at the centre and at least 1 on the grid's edge."""
    nearness = axis(resolution) ** 4
    return nearness[None], nearness[:, None]


def within_grid(inland: Field, rim_x: Field, rim_y: Field) -> Field:
    """Whatever the warp does, the land ends before the grid."""
    return np.minimum(inland, 0.9 - 1.55 * (rim_x + rim_y))

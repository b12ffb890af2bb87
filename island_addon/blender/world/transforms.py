"""Keeps a world whole when a transform is applied to it, to its chunks, or to both."""

from typing import Any

import numpy as np
from mathutils import Matrix

from ..parts import applied, touch
from ..parts.tiles import kind_of
from ..shading.materials import LAND


def gather(world: Any, tiles: list[Any]) -> None:
    """Applying a world's transform moves it onto every chunk, where it would pass for edits. So it is put back."""
    if not (strays := [each for each in tiles if not touch.is_at_home(each) or applied.may_be_applied(each)]):
        return
    for tile in strays:
        applied.unapply(tile)
        applied.send_home(tile)
    lands = [each for each in tiles if kind_of(each) == LAND]
    strays = [each for each in lands if not touch.is_at_home(each)]
    if 2 * len(strays) <= len(lands):
        return
    # Only hilly land shows the vertical scale. The user may have moved a few chunks too.
    for witness in sorted(strays, key=_relief, reverse=True)[:3]:
        matrix = witness.matrix_parent_inverse @ witness.matrix_basis @ touch.home_of(witness).inverted()
        matrix = Matrix.LocRotScale(*matrix.decompose())
        if 2 * sum(applied.lies_at(each, matrix) for each in lands) > len(lands) and applied.can_take(world, matrix):
            applied.take(world, matrix)
            return


def _relief(tile: Any) -> float:
    return 0 if (written := applied.written_positions(tile)) is None else float(np.ptp(written[:, 2]))

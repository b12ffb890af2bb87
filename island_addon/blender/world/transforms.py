"""Keeps a world whole when its transform is applied."""

from typing import Any

import numpy as np
from mathutils import Matrix

from ..parts import tiles


def return_transform(world: Any) -> bool:
    """Applying a world's transform moves it onto every chunk, where it would pass for edits. So it is put back."""
    children = world.children
    streamed = [each for each in children if tiles.MARK in each and not tiles.is_kept(each)]
    if 2 * len(moved := [each for each in streamed if not tiles.place_of(each)]) <= len(streamed):
        return False
    applied = _displacement(moved[0])
    alike = [
        each for each in streamed if np.allclose(_displacement(each), applied, 1e-4, 1e-3 * world.data.island.size)
    ]
    if 2 * len(alike) <= len(streamed) + 2:
        return False
    world.matrix_basis @= applied
    for child in children:
        child.matrix_parent_inverse = applied.inverted_safe() @ child.matrix_parent_inverse
    for tile in alike:
        tile.matrix_parent_inverse, tile.matrix_basis = Matrix(), _home(tile)
    return True


def _home(tile: Any) -> Any:
    return Matrix.Translation(tile[tiles.MARK]["location"])


def _displacement(tile: Any) -> Any:
    return tile.matrix_parent_inverse @ tile.matrix_basis @ _home(tile).inverted()

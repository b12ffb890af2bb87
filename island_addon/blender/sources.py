"""What an island is made from besides its settings, as the core's plain arrays."""

import uuid
from typing import Any

import bpy
import numpy as np

from ..core.grid import Field
from ..core.inputs import Data, Inputs, grid_data

_last_read: dict[str, Data] = {}


def store_heightmap(island: Any, name: str, values: Field) -> None:
    """In a data-block of its own, which is not copied each time the island changes. It never changes itself."""
    holder: Any = bpy.data.meshes.new(f"{name} Heights")
    holder["values"], holder["shape"], holder["token"] = values.ravel(), values.shape, uuid.uuid4().hex
    island.heightmap_data = holder


def _heightmap(holder: Any) -> Data:
    if holder["token"] not in _last_read:
        _last_read.clear()
        _last_read[holder["token"]] = grid_data(np.asarray(holder["values"]).reshape(holder["shape"][:]), "heightmap")
    return _last_read[holder["token"]]


def read_inputs(mesh: Any) -> Inputs:
    holder = mesh.island.heightmap_data
    return Inputs(_heightmap(holder) if holder else None)

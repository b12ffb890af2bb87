"""Keeps arrays in the .blend, in empty node groups that are never changed and so never copied with the island.

Format 1 used meshes, which read the same. Blender gives each of those an object when it appends one.
"""

import uuid
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ...core.grid import Field
from ...core.inputs import Data

SLOTS = "heightmap_data", "sculpting", "painting"
MOST_REMEMBERED = 6

_remembered: dict[str, tuple[Data, ...]] = {}


def store(island: Any, slot: str, arrays: Iterable[Field]) -> None:
    """Point one of the island's slots at these arrays, or at nothing."""
    earlier, holder = getattr(island, slot), None
    if listed := list(arrays):
        # The dot keeps it out of menus.
        made: Any = bpy.data.node_groups.new(f".{island.id_data.name} {slot}", "GeometryNodeTree")
        made["token"] = uuid.uuid4().hex
        made["arrays"] = [
            {"values": np.ascontiguousarray(each, np.float32).ravel(), "shape": each.shape} for each in listed
        ]
        holder = made
    setattr(island, slot, holder)
    if earlier and not earlier.users:
        bpy.data.batch_remove([earlier])


def make_local(mesh: Any) -> None:
    """Blender's Make Local leaves what a mesh points to in its library."""
    if mesh.library or mesh.override_library:
        return
    for slot in SLOTS:
        if (holder := getattr(mesh.island, slot)) and holder.library and not holder.is_missing:
            setattr(mesh.island, slot, holder.copy())


def load(holder: Any) -> tuple[Data, ...]:
    if not holder:
        return ()
    if holder.is_missing:
        raise ValueError(f"'{holder.name}' is in a library that was not found, {holder.library.filepath}. Restore it")
    if (token := holder["token"]) not in _remembered:
        if len(_remembered) == MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
        arrays = (np.asarray(each["values"]).reshape(each["shape"].to_list()) for each in holder["arrays"])
        _remembered[token] = tuple(Data(each, holder.name) for each in arrays)
    return _remembered[token]

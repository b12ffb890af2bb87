"""Keeps arrays in the .blend, in empty node groups that are never changed and so never copied with the island.

Format 1 used meshes, which read the same. Blender gives each of those an object when it appends one.
"""

import uuid
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ...core.handwork.carrying import Copy, Layout
from ...core.inputs import Data
from ...core.raster.grid import Field
from . import blocks
from .family import is_local

SLOTS = "heightmap_data", "stored_land", "uplift", "sculpting", "painting", "finest"
MOST_REMEMBERED = 8

_remembered: dict[str, tuple[Data, ...]] = {}


def store(island: Any, slot: str, arrays: Iterable[Field]) -> None:
    """Point one of the island's slots at these arrays, or at nothing."""
    entries = [{"values": np.ascontiguousarray(each, np.float32).ravel(), "shape": each.shape} for each in arrays]
    _hold(island, slot, entries)


def store_finest(island: Any, copies: Mapping[str, Copy]) -> None:
    entries = [
        {"name": name, "layout": each.layout, "type": each.values.dtype.name, "width": each.values.shape[1]}
        | {"values": each.values.ravel().astype(np.float32 if each.values.dtype.kind == "f" else np.int32)}
        for name, each in copies.items()
    ]
    _hold(island, "finest", entries)


def load_finest(island: Any) -> dict[str, Copy]:
    return {
        each["name"]: Copy(Layout(*each["layout"]), np.array(each["values"], each["type"]).reshape(-1, each["width"]))
        for each in (_checked(island.finest)["arrays"] if island.finest else ())
    }


def _hold(island: Any, slot: str, entries: list[dict[str, Any]]) -> None:
    earlier, holder = getattr(island, slot), None
    if entries:
        # The dot keeps it out of menus.
        holder = blocks.new("node_groups", f".{island.id_data.name} {slot}", "GeometryNodeTree")
        holder["token"], holder["arrays"] = uuid.uuid4().hex, entries
    if holder or earlier:
        blocks.assign(island, **{slot: holder})
    if earlier and not earlier.users:
        blocks.free([earlier])


def _checked(holder: Any) -> Any:
    if holder.is_missing:
        raise ValueError(f"'{holder.name}' is in a library that was not found, {holder.library.filepath}. Restore it")
    return holder


def make_local(mesh: Any) -> None:
    """Blender's Make Local leaves what a mesh points to in its library."""
    if not is_local(mesh):
        return
    for slot in SLOTS:
        if (holder := getattr(mesh.island, slot)) and holder.library and not holder.is_missing:
            blocks.assign(mesh.island, **{slot: blocks.copy(holder)})


def load(holder: Any) -> tuple[Data, ...]:
    if not holder:
        return ()
    if (token := _checked(holder)["token"]) not in _remembered:
        if len(_remembered) == MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
        arrays = (np.asarray(each["values"]).reshape(each["shape"].to_list()) for each in holder["arrays"])
        _remembered[token] = tuple(Data(each, holder.name) for each in arrays)
    return _remembered[token]

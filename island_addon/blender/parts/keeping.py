"""Keeps parts with their terrains. Blender neither copies nor deletes a child with its parent."""

from typing import Any

import bpy
import numpy as np

from ..storage.stored import is_newer, stored
from . import family, touch
from .survey import Survey

revision = 0  # rises whenever parts may have come, gone or moved by another hand than ours
disturbed: set[int] = set()  # by session_uid, the meshes whose terrains gained or lost parts
placements: dict[int, Any] = {}  # by session_uid, each terrain's last matrix, which Blender drops from its orphans

_census: tuple[int, ...] = ()
_is_new_file = True
_terrains: list[Any] = []
_entered: set[int] = set()


def terrains() -> list[Any]:
    """Those that are ours to change. It changes nothing, so a render may ask."""
    known = _terrains if _census == _count() else filter(family.is_local, bpy.data.objects)
    return [each for each in known if stored(each.data) and not is_newer(each.data)]


def note_chunk(tile: Any) -> None:
    """For one that Blender has just evaluated."""
    global revision
    revision += not touch.is_at_home(tile)
    if tile.mode != "OBJECT":
        _entered.add(tile.session_uid)


def was_entered(tile: Any) -> bool:
    """Whether it has been in Edit Mode, or another mode with undo steps of its own."""
    return tile.session_uid in _entered


def _count() -> tuple[int, ...]:
    """An object that something points to is only unlinked when the user deletes it, so the links count too."""
    uids = np.empty(len(bpy.data.objects), np.int32)
    bpy.data.objects.foreach_get("session_uid", uids)
    return int(uids.sum(dtype=np.int64)), *(len(each.objects) for each in family.places())


def doubt() -> None:
    """Something may have changed that a count cannot show."""
    global _census
    _census = ()


def accept() -> None:
    """All that changed since `follow` was our own doing."""
    global _census
    _census = _count()


def follow() -> None:
    """The first look at a file takes it as it is."""
    global revision, _is_new_file
    if _census == _count():
        return
    revision += 1
    survey = Survey(placements)
    if _is_new_file:
        _is_new_file = False
        survey.take_note()
    else:
        disturbed.update(survey.react())
    _terrains[:] = survey.terrains
    accept()


def begin_file() -> None:
    global _is_new_file
    _is_new_file = True
    doubt()
    family.begin_file()
    for known in placements, disturbed, _entered, _terrains:
        known.clear()

"""Keeps seas with their islands. Blender neither copies nor deletes a child with its parent."""

from contextlib import suppress
from typing import Any

import bpy

from ..storage.stored import read_settings, stored
from ..sync.guards import locked
from .sea import MARK, known, note, put_away, update_one

_object_count = -1


def follow_objects(undone: bool = False) -> None:
    global _object_count
    if _object_count == len(bpy.data.objects) and not undone:
        return
    objects: dict[int, Any] = {each.session_uid: each for each in bpy.data.objects}
    for island_uid, sea_uid in known.items():
        if island_uid not in objects and (sea := objects.get(sea_uid)) and not sea.parent:
            put_away(objects.pop(sea_uid))
    seas = {each.parent: each for each in objects.values() if MARK in each}
    islands = {uid: each for uid, each in objects.items() if stored(each.data) and not each.data.island.is_world}
    for uid, island in islands.items():
        if island in seas:
            note(island, seas[island])
        elif island.data.island.sea.enabled and not island.library and not locked(island.data):
            if uid not in known or undone:
                with suppress(ValueError):
                    update_one(island, read_settings(island.data.island), None)
            elif island.data.users == 1:  # the user deleted the sea, and the switch should say so
                island.data.island.sea.enabled = False
    _object_count = len(bpy.data.objects)


def note_objects() -> None:
    """Learn which sea is whose in a file just opened, and change no terrain."""
    global _object_count
    known.clear()
    objects: Any = bpy.data.objects
    for each in objects:
        if each.parent and MARK in each:
            note(each.parent, each)
    _object_count = len(bpy.data.objects)

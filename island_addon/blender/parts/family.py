"""A terrain's parts: child objects that carry a mark. Makes, finds, copies, releases and frees them."""

import secrets
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import bpy

from . import blocks, touch, undo
from .marks import GUIDE, KINDS, STAMP

_file_token = secrets.randbits(31)  # a session_uid means nothing in another file, or once this one is opened again


class Stamp(NamedTuple):
    """Where an object stood when last seen, by session_uid. Undo restores it with the object, and a copy takes it."""

    own: int
    terrain: int
    mesh: int  # the terrain's
    collections: list[int]


def begin_file() -> None:
    global _file_token
    _file_token = secrets.randbits(31)


def stamp_of(thing: Any) -> Stamp | None:
    file, own, terrain, mesh, *collections = thing.get(STAMP, (None, 0, 0, 0))
    return Stamp(own, terrain, mesh, collections) if file == _file_token else None


def stamp(thing: Any, terrain: Any, collections: Sequence[Any]) -> None:
    now = Stamp(
        thing.session_uid, terrain.session_uid, terrain.data.session_uid, [each.session_uid for each in collections]
    )
    if stamp_of(thing) != now:
        thing[STAMP] = _file_token, *now[:3], *now.collections


def kind_of(thing: Any) -> str | None:
    return next((kind for kind in KINDS if kind in thing), None)


def is_local(thing: Any) -> bool:
    return not thing.library and not thing.override_library


def places() -> list[Any]:
    """Every collection that objects are put in. Those of rigid bodies would give a part physics."""
    physics = [
        each
        for scene in bpy.data.scenes
        if (world := scene.rigidbody_world)
        for each in (world.collection, world.constraints)
    ]
    return [
        *(each for each in bpy.data.collections if each not in physics),
        *(each.collection for each in bpy.data.scenes),
    ]


def collections_of(thing: Any) -> list[Any]:
    known = places()
    return [each for each in thing.users_collection if each in known]


def users_of(mesh: Any) -> list[Any]:
    return [each for each in bpy.data.objects if each.data == mesh]


def parts_of(terrain: Any, kind: str) -> list[Any]:
    objects: Any = bpy.data.objects
    return [each for each in objects if kind in each and each.parent == terrain]


def new_part(terrain: Any, name: str, data: Any, collections: Sequence[Any] | None = None) -> Any:
    """`collections` are the terrain's. Blender is slow to find those, so a caller that makes many parts gives them."""
    part = blocks.new("objects", name, data)
    adopt(terrain, part, collections_of(terrain) if collections is None else collections)
    return part


def copy_part(terrain: Any, original: Any) -> Any:
    part = blocks.copy(original)
    part.data = blocks.copy(original.data)
    adopt(terrain, part, collections_of(terrain))
    return part


def adopt(terrain: Any, part: Any, collections: Sequence[Any], linked: Collection[Any] = ()) -> None:
    """Puts the part under the terrain, and in those of the collections that it is not linked to yet."""
    blocks.assign(part, parent=terrain, matrix_parent_inverse=part.matrix_parent_inverse.copy())
    blocks.link(part, [each for each in collections if each not in linked])
    stamp(part, terrain, collections)


def release(part: Any) -> None:
    """Leaves it as an ordinary object. A guide keeps its mark, and steers again if it gets a terrain for a parent."""
    for key in {STAMP, *KINDS} - {GUIDE}:
        if key in part:
            undo.note_change()
            del part[key]


def free(parts: Collection[Any]) -> None:
    if parts:
        blocks.keep_shared()
        blocks.free([*parts, *(part.data for part in parts if part.data.users == 1)])


def free_untouched(parts: Collection[Any]) -> list[Any]:
    """Returns the rest, which the user has made their own."""
    own = touch.touched(parts)
    free([part for part in parts if part not in own])
    return list(own)

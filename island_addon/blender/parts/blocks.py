"""The one place where data-blocks are made, freed and tied together. Each such change is reported to `undo`."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy

from . import undo

ROLE = "island_role"  # custom property that finds a shared data-block again, whatever it is renamed to
VERSION = "island_version"


def new(kind: str, *arguments: Any) -> Any:
    """`kind` names a collection of bpy.data."""
    undo.note_change()
    return getattr(bpy.data, kind).new(*arguments)


def copy(block: Any) -> Any:
    undo.note_change()
    return block.copy()


def assign(owner: Any, **values: Any) -> None:
    """For pointers, and for values that must stay in step with another data-block."""
    undo.note_change()
    for name, value in values.items():
        setattr(owner, name, value)


def hold(owner: Any, key: str, block: Any) -> None:
    """Points a custom property at a data-block."""
    undo.note_change()
    owner[key] = block


def link(thing: Any, collections: Collection[Any]) -> None:
    undo.note_change()
    for collection in collections:
        collection.objects.link(thing)


def unlink(thing: Any, collections: Collection[Any]) -> None:
    undo.note_change()
    for collection in collections:
        collection.objects.unlink(thing)


def free(blocks: Collection[Any]) -> None:
    if blocks:
        undo.note_change()
        bpy.data.batch_remove(blocks)


@contextmanager
def temporary(block: Any) -> Iterator[Any]:
    """Frees a data-block that nothing else ever points to, and that undo therefore never sees."""
    try:
        yield block
    finally:
        bpy.data.batch_remove([block])


@contextmanager
def scratch_object(mesh: Any) -> Iterator[Any]:
    """In no scene, and with a copy of the mesh."""
    with temporary(mesh.copy()) as data, temporary(bpy.data.objects.new("Island Scratch", data)) as scratch:
        yield scratch


def find(collection: Any, role: str) -> Any:
    """A user's copy has the role too, but not the name."""
    marked = [each for each in collection if each.get(ROLE) == role and not each.library]
    return min(marked, key=lambda each: each.name != role, default=None)


def shared(collection: Any, role: str, make: Callable[[str], Any]) -> Any:
    """The file's one data-block for this role, made on first use."""
    if (block := find(collection, role)) is None:
        block = make(role)
        block[ROLE] = role
    return block


def upgrade(block: Any, steps: Sequence[Callable[[Any], None]]) -> None:
    """Each step leads to the next version, from 1. They edit the block, so the user's own changes stay."""
    if block.get(VERSION, 0) <= len(steps):
        for step in steps[block.get(VERSION, 1) - 1 :]:
            step(block)
        block[VERSION] = len(steps) + 1


def keep_shared() -> None:
    """Saving drops what has no user, and with it the user's edits to our materials and node groups."""
    for block in (*bpy.data.materials, *bpy.data.node_groups):
        if ROLE in block and not block.library:
            block.use_fake_user = True

"""Asks for a rebuild when something other than a slider has changed: a mode, an undo, a guide or a mask."""

from contextlib import suppress
from typing import Any

import bpy

from ..parts import guides
from ..staging import viewport
from ..storage.build_record import is_current
from ..storage.stored import read_settings, stored
from . import guards, live

_object_counts = 0, 0


def after_evaluation(*_: Any) -> None:
    """Catch up with changes that had to wait, as for the end of Edit Mode."""
    for uid in [uid for uid, hold in live.holds.items() if hold.passing]:
        if not stored(mesh := live.find_mesh(uid)):
            del live.holds[uid]
        elif not guards.locked(mesh):
            live.request(mesh)


def after_undo(*_: Any) -> None:
    """An undo step is stored before a slow rebuild ends, so it may hold new settings with old land."""
    live.forget()
    for mesh in bpy.data.meshes:
        if (island := stored(mesh)) and mesh.users and not guards.locked(mesh):
            viewport.follow_size(mesh)
            with suppress(ValueError):
                if not is_current(island, read_settings(island)):
                    live.request(mesh)
                elif island.built_inputs or island.guides:
                    follow_inputs(mesh)


def follow_inputs(mesh: Any) -> None:
    """Rebuild if guides or weights have changed since the last build began."""
    if not guards.locked(mesh) and not mesh.island.is_world:
        live.request(mesh, inputs_only=True)


def follow_guides(depsgraph: Any) -> None:
    global _object_counts
    touched: list[Any] = [update.id.original for update in depsgraph.updates if isinstance(update.id, bpy.types.Object)]
    moved = [each for each in touched if guides.MARK in each]
    meshes = {each.parent.data for each in moved if each.parent}
    # Heights that moved under a brush would upset its stroke, so a mask waits for Object Mode.
    meshes |= {
        each.data for each in touched if each.mode == "OBJECT" and stored(each.data) and each.data.island.erosion_mask
    }
    # A guide was deleted, which leaves it in the file while the island points to it, or an island was copied.
    counts = len(bpy.data.objects), len(depsgraph.scene.objects)
    if moved or counts != _object_counts:
        guided: list[Any] = [
            mesh for mesh in bpy.data.meshes if mesh.users and (island := stored(mesh)) and island.guides
        ]
        meshes |= {
            mesh
            for mesh in guided
            if counts != _object_counts or any(each.object in moved for each in mesh.island.guides)
        }
    _object_counts = counts
    for mesh in filter(stored, meshes):
        follow_inputs(mesh)

"""Asks for a rebuild when something other than a slider has changed: a mode, an undo, a guide, a mask or a copy."""

from contextlib import suppress
from typing import Any

import bpy

from ...core.params.outward import with_outward
from ..parts import family, keeping
from ..parts.marks import CHUNK, GUIDE
from ..shading import own_surfaces
from ..staging import viewport
from ..storage.build_record import built_settings, is_current
from ..storage.stored import is_newer, read_settings, stored
from . import guards, live, outward, transforms


def catch_up() -> None:
    """With changes that had to wait, as for the end of Edit Mode."""
    for uid in [uid for uid, hold in guards.holds.items() if hold.passing]:
        if not stored(mesh := live.find_mesh(uid)):
            del guards.holds[uid]
        elif not guards.locked(mesh):
            live.request(mesh)


def follow_objects() -> None:
    """After objects came or went, or a material was edited."""
    keeping.follow()
    own_surfaces.follow_edits()
    for uid in list(keeping.disturbed):
        if stored(mesh := live.find_mesh(uid)) and not mesh.island.is_world:
            live.request(mesh, inputs_only=True)
        keeping.disturbed.discard(uid)


def after_undo() -> None:
    """An undo step is stored before a slow rebuild ends, so it may hold new settings with old land."""
    live.forget()
    keeping.doubt()
    context: Any = bpy.context
    context.view_layer.update()  # objects that undo has read again have no world matrices yet
    follow_objects()
    for mesh in bpy.data.meshes:
        if (island := stored(mesh)) and mesh.users and not island.is_world and not guards.locked(mesh):
            viewport.follow_size(mesh)
            with suppress(ValueError):
                settings = read_settings(island)
                may_be_stale = not is_current(island, settings) or island.built_inputs or island.guides
                if may_be_stale or not outward.update(mesh, settings):
                    live.request(mesh)


def follow_updates(depsgraph: Any) -> None:
    # A list, since freeing any data-block leaves the depsgraph's own one dangling.
    updates: list[Any] = [
        (each.id.original, each.is_updated_geometry)
        for each in depsgraph.updates
        if isinstance(each.id, bpy.types.Object)
    ]
    own_surfaces.note_edits([each.id.original for each in depsgraph.updates if isinstance(each.id, bpy.types.Material)])
    meshes = set()
    for thing, reshaped in updates:
        if stored(thing.data):
            _note_placement(thing, reshaped)
            own_surfaces.note_losses(thing.data)
            # Heights that moved under a brush would upset its stroke, so a mask waits for Object Mode.
            if thing.mode == "OBJECT" and thing.data.island.erosion_mask:
                meshes.add(thing.data)
        elif family.kind_of(thing):
            _note_part(thing)
            if GUIDE in thing and thing.parent and stored(thing.parent.data):
                meshes.add(thing.parent.data)
    for mesh in meshes:
        if not guards.locked(mesh) and not mesh.island.is_world:
            live.request(mesh, inputs_only=True)


def _note_placement(terrain: Any, reshaped: bool) -> None:
    before = keeping.placements.get(terrain.session_uid)
    keeping.placements[terrain.session_uid] = terrain.matrix_world.copy()
    moved = reshaped and before is not None and before != terrain.matrix_world and not guards.locked(terrain.data)
    if moved and transforms.may_have_moved(terrain.data):
        terrain.data[transforms.APPLIED] = True
        if terrain.data.island.is_shaded and (built := built_settings(terrain.data.island)):
            with suppress(ValueError):
                outward.shade_land(terrain.data, with_outward(built, read_settings(terrain.data.island)))
    # One that was made local has no stamp yet.
    stamp, is_ours = family.stamp_of(terrain), family.is_local(terrain) and not is_newer(terrain.data)
    if (is_ours and (not stamp or stamp.mesh != terrain.data.session_uid)) or (moved and terrain.data.island.is_world):
        keeping.doubt()


def _note_part(part: Any) -> None:
    stamp, parent = family.stamp_of(part), part.parent
    if (stamp.terrain if stamp else 0) != (parent.session_uid if parent and stored(parent.data) else 0):
        keeping.doubt()
    if GUIDE not in part and part.type != "MESH":
        keeping.doubt()
    elif CHUNK in part:
        keeping.note_chunk(part)

"""Finds the reasons why a mesh must be left alone. Each says how to go on."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy

from ..geometry import arrays
from ..geometry.colors import COLOR
from ..geometry.grid import UV_MAP, differs, grid_of, is_in_order, recorded_checksums
from ..parts.family import is_local, users_of
from ..storage.older_land import is_older
from ..storage.stored import is_newer


class Hold(NamedTuple):
    reason: str
    discardable: bool = False  # the user may give up what stands in the way
    passing: bool = False  # the rebuild follows by itself once the reason is gone


NEWER = "This terrain was made by a newer Island Generator. Update the add-on to change or export it."

holds: dict[int, Hold] = {}  # by the mesh's session_uid, why its last rebuild stopped


def hold_for(error: ValueError | MemoryError) -> Hold:
    return Hold(
        "There is not enough memory. Choose a lower resolution." if isinstance(error, MemoryError) else f"{error}."
    )


def refuse_newer(mesh: Any) -> None:
    if is_newer(mesh):
        raise ValueError(NEWER)


def refuse_older_world(mesh: Any) -> None:
    if is_older(mesh):
        raise ValueError("An earlier release made this world, and new chunks would not meet it. Press Regenerate first")


def locked(mesh: Any) -> Hold | None:
    """Cheap enough for every redraw."""
    active = bpy.context.view_layer and bpy.context.view_layer.objects.active
    if not is_local(mesh):
        reason = "The mesh is linked from a library. Change it there, or use Object > Relations > Make Local > All."
    elif is_newer(mesh):
        reason = NEWER
    elif mesh.is_editmode:
        reason = "The mesh is in Edit Mode. Return to Object Mode to change the island."
    elif active and active.mode == "SCULPT" and active.data == mesh:
        reason = "The mesh is in Sculpt Mode. Return to Object Mode to change the island."
    elif mesh.shape_keys:
        reason = "Shape keys would hide a rebuild or be ruined by it. Remove them to change the island."
    else:
        return None
    return Hold(reason, passing=True)


def edited(mesh: Any) -> Hold | None:
    recorded = recorded_checksums(mesh)
    if recorded and not grid_of(mesh):
        return Hold("Vertices or faces were added or removed by hand, and a rebuild would undo that.", True)
    if not (name := next((name for name in recorded if differs(mesh, name, recorded)), None)):
        return None
    what = "Vertices were moved in a way that heights cannot hold" if name == "position" else f"'{name}' was edited"
    what = what if is_in_order(mesh) else "The vertices were put in another order"
    return Hold(f"{what}, and a rebuild would undo that.", True)


def name_taken(mesh: Any, names: Iterable[str]) -> Hold | None:
    for name in names:
        if name in mesh.attributes or any(name in each.vertex_groups for each in users_of(mesh)):
            return Hold(f"The mesh has an attribute or vertex group '{name}' of your own. Rename it, then rebuild.")
    return None


def lost_by_regridding(mesh: Any, uvs_edited: bool) -> Hold | None:
    """Data on edges and face corners has no place on another grid."""
    if not mesh.vertices or not grid_of(mesh):
        return None
    lost = [
        f"'{each.name}'"
        for each in mesh.attributes
        if each.name not in {UV_MAP, COLOR}
        and (not each.name.startswith(".") or each.name == ".uv_seam")
        and (each.domain in {"EDGE", "CORNER"} or each.data_type not in arrays.LAYOUTS)
        and (each.data_type != "BOOLEAN" or arrays.read(mesh, each.name).any())
    ]
    if mesh.has_custom_normals:
        lost.append("the custom normals")
    if any(modifier.type == "MULTIRES" for each in users_of(mesh) for modifier in each.modifiers):
        lost.append("the Multires detail")
    if uvs_edited:
        lost.append("the edited UVs")
    return (
        Hold(f"A new grid would lose {', '.join(lost)}. Set the old resolution to keep that.", True) if lost else None
    )

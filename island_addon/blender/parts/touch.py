"""Tells whether the user has made a part their own.

It compares values that we wrote, never whatever else Blender keeps, which changes with its version. No verdict is
stored, so a part that is put back as it was is ours again.
"""

import json
import re
from collections.abc import Collection, Mapping
from operator import attrgetter
from typing import Any

import bpy
from mathutils import Matrix

from ..geometry import arrays
from ..geometry.grid import differs
from ..storage.stored import stored
from .blocks import ROLE
from .marks import CHUNK, GUIDE, KINDS, STAMP

# On a generated part's mesh:
RECORD = "island_record"
MATERIAL = "island_material"  # a pointer, so that it follows the material through an append or a copied scene
WRITTEN = ".island_position"

# Blender adds and drops these by itself. They count only if they hold anything.
OPTIONAL = {"sharp_face", "sharp_edge", "material_index", "uv_seam", ".uv_seam"}
RAYS = "camera", "diffuse", "glossy", "transmission", "volume_scatter", "shadow"
AS_MADE = {
    **dict.fromkeys((f"visible_{ray}" for ray in RAYS), True),
    **dict.fromkeys(("is_holdout", "is_shadow_catcher", "use_fake_user", "show_wire", "show_in_front"), False),
    **dict.fromkeys(("animation_data", "asset_data", "rigid_body", "data.shape_keys", "data.animation_data")),
    "light_linking.receiver_collection": None,
    "light_linking.blocker_collection": None,
    "mode": "OBJECT",
    "parent_type": "OBJECT",
    "display_type": "TEXTURED",
    "instance_type": "NONE",
    "lightgroup": "",
    "pass_index": 0,
    "data.users": 1,
}
_settings = attrgetter(*AS_MADE)

Sums = Mapping[str, int]


def record(part: Any, outline: list[Any] | None = None, material: Any = None, sums: Sums | None = None) -> None:
    """Notes a generated part as ours. What is not given is taken as it stands."""
    mesh = part.data
    mesh[RECORD] = json.dumps({"object": outline or _outline(part), "sums": sums or checksums(mesh)})
    mesh[MATERIAL] = material or mesh.materials[0]


def record_layers(mesh: Any, sums: Sums) -> None:
    """Notes attributes that were rewritten, and leaves the verdict on all else as it was."""
    noted = json.loads(mesh[RECORD])
    mesh[RECORD] = json.dumps(noted | {"sums": {**noted["sums"], **sums}})


def checksums(mesh: Any) -> dict[str, int]:
    sums = {"faces": len(mesh.polygons)}
    for name, data_type in [(each.name, each.data_type) for each in mesh.attributes]:
        if name in OPTIONAL:
            if (values := arrays.read(mesh, name)).any():
                sums[name.lstrip(".")] = arrays.checksum(values)
        elif not name.startswith(".") and name != "custom_normal":
            sums[name] = arrays.checksum(arrays.read(mesh, name)) if data_type in arrays.LAYOUTS else 0
    return sums


def is_as_written(mesh: Any, name: str) -> bool:
    sums = json.loads(mesh.get(RECORD, "{}")).get("sums", {})
    return sums.get("faces") == len(mesh.polygons) and name in sums and not differs(mesh, name, sums)


def home_of(part: Any) -> Any:
    """Where a generated part belongs, in its terrain's space."""
    return Matrix.Translation(part[CHUNK]["location"]) if CHUNK in part else Matrix()


def is_at_home(part: Any) -> bool:
    return bool(part.matrix_parent_inverse @ part.matrix_basis == home_of(part))


def touched(parts: Collection[Any]) -> set[Any]:
    """It looks through the whole file once, so ask about many parts at a time."""
    if not parts:
        return set()
    users = bpy.data.user_map(subset=parts)
    return {part for part in parts if _is_changed(part) or _is_needed_elsewhere(part, users[part])}


def _is_needed_elsewhere(part: Any, users: Collection[Any]) -> bool:
    collections = sum(isinstance(user, bpy.types.Collection) for user in users)
    if collections > 1 and part.parent and collections > len(part.parent.users_collection):
        return True
    # A terrain's mesh lists its guides, and may follow any object.
    others = (stored(user) for user in users if not isinstance(user, bpy.types.Collection | bpy.types.Scene))
    return any(not island or island.follow == part for island in others)


def _is_changed(part: Any) -> bool:
    if part.library or part.override_library:
        return True
    if part.type != ("CURVE" if GUIDE in part else "MESH"):
        return True
    if GUIDE in part:  # the user drew it, but for this terrain alone, unless it has been given more than a shape
        curve = part.data
        extras = part.modifiers, part.constraints, part.animation_data, curve.animation_data, curve.materials
        return any(
            (
                *extras,
                curve.bevel_depth,
                curve.extrude,
                curve.users > 1,
                not part.hide_render,
                _has_own_properties(part),
            )
        )
    mesh = part.data
    if RECORD not in mesh or _settings(part) != tuple(AS_MADE.values()) or not is_at_home(part):
        return True
    return bool(
        part.constraints
        or part.vertex_groups
        or part.color[:] != (1, 1, 1, 1)
        or part.hide_render
        or _has_own_properties(part)
        or (CHUNK not in part and (part.hide_viewport or ROLE not in (mesh.get(MATERIAL) or ())))
        or [slot.material for slot in part.material_slots] != [mesh.get(MATERIAL)]
        or json.loads(mesh[RECORD]) != {"object": _outline(part), "sums": checksums(mesh)}
    )


def _outline(part: Any) -> list[Any]:
    """Blender numbers the names of copies."""
    return [re.sub(r"\.\d+$", "", part.name), *([each.name, each.show_viewport] for each in part.modifiers)]


def _has_own_properties(part: Any) -> bool:
    """Before Blender 5, the settings of Cycles and of other add-ons are among them, if only as empty groups."""
    keys = set(part.keys()) - {*KINDS, STAMP, "cycles"}
    return any(key not in part.bl_rna.properties and getattr(part[key], "to_dict", list)() != {} for key in keys)

"""Takes applied transforms out of generated parts, and hands them to a terrain's object."""

from typing import Any

import numpy as np
from mathutils import Matrix

from ...core.handwork.affine import coincide, transformed, undone, whole_transform
from ...core.raster.grid import Field
from ..geometry import arrays
from ..geometry import grid as meshes
from ..geometry.animation import has_animated_transform
from . import blocks, family, touch


def can_take(terrain: Any, matrix: Any) -> bool:
    """An object cannot hold a shear, and its keyframes would overrule it."""
    wanted = terrain.matrix_basis @ matrix
    held, slack = np.array(Matrix.LocRotScale(*wanted.decompose())), 1e-4 * max(map(abs, wanted.to_scale()))
    whole = np.allclose(held, wanted, 1e-4, slack)
    return whole and not has_animated_transform(terrain) and family.is_local(terrain)


def take(terrain: Any, matrix: Any) -> None:
    blocks.assign(terrain, matrix_basis=terrain.matrix_basis @ matrix)
    for child in terrain.children:
        if child.parent_type == "OBJECT":
            child.matrix_parent_inverse = matrix.inverted() @ child.matrix_parent_inverse
        if family.kind_of(child) and child.type == "MESH":
            unapply(child)
            send_home(child)


def written_positions(part: Any) -> Field | None:
    mesh = part.data
    usable = touch.WRITTEN in mesh.attributes and mesh.users == 1 and not mesh.is_editmode and not mesh.shape_keys
    return arrays.read(mesh, touch.WRITTEN) if usable and family.is_local(part) and len(mesh.vertices) else None


def may_be_applied(part: Any) -> bool:
    """Looks at two vertices only."""
    mesh = part.data
    if mesh.is_editmode or not (written := mesh.attributes.get(touch.WRITTEN)) or not mesh.vertices:
        return False
    return any(mesh.vertices[index].co != written.data[index].vector for index in (0, len(mesh.vertices) // 2))


def unapply(part: Any) -> None:
    """Takes an applied transform out of a generated part's mesh."""
    if (written := written_positions(part)) is None or np.array_equal(
        written, now := arrays.read(part.data, "position")
    ):
        return
    if (found := whole_transform(written, now)) is not None:
        move_back(part.data, found, written, now)
        inner = part.matrix_basis @ Matrix(found.tolist()) @ part.matrix_basis.inverted_safe()
        blocks.assign(part, matrix_parent_inverse=part.matrix_parent_inverse @ inner)


def lies_at(part: Any, matrix: Any) -> bool:
    """Judged by its vertices, since the vertical scale of a level part is of no account."""
    if (written := written_positions(part)) is None:
        return False
    own, sample = part.matrix_parent_inverse @ part.matrix_basis, written[:: 1 + len(written) // 97]
    here, there = (transformed(np.array(each), sample) for each in (own, matrix @ touch.home_of(part)))
    return bool(coincide(here, there, 100).all())


def send_home(part: Any) -> None:
    """Makes a generated part that is where it belongs, but for rounding, exactly so."""
    if not has_animated_transform(part) and lies_at(part, Matrix()):
        blocks.assign(part, matrix_parent_inverse=Matrix(), matrix_basis=touch.home_of(part))
        part.rotation_euler, part.scale = (0, 0, 0), (1, 1, 1)


def move_back(mesh: Any, found: Any, written: Field, now: Field) -> None:
    mesh.transform(Matrix(found.tolist()).inverted())  # for the custom normals
    meshes.write_layers(mesh, {"position": undone(found, written, now)})
    if np.linalg.det(found) < 0 and mesh.polygons[0].normal.z < 0:  # Blender 5 turns the faces of a mirrored mesh
        mesh.flip_normals()

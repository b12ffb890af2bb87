"""Returns a transform that was applied to a terrain's mesh to its object. Nothing moves in the scene.

The land is generated in the object's space, so a transform that stayed in the mesh would pass for sculpting.
"""

from typing import Any

from mathutils import Matrix

from ...core.handwork.affine import coincide, transformed, whole_transform
from ...core.meshing.topology import half_lengths, vertex_positions
from ...core.raster.grid import Field
from ..geometry import arrays
from ..geometry import grid as meshes
from ..parts import applied, family

APPLIED = "island_applied"  # on a mesh that was seen to move as its object did


def may_have_moved(mesh: Any) -> bool:
    """Looks at three vertices only."""
    if not (grid := meshes.grid_of(mesh)) or meshes.BASELINE not in mesh.attributes or mesh.is_editmode:
        return False
    heights, (east, north) = mesh.attributes[meshes.BASELINE].data, half_lengths(grid.shape, mesh[meshes.SCALE])
    middle = grid.shape[0] // 2 * grid.shape[1] + grid.shape[1] // 2
    first, last, centre = (mesh.vertices[index].co for index in (0, -1, middle))
    if (first.z, last.z, centre.z) != (heights[0].value, heights[-1].value, heights[middle].value):
        return True
    return bool(abs(first.x + east) + abs(first.y + north) + abs(last.x - east) + abs(last.y - north) > 1e-6 * east)


def applied_to(mesh: Any) -> Any:
    """The matrix, if all of the mesh was moved."""
    found = _compared(mesh) if may_have_moved(mesh) else None
    return found and found[0]


def _compared(mesh: Any) -> tuple[Any, Field, Field] | None:
    """That matrix, with the vertices as they were written and as they are."""
    if (heights := meshes.written_heights(mesh)) is None or not meshes.is_in_order(mesh):
        return None
    written, now = vertex_positions(heights, mesh[meshes.SCALE]).reshape(-1, 3), arrays.read(mesh, "position")
    if (found := whole_transform(written, now)) is None:
        return None
    # Raising all the land is a way to sculpt it, unless the object sank by as much.
    is_lift = coincide(transformed(found, written[::7]) - (0, 0, found[2, 3]), written[::7]).all()
    return None if is_lift and APPLIED not in mesh else (found, written, now)


def return_to_objects(mesh: Any) -> bool | None:
    """None if there is no such transform, and False if an object cannot take it."""
    if not (compared := _compared(mesh)):
        return None
    found, written, now = compared
    matrix, users = Matrix(found.tolist()), family.users_of(mesh)
    if not all(applied.can_take(each, matrix) for each in users):
        return False
    applied.move_back(mesh, found, written, now)
    mesh.pop(APPLIED, None)
    for terrain in users:
        applied.take(terrain, matrix)
    return True

"""The objects that show a mesh, and their children."""

from typing import Any

import bpy


def users_of(mesh: Any) -> list[Any]:
    return [each for each in bpy.data.objects if each.data == mesh]


def adopt(parent: Any, child: Any) -> Any:
    """Puts an object under the parent, and in its collections."""
    inverse = child.matrix_parent_inverse.copy()
    child.parent, child.matrix_parent_inverse = parent, inverse
    for collection in parent.users_collection:
        if collection.objects.get(child.name) != child:
            collection.objects.link(child)
    return child

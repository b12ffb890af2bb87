"""Finds the objects that show a mesh."""

from typing import Any

import bpy


def users_of(mesh: Any) -> list[Any]:
    return [each for each in bpy.data.objects if each.data == mesh]

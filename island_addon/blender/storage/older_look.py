"""Gives a terrain of an earlier release today's materials, water and sky, when the user asks for them."""

from typing import Any

from ..parts import blocks, family, keeping, touch
from ..parts.marks import SEA
from ..parts.sea import FLOOR
from ..parts.waters import has_our_shape
from ..shading import materials, own_surfaces
from ..staging import daylight, scene


def renew(mesh: Any) -> None:
    """The earlier materials stay in the file. Chunks that are the user's keep them, and the rest are made again."""
    blocks.keep_shared()
    blocks.assign(mesh.island, is_shaded=True, previewing=not mesh.island.is_world)
    _renew_materials(mesh)
    for terrain in family.users_of(mesh):
        for sea in filter(has_our_shape, family.parts_of(terrain, SEA)):
            _renew_materials(sea.data)
            sea.data.pop(FLOOR, None)
        for each in filter(daylight.is_older, terrain.users_scene):
            scene.light(each, terrain)
    own_surfaces.compose(mesh)
    keeping.doubt()


def _renew_materials(mesh: Any) -> None:
    roles = {older: role for role, older in materials.OLDER.items()}

    def renewed(material: Any) -> Any:
        return materials.shared(roles[material[blocks.ROLE]]) if materials.is_older(material) else material

    materials.replace(mesh, renewed)
    if touch.MATERIAL in mesh:
        blocks.hold(mesh, touch.MATERIAL, renewed(mesh[touch.MATERIAL]))

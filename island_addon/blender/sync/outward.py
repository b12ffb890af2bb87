"""Brings what surrounds an island's land in step with the settings: its material's values and its water."""

from typing import Any

from ...core.params.settings import Settings
from ...core.terrain import Terrain
from ..parts import fresh_water, sea
from ..shading import uniforms
from . import transforms

HAS_SEABED = "island_has_seabed"


def update(mesh: Any, settings: Settings, terrain: Terrain | None = None) -> bool:
    """`terrain` is what the mesh shows, or a coarser build of it. Returns False if it cannot do without."""
    if terrain:
        mesh[HAS_SEABED] = bool(
            terrain.heights.flat[0] < settings.sea.level or terrain.heights.min() < settings.sea.level
        )
    shade_land(mesh, settings)
    sea.update(mesh, settings, terrain.heights if terrain else None)
    return fresh_water.update(mesh, settings, terrain)


def shade_land(mesh: Any, settings: Settings) -> None:
    values = uniforms.for_land(settings, has_sea=mesh.get(HAS_SEABED, True), plain=mesh.island.previewing)
    applied = transforms.applied_to(mesh)
    uniforms.write(mesh, values if applied is None else uniforms.after_transform(values, applied))

"""What an island is made from besides its settings, as the core's plain arrays."""

from typing import Any

from ...core.inputs import Data, Inputs
from ..geometry.grid import grid_of
from ..geometry.weights import read_weights
from ..parts import guides, holders
from ..parts.family import users_of
from ..storage import older_land
from ..storage.stored import read_settings


def _erosion_mask(mesh: Any) -> Data | None:
    name, grid = mesh.island.erosion_mask, grid_of(mesh)
    if not name or not grid or not mesh.island.erosion.enabled or not (users := users_of(mesh)):
        return None
    if name not in users[0].vertex_groups:
        raise ValueError(f"There is no vertex group '{name}'. Choose the Erosion Mask again, or clear it")
    return Data(read_weights(mesh, name).reshape(grid.shape), "the erosion mask")


def own_inputs(mesh: Any, masked: bool = True) -> Inputs:
    """Without any land from an earlier generator."""
    island = mesh.island
    return Inputs(
        heightmap=next(iter(holders.load(island.heightmap_data)), None),
        erosion_mask=_erosion_mask(mesh) if masked else None,
        uplift=holders.load(island.uplift),
        sculpting=holders.load(island.sculpting),
        painting=holders.load(island.painting),
        **guides.read_lines(mesh),
    )


def read_inputs(mesh: Any) -> Inputs:
    inputs = own_inputs(mesh)
    if mesh.island.stored_from or older_land.is_older(mesh):
        return older_land.with_stored(mesh, read_settings(mesh.island), inputs)
    return inputs

"""Land that an earlier generator made. Its heights serve as its source, until the user asks for new land."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core import origin
from ...core.inputs import Data, Inputs, StoredLand
from ...core.params.settings import GENERATOR, Settings
from ..geometry import arrays
from ..geometry import grid as meshes
from ..parts import blocks, holders
from .build_record import built_settings

SLOT = "stored_land"


def is_older(mesh: Any) -> bool:
    """Whether the land that it shows is an earlier generator's."""
    return bool(mesh.island.generator < GENERATOR)


def note_origin(mesh: Any, inputs: Inputs) -> None:
    """Before anything is changed. The heights are not copied yet, so opening a file makes no data-block."""
    island = mesh.island
    if built := built_settings(island):
        holders.store(island, SLOT, [])
        island.stored_from, island.stored_generator = origin.describe(built, inputs), island.generator
        island.built_inputs = with_stored(mesh, built, inputs).digest()


def with_stored(mesh: Any, settings: Settings, inputs: Inputs) -> Inputs:
    island = mesh.island
    # A linked mesh has no origin noted, but cannot have been changed either.
    text = island.stored_from or (origin.describe(settings, inputs) if is_older(mesh) and mesh.library else "")
    if not text or not origin.still_holds(text, settings, inputs):
        return inputs
    earlier = origin.settings_of(text)
    if not (kept := holders.load(island.stored_land) or _read(mesh, earlier, inputs)):
        return inputs
    return replace(
        inputs, stored=StoredLand(kept[0], kept[1], earlier.relief, island.stored_generator or island.generator)
    )


def keep(mesh: Any, inputs: Inputs) -> None:
    """Before the mesh or its layers are written over."""
    island = mesh.island
    if island.stored_from and not island.stored_land:
        holders.store(
            island, SLOT, [each.values for each in _read(mesh, origin.settings_of(island.stored_from), inputs)]
        )


def drop(mesh: Any) -> None:
    holders.store(mesh.island, SLOT, [])
    blocks.assign(mesh.island, stored_from="", stored_generator=mesh.island.generator)


def _read(mesh: Any, settings: Settings, inputs: Inputs) -> tuple[Data, ...]:
    if not is_older(mesh) or (heights := meshes.written_heights(mesh)) is None or not meshes.is_in_order(mesh):
        return ()
    is_ours = "wetness" in meshes.recorded_checksums(mesh) and "wetness" in mesh.attributes
    wetness = arrays.read(mesh, "wetness").reshape(heights.shape) if is_ours else np.zeros_like(heights)
    return origin.as_stored(settings, inputs, heights, wetness)

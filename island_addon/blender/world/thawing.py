"""Frees the chunks that release 0.2.0 took for edited when a newer Blender opened them.

It erased their checksums, so each is compared with what its settings generate.
"""

from typing import Any

import numpy as np

from ...core.params.settings import Settings
from ...core.world.chunks import generate_chunk
from ...core.world.signature import settings_with
from ..geometry import arrays
from ..geometry.grid import UV_MAP
from ..parts import family, keeping, tiles, touch
from ..parts.marks import CHUNK
from ..storage.build_record import built_settings

ROUNDING = 1e-4  # of a chunk's size or of a colour; numpy's versions differ in their last bits


def thaw(world: Any, settings: Settings) -> None:
    unproven = [
        each for each in family.parts_of(world, CHUNK) if each[CHUNK].get(tiles.UNPROVEN) and family.is_local(each)
    ]
    hints = [settings, built_settings(world.data.island) or settings]
    origins = {each: settings_with(each, hints) for each in {tiles.version_of(tile).settings for tile in unproven}}
    for tile in unproven:
        if origin := origins[tiles.version_of(tile).settings]:
            del tile[CHUNK][tiles.UNPROVEN]
            if _is_as_generated(tile, origin):
                tiles.record_as_made(tile)
                keeping.doubt()


def _is_as_generated(tile: Any, settings: Settings) -> bool:
    mesh, chunk = tile.data, generate_chunk(settings, *tiles.place_of(tile))
    own = touch.checksums(mesh).keys() - {"faces", "sharp_edge"}
    for sheet in tiles.sheets(settings, chunk, tiles.version_of(tile).step):
        layers = sheet.layers | {UV_MAP: sheet.topology.uvs}
        if own == {*layers, *(["sharp_face"] if sheet.faceted else [])} and all(
            (values := arrays.read(mesh, name)).size == each.size
            and np.allclose(values.ravel(), each.ravel(), 0, ROUNDING * (chunk.size if name == "position" else 1))
            for name, each in layers.items()
        ):
            return True
    return False

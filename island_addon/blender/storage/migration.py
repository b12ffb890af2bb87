"""Brings terrains and parts of an earlier format up to this one, without changing their land."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from ...core.handwork.layers import tint
from ...core.params.settings import FORMAT_VERSION
from ..geometry import arrays, colors
from ..geometry.grid import UV_MAP, checksums_of, grid_of, written_heights
from ..parts import family, guides, tiles, touch
from ..parts.marks import CHUNK, GUIDE, SEA
from ..parts.sea import FLOOR, HORIZON, LOOK, generated_layers, land_of
from ..shading import materials
from .build_record import built_settings
from .stored import quietly, read_settings


def upgrade(mesh: Any) -> None:
    island = mesh.island
    if island.format_version >= FORMAT_VERSION or not family.is_local(mesh):
        return
    if island.format_version < 2:
        _keep_sharp_sites(mesh)
    if island.is_world:  # the best clue to the settings of chunks that have no checksums
        with suppress(ValueError):
            island.built_from = json.dumps(read_settings(island).as_dict())
    island.format_version = FORMAT_VERSION


def _keep_sharp_sites(mesh: Any) -> None:
    """Format 1 had no blending, so its sites keep their form."""
    island = mesh.island
    if any(each[GUIDE] == "SITE" for each in guides.listed(mesh)):
        if not island.sites.is_property_set("blend"):
            with quietly():
                island.sites.blend = 0
        if island.built_from:
            island.built_from = json.dumps(json.loads(island.built_from) | {"sites": {"blend": 0}})
    with quietly():
        island.sites.blend = island.sites.blend  # unassigned, it would follow a later release's default


def upgrade_part(part: Any) -> None:
    """Before format 3, a sea had no record of what was written, and a chunk had it in its mark."""
    mesh = part.data
    if part.type != "MESH" or mesh.library or mesh.is_editmode:
        return
    if SEA in part and touch.RECORD not in mesh and grid_of(mesh) and LOOK in mesh:
        _upgrade_sea(part)
    elif CHUNK in part and "state" in part[CHUNK]:
        _upgrade_chunk(part)


def _upgrade_sea(sea: Any) -> None:
    """Where it is not what its island gives, it counts as edited."""
    mesh, land = sea.data, sea.parent.data
    layers = {"position": arrays.read(mesh, "position"), colors.COLOR: colors.read(mesh)}
    with suppress(ValueError):
        if (settings := built_settings(land.island)) and (heights := written_heights(land)) is not None:
            for name, each in generated_layers(settings, heights).items():
                stored, slack = layers[name], 1e-4 * settings.size if name == "position" else 0.01
                if stored is not None and each.size == stored.size and abs(each.ravel() - stored.ravel()).max() > slack:
                    layers[name] = each
    ours = {name: each for name, each in layers.items() if each is not None}
    arrays.write(mesh, touch.WRITTEN, ours["position"])
    if colors.COLOR in ours:
        arrays.write(mesh, colors.BASELINE, tint(ours[colors.COLOR]))
    mesh[FLOOR] = land_of(land)
    sums = {
        name: each
        for name, each in touch.checksums(mesh).items()
        if name in {"faces", UV_MAP, materials.SHORE_DISTANCE, HORIZON}
    }
    # It was named after its island, which may have been renamed since.
    name = named[1] if (named := re.fullmatch(r"(.* Sea)(\.\d+)?", sea.name)) else ""
    touch.record(sea, [name, ["Horizon", False]], materials.sea(), sums | checksums_of(ours))


def _upgrade_chunk(tile: Any) -> None:
    mark, mesh = tile[CHUNK], tile.data
    arrays.write(mesh, touch.WRITTEN, arrays.read(mesh, "position"))
    if state := mark.pop("state"):
        _, names, sums, *_ = ast.literal_eval(state)
        present = {name: each for name, each in touch.checksums(mesh).items() if name in {"faces", *names}}
        tiles.record_as_made(tile, present | dict(zip(("position", colors.COLOR, UV_MAP), sums, strict=True)))
    elif tiles.version_of(tile) != tiles.FROZEN:
        mark[tiles.UNPROVEN] = True

"""Brings terrains and parts of an earlier format up to this one, without changing their land."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from ...core.handwork.painting import tint
from ...core.inputs import Inputs
from ...core.params.settings import FORMAT_VERSION, Ridges, Settings
from ...core.world.signature import digest, signature
from ..geometry import arrays, colors
from ..geometry.grid import UV_MAP, checksums_of, grid_of, written_heights
from ..parts import family, guides, tiles, touch
from ..parts.marks import CHUNK, GUIDE, SEA
from ..parts.sea import FLOOR, HORIZON, LOOK, unshaded_layers
from ..parts.waters import land_of
from ..shading import materials
from ..shading.water import SHORE_DISTANCE
from ..sync.sources import own_inputs
from . import older_land
from .build_record import built_settings
from .stored import assign_all, quietly, read_group, read_settings


def upgrade(mesh: Any) -> None:
    island = mesh.island
    if not family.is_local(mesh) or island.format_version > FORMAT_VERSION:
        return
    if island.format_version < FORMAT_VERSION:
        if island.format_version < 2:
            _keep_sharp_sites(mesh)
        if island.format_version < 4:
            _pin_ridges(mesh)
        assign_all(island, Settings)
        if island.is_world and island.format_version < 5:
            _restamp_chunks(mesh)
        island.format_version = FORMAT_VERSION
    if older_land.is_older(mesh) and not island.is_world and island.stored_generator != island.generator:
        with suppress(ValueError):  # a missing library holds every rebuild too, until it is back
            older_land.note_origin(mesh, _inputs_at_hand(mesh))


def _inputs_at_hand(mesh: Any) -> Inputs:
    """A mask whose vertex group is missing must not cost the user the land."""
    try:
        return own_inputs(mesh)
    except ValueError:
        return own_inputs(mesh, masked=False)


def _pin_ridges(mesh: Any) -> None:
    """Until format 4, the highest point of the drawn ridges always got the island's Height."""
    island = mesh.island
    guides.pin_ridges(mesh)
    if island.built_from:
        built = json.loads(island.built_from)
        built["ridges"]["drawn_peak"] = read_group(island.ridges, Ridges).drawn_peak
        island.built_from = json.dumps(built)


def _restamp_chunks(mesh: Any) -> None:
    """Until format 5, a chunk's signature counted the sea's waves too."""
    with suppress(ValueError):
        settings = read_settings(mesh.island)
        for tile in (tile for world in family.users_of(mesh) for tile in family.parts_of(world, CHUNK)):
            if family.is_local(tile) and (version := tiles.version_of(tile)).settings == digest(settings):
                tile[CHUNK]["version"] = version._replace(settings=signature(settings, False))


def _keep_sharp_sites(mesh: Any) -> None:
    """Format 1 had no blending, so its sites keep their form."""
    island = mesh.island
    if any(each[GUIDE] == "SITE" for each in guides.listed(mesh)):
        if not island.sites.is_property_set("blend"):
            with quietly():
                island.sites.blend = 0
        if island.built_from:
            island.built_from = json.dumps(json.loads(island.built_from) | {"sites": {"blend": 0}})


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
            for name, each in unshaded_layers(settings, heights).items():
                stored, slack = layers[name], 1e-4 * settings.size if name == "position" else 0.01
                if stored is not None and each.size == stored.size and abs(each.ravel() - stored.ravel()).max() > slack:
                    layers[name] = each
    ours = {name: each for name, each in layers.items() if each is not None}
    arrays.write(mesh, touch.WRITTEN, ours["position"])
    if colors.COLOR in ours:
        arrays.write(mesh, colors.BASELINE, tint(ours[colors.COLOR]))
    mesh[FLOOR] = land_of(land, 0)
    sums = {
        name: each for name, each in touch.checksums(mesh).items() if name in {"faces", UV_MAP, SHORE_DISTANCE, HORIZON}
    }
    # It was named after its island, which may have been renamed since.
    name = named[1] if (named := re.fullmatch(r"(.* Sea)(\.\d+)?", sea.name)) else ""
    touch.record(
        sea, [name, ["Horizon", False]], materials.shared(materials.SEA, older=True), sums | checksums_of(ours)
    )


def _upgrade_chunk(tile: Any) -> None:
    mark, mesh = tile[CHUNK], tile.data
    arrays.write(mesh, touch.WRITTEN, arrays.read(mesh, "position"))
    if state := mark.pop("state"):
        _, names, sums, *_ = ast.literal_eval(state)
        present = {name: each for name, each in touch.checksums(mesh).items() if name in {"faces", *names}}
        tiles.record_as_made(tile, present | dict(zip(("position", colors.COLOR, UV_MAP), sums, strict=True)))
    elif tiles.version_of(tile) != tiles.FROZEN:
        mark[tiles.UNPROVEN] = True

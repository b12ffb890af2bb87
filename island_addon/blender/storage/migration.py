"""Brings an island of an earlier format up to this one, without changing its terrain."""

import json
from typing import Any

from ...core.settings import FORMAT_VERSION
from ..parts import guides
from .stored import quietly


def upgrade(mesh: Any) -> None:
    island = mesh.island
    if island.format_version >= FORMAT_VERSION or mesh.library or mesh.override_library:
        return
    guides.remember(mesh)
    # Format 1 had no blending, so its sites keep their form.
    if any(each.object[guides.MARK] == "SITE" for each in island.guides):
        if not island.sites.is_property_set("blend"):
            with quietly():
                island.sites.blend = 0
        if island.built_from:
            island.built_from = json.dumps(json.loads(island.built_from) | {"sites": {"blend": 0}})
    with quietly():
        island.sites.blend = island.sites.blend  # unassigned, it would follow a later release's default
    island.format_version = FORMAT_VERSION

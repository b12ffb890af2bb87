"""What a mesh was last built from, which tells an out-of-date mesh from a current one."""

import json
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ...core.inputs import Inputs
from ...core.params.settings import Settings
from .stored import read_group


@lru_cache(maxsize=128)
def _as_json(item: tuple[str, Any]) -> str:
    """Cached, since an edit changes one group of many."""
    return json.dumps(dict([item]), default=vars)[1:-1]


def record_build(island: Any, settings: Settings, inputs: Inputs) -> None:
    island.built_inputs = inputs.digest()
    island.built_from = "{" + ", ".join(map(_as_json, vars(settings).items())) + "}"
    island.previewing, island.generator = False, inputs.generator
    _recent_builds.clear()
    _recent_builds[island.built_from] = settings


_recent_builds: dict[str, Settings] = {}  # spares parsing what was just written


def built_settings(island: Any) -> Settings | None:
    """What the last finished build was made from. The sea is no part of a build, so it is today's."""
    if not (text := island.built_from):
        return None
    if text not in _recent_builds:
        _recent_builds[text] = Settings().updated(json.loads(text))
    built, sea = _recent_builds[text], read_group(island.sea, type(Settings.sea))
    return built if built.sea == sea else replace(built, sea=sea)


def is_current(island: Any, settings: Settings) -> bool:
    return not island.previewing and built_settings(island) == settings

"""What a mesh was last built from, which tells an out-of-date mesh from a current one."""

import json
from functools import lru_cache
from typing import Any

from ...core.inputs import Inputs
from ...core.params.outward import land_settings, with_outward
from ...core.params.settings import Settings
from .stored import read_settings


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


def _built(island: Any) -> Settings | None:
    if (text := island.built_from) and text not in _recent_builds:
        _recent_builds[text] = Settings().updated(json.loads(text))
    return _recent_builds.get(text)


def built_settings(island: Any) -> Settings | None:
    """What the last finished build was made from. The outward settings are no part of a build, so they are today's."""
    built = _built(island)
    return built and with_outward(built, read_settings(island))


def is_current(island: Any, settings: Settings) -> bool:
    built = None if island.previewing else _built(island)
    return built is not None and land_settings(built) == land_settings(settings)

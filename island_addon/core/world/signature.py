"""A short sum of the settings that decide a chunk, which is stored with it."""

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, reduce
from typing import Any

from ..params.schema import walk
from ..params.settings import Settings

SEARCHED_SEEDS = 100_000  # those that New Seed picks from


@lru_cache(maxsize=8)
def signature(settings: Settings) -> int:
    return zlib.crc32(_text(settings)) >> 1


def _text(settings: Settings) -> bytes:
    """Values at their defaults are left out, so that new parameters change no old sum."""

    def changed(values: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
        differing = {key: value for key, value in values.items() if value != defaults[key]}
        return {
            key: changed(value, defaults[key]) if isinstance(value, dict) else value for key, value in differing.items()
        }

    settings = replace(settings, world=replace(settings.world, distance=Settings.world.distance))
    return json.dumps(changed(settings.as_dict(), Settings().as_dict()), sort_keys=True).encode()


def settings_with(wanted: int, hints: Iterable[Settings]) -> Settings | None:
    """Looks for the settings of a signature among those that differ from a hint in the seed and little else."""
    near = list(dict.fromkeys(each for hint in hints for each in _near(hint)))
    for each in near:
        for settings in each, replace(each, seed=0):
            if signature(settings) == wanted:
                return settings
    for each in near:
        head, tail = _text(replace(each, seed=1)).split(b'"seed": 1')
        start = zlib.crc32(head + b'"seed": ')
        for seed in range(1, SEARCHED_SEEDS):
            if zlib.crc32(b"%d%s" % (seed, tail), start) >> 1 == wanted:
                return replace(each, seed=seed)
    return None


def _near(hint: Settings) -> Iterator[Settings]:
    yield hint
    yield Settings(seed=hint.seed, size=hint.size, resolution=hint.resolution, world={"kind": hint.world.kind})  # type: ignore[arg-type]
    for path, parameter in walk(Settings):
        if reduce(getattr, path.split("."), hint) != parameter.default:
            yield hint.updated({path: parameter.default})

"""Tells the settings that a build reads from those that only materials, water surfaces and the sky do."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from .settings import Settings

OUTWARD = "real_size", "sea", "freshwater", "sky"
_DEFAULTS = Settings()


def with_outward(settings: Settings, other: Settings) -> Settings:
    """With the other's outward values. The sea's level stays, since the land's colours follow it."""
    values: dict[str, Any] = {name: getattr(other, name) for name in OUTWARD}
    values["sea"] = replace(other.sea, level=settings.sea.level)
    return replace(settings, **values)


@lru_cache(maxsize=8)
def land_settings(settings: Settings) -> Settings:
    return with_outward(settings, _DEFAULTS)

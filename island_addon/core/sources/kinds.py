"""Lists the sources, and picks the one that some settings describe."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ..inputs import Inputs
from ..params.relevance import effective
from ..params.settings import Settings
from ..params.traits import Has
from .continent import Continent
from .heightmap import Heightmap
from .island.source import Island
from .ocean import Ocean
from .plain import Plain
from .source import Source
from .stored import Stored

KINDS: dict[str, type[Source]] = {
    "ISLAND": Island,
    "PLAIN": Plain,
    "HEIGHTMAP": Heightmap,
    "CONTINENT": Continent,
    "OCEAN": Ocean,
}


def _kind(settings: Any, endless: bool) -> type[Source]:
    return KINDS[settings.world.kind if endless else settings.mode]


def traits_of(settings: Any, endless: bool = False, guides: Collection[str] = (), is_stored: bool = False) -> Has:
    """`settings` may be Blender's properties. `guides` are the kinds drawn, by their names in `Guides`."""
    traits = _kind(settings, endless).traits(settings, guides)
    for trait, holds in (
        (Has.EROSION, settings.erosion.enabled),
        (Has.SITES, "sites" in guides),
        (Has.LAKE_BASINS, not is_stored),
        (Has.SEA_SURFACE, Has.SEA in traits or settings.sea.level > 0),
        (Has.LAVA, settings.biomes.lava > 0),
    ):
        traits |= trait if holds else Has.NOTHING
    return traits


def source_of(settings: Settings, inputs: Inputs, endless: bool = False) -> Source:
    traits = traits_of(settings, endless, inputs.drawn, inputs.stored is not None)
    settings = effective(settings, traits)
    if not inputs.stored:
        return _kind(settings, endless)(settings, inputs)
    kind = _kind(settings, endless)(settings, replace(inputs, stored=None))
    return Stored(settings, replace(inputs, uplift=()), kind, inputs.stored)

"""Which controls have any effect on a given terrain. The sidebar shows only those."""

from collections.abc import Collection, Set
from typing import Any

from .schema import Group, Parameter, parameters, views


def circumstances(settings: Any, endless: bool = False, guides: Collection[str] = ()) -> set[str]:
    """The words of `idle` that apply. `settings` may be Blender's properties, and `guides` are the kinds drawn."""
    mode, span = settings.world.kind if endless else settings.mode, settings.heightmap
    applies = {
        "ENDLESS": endless,
        "UNERODED": not settings.erosion.enabled,
        "NO_COAST": mode not in {"ISLAND", "OCEAN"},
        "NO_SITES": "SITE" not in guides,
        "ALL_DRAWN": "COAST" in guides and "RIDGE" in guides,
        "NO_SEA": (mode == "PLAIN" and not settings.plain.sea_level)
        or (mode == "HEIGHTMAP" and min(span.low, span.high) >= span.sea_level),
    }
    return {mode, *(word for word, holds in applies.items() if holds), *(f"DRAWN_{kind}" for kind in guides)}


def matters(declared: Parameter | type[Group], now: Set[str]) -> bool:
    return now.isdisjoint(declared.idle.split())


def controls(group: type[Group], values: Any, now: Set[str] = frozenset()) -> dict[str, Parameter]:
    """The group's parameters and views that have an effect."""
    declared = parameters(group) | {name: view.parameter for name, view in views(group).items()}
    return {
        name: each for name, each in declared.items() if matters(each, now) and (not each.when or each.when(values))
    }

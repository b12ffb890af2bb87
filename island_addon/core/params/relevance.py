"""Which controls act on a terrain with given traits. The sidebar shows only those, and the recipe sees no others."""

from functools import lru_cache
from typing import Any, TypeVar

from .schema import Group, Parameter, groups, parameters, views
from .traits import Has

G = TypeVar("G", bound=Group)


def matters(declared: Parameter | type[Group], traits: Has) -> bool:
    return declared.needs in traits


def controls(group: type[Group], values: Any, traits: Has = Has.NOTHING) -> dict[str, Parameter]:
    """The group's parameters and views that have an effect."""
    declared = parameters(group) | {name: view.parameter for name, view in views(group).items()}
    return {
        name: each for name, each in declared.items() if matters(each, traits) and (not each.when or each.when(values))
    }


@lru_cache(maxsize=256)
def effective(values: G, traits: Has) -> G:
    """With every parameter that lacks what it needs at its default, so that a hidden control cannot act."""
    group = type(values)
    if not matters(group, traits):
        return group()
    changed: dict[str, Any] = {
        name: each.default for name, each in parameters(group).items() if not matters(each, traits)
    }
    changed |= {name: effective(getattr(values, name), traits) for name in groups(group)}
    now = vars(values)
    return values if all(now[name] == each for name, each in changed.items()) else group(**now | changed)

"""Every control that the sidebar shows changes something, and no other does, for each kind of terrain."""

import numpy as np
import pytest

from island_addon import Guides, Settings, generate, generate_chunk, random_field
from island_addon.core.params.relevance import controls, matters
from island_addon.core.params.schema import Kind, groups, parameters
from island_addon.core.sources.kinds import traits_of

BUSY = {"seed": 1, "terraces.strength": 0.2, "biomes.temperature": 0.45, "shading.hillshade": 0.5}
MOUNTAINS = np.linspace(0, 1, 64) * (0.5 + random_field(resolution=64, seed=2) / 8)
DRAWN = Guides(
    coasts=[[(-2, -1.5), (2, -1.5), (0.3, 0), (1.8, 1.8), (-1.8, 1.8)]],
    ridges=[[(-1, 1), (-1, -0.5)]],
    sites=[[(-1, 1), (0, 1), (0, 0.5)]],
)
CASES = {
    "island": {},
    "uneroded": {"erosion.enabled": False},
    "drawn": {},
    "octaves": {"detail.method": "OCTAVES"},
    "diamond-square": {"detail.method": "DIAMOND_SQUARE"},
    "circulant": {"detail.method": "CIRCULANT"},
    "dry plain": {"mode": "PLAIN"},
    "plain with sea": {"mode": "PLAIN", "plain.sea_level": 0.6},
    "heightmap": {"mode": "HEIGHTMAP", "heightmap.high": 1},
    "heightmap with sea": {"mode": "HEIGHTMAP", "heightmap.high": 1, "heightmap.sea_level": 0.1},
    "continent": {"world.kind": "CONTINENT"},
    "ocean": {"world.kind": "OCEAN"},
}
# The tests of the Blender side cover these.
NOT_IN_THE_ARRAYS = ("sea.", "freshwater.", "sky.", "world.distance")


def look(case, settings):
    if case in {"continent", "ocean"}:
        parts = [generate_chunk(settings, x, y) for x, y in ((0, 0), (1, 0), (2, 1))]
    else:
        parts = [generate(settings, heightmap=MOUNTAINS, guides=DRAWN if case == "drawn" else None)]
    return [array.tobytes() for each in parts for array in (each.heights, each.colors, *each.attributes.values())]


def others(parameter, value):
    if parameter.kind is Kind.CHOICE:
        return [key for key, _ in parameter.choices if key != value]
    return {Kind.SWITCH: [not value], Kind.COLOR: [(1, 0, 1)]}.get(parameter.kind, [parameter.low, parameter.high])


@pytest.mark.parametrize("case", CASES)
def test_every_control_shown_changes_something(case):
    base = Settings().updated(BUSY | CASES[case])
    now = traits_of(base, case in {"continent", "ocean"}, ["coasts", "ridges", "sites"] if case == "drawn" else [])
    before, idle = look(case, base), []
    for stage, group in groups(Settings).items():
        greyed = group.section == "Erosion" and not base.erosion.enabled
        if not matters(group, now) or greyed or ("detail.method" in CASES[case] and stage != "detail"):
            continue
        for name, parameter in controls(group, values := getattr(base, stage), now).items():
            if (path := f"{stage}.{name}").startswith(NOT_IN_THE_ARRAYS) or name not in parameters(group):
                continue
            if all(
                look(case, base.updated({path: each})) == before for each in others(parameter, getattr(values, name))
            ):
                idle.append(path)
    assert idle == []


@pytest.mark.parametrize("case", CASES)
def test_every_hidden_control_is_inert(case):
    base = Settings().updated(BUSY | CASES[case])
    now = traits_of(base, case in {"continent", "ocean"}, ["coasts", "ridges", "sites"] if case == "drawn" else [])
    changes = {}
    for stage, group in groups(Settings).items():
        greyed = group.section == "Erosion" and not base.erosion.enabled
        values = getattr(base, stage)
        shown = controls(group, values, now) if matters(group, now) and not greyed else {}
        for name in parameters(group).keys() - shown.keys() - {"enabled", "kind"}:
            changes[f"{stage}.{name}"] = others(parameters(group)[name], getattr(values, name))[-1]
    assert len(changes) > 10
    assert look(case, base.updated(changes)) == look(case, base)

"""Finds the lakes and rivers of the finished ground on the survey, and puts them into any window."""

from typing import NamedTuple

import numpy as np

from ..engine.steps import Steps
from ..fields.patterns import pattern
from ..params.settings import Water
from ..raster.arithmetic import mix
from ..raster.edges import Edges
from ..raster.grid import REFERENCE, Field, banded, uniform
from ..raster.indexing import gather, indices_of
from ..state import Domain, Land
from ..tuning import Rivers
from .channels import FILM, cut_channels, mark_steep_water
from .flow import Flow
from .lakes import Lake, as_lake, find_pools, flood
from .rivers import RiverNetwork, trace_rivers

UNEVENNESS = 2e-5
TILT = 0.002  # share of the ground under a silted flat or a level site that water still feels


class Drainage(NamedTuple):
    lakes: tuple[Lake, ...]
    rivers: RiverNetwork
    deepest_cut: float


class Watered(NamedTuple):
    land: Land
    wetness: Field  # share of each cell under fresh water
    rapids: Field


def survey_drainage(
    seed: int, water: Water, domain: Domain, springs: tuple[complex, ...], buried: Field | None, land: Land
) -> Steps[Drainage]:
    """`buried` is how far the ground was lower before it was levelled, which gives water a direction on the flats."""
    ground = land.ground if buried is None else land.ground - TILT * buried
    # On ground that is quite level, rivers would run side by side along an axis.
    ground = ground + UNEVENNESS * pattern(seed, "flats", domain.window, domain.edges, (3, 48, 2))
    dry = land.ground > 0
    flow = Flow(ground, dry, domain, seed)
    yield 0.4
    pools = find_pools(flow, domain.window, ground)
    lakes, in_lake = tuple(as_lake(each, domain, ground) for each in pools), np.zeros(ground.shape, np.bool_)
    for pool in pools:
        in_lake.ravel()[pool.cells] = True
    if closed := [each for each in pools if each.is_closed]:  # rivers end in these
        ground = ground.copy()
        for pool in closed:
            ground.ravel()[pool.cells], dry.ravel()[pool.cells] = pool.level, False
        flow = Flow(ground, dry, domain, seed)
    yield 0.7
    deepest_cut = Rivers.DEEPEST_BANK_CUT * max(1, (REFERENCE - 1) / domain.window.cells)
    return Drainage(lakes, trace_rivers(water, domain, flow, in_lake, springs, land), deepest_cut)


def watered(edges: Edges, land: Land, *drainages: Drainage) -> Steps[Watered]:
    window, ground = land.window, land.ground.copy()
    water, wetness, rapids = np.full(window.shape, np.nan, np.float32), *np.zeros((2, *window.shape), np.float32)
    for lake in (lake for each in drainages for lake in each.lakes):
        flood(lake, window, ground, water, wetness)
    for each in drainages:
        yield 0.3
        cut_channels(each.rivers, each.deepest_cut, window, edges, land.relief, ground, water, wetness, rapids)
    mark_steep_water(land.relief * window.cells, water, rapids)
    for field in ground, water, wetness, rapids:
        edges.repeat(field)
    return Watered(land._replace(ground=ground, water=water), wetness, rapids)


def dry(land: Land) -> Watered:
    return Watered(land, *[uniform(0, land.window.shape)] * 2)


def uncut(held: Field, land: Land, wet: Watered) -> Watered:
    """Where the ground is held, it has no channels, and the water runs over it."""
    ground, water = (
        banded(lambda old, new, held: mix(old, new, 1 - held), land.ground, wet.land.ground, held),
        wet.land.water.copy(),
    )
    cells = indices_of(water <= ground)
    water.ravel()[cells] = gather(ground, cells) + FILM
    return wet._replace(land=land._replace(ground=ground, water=water))

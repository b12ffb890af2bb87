"""The hollows of the finished ground that hold water."""

from typing import NamedTuple

import numpy as np

from ..raster.arithmetic import clamp, positive
from ..raster.edges import Edges
from ..raster.filters import dilate, softened
from ..raster.grid import Field, Index
from ..raster.indexing import gather, indices_of
from ..raster.resampling import whole
from ..raster.window import Window
from ..state import Domain
from ..tuning import Lakes as Tuning
from .channels import FILM
from .flow import Flow

MOST = 400
SHALLOWS = 0.003  # depth at which water hides its bed


class Pool(NamedTuple):
    level: float
    cells: Index  # flat indices on the survey
    is_closed: bool  # all that flows in evaporates


class Lake(NamedTuple):
    level: float
    window: Window
    reach: Field  # above 0.5 where ground below the level is under this lake


def find_pools(flow: Flow, window: Window, ground: Field) -> list[Pool]:
    """A hollow fills to its brim if its catchment can feed so large a lake, and otherwise as far as that goes."""
    heights = flow.take(ground)
    pools = []
    for level in np.unique(flow.levels[flow.levels - heights > Tuning.SHALLOWEST])[:MOST].tolist():
        under = indices_of((flow.levels == level) & (heights < level))
        fed = int(Tuning.CATCHMENT * (float(gather(flow.counts, under).max()) - len(under)))
        beds = gather(heights, under)
        if (level - beds).sum() < Tuning.SMALLEST:
            continue
        if level - beds.min() < Tuning.ALWAYS_FULL[0] and len(under) < Tuning.ALWAYS_FULL[1] * window.cells**2:
            fed = len(under)
        level = level if fed >= len(under) else float(np.partition(beds, max(fed, 0))[max(fed, 0)])
        pools.append(Pool(level, gather(flow.cells, under[beds <= level]), fed < len(under)))
    if flow.sink is not None:
        rank = int(Tuning.TERMINAL * len(heights))
        level = float(np.partition(flow.levels, rank)[rank])
        pools = [each for each in pools if each.level > level]
        pools.append(Pool(level, np.append(flow.cells[flow.levels < level], flow.sink), True))
    return pools


def as_lake(pool: Pool, domain: Domain, ground: Field) -> Lake:
    edges, wet = domain.edges, np.zeros(ground.shape, np.float32)
    wet.ravel()[pool.cells] = 1
    edges.repeat(wet)
    rows, columns = (
        slice(None) if edges is Edges.WRAPPED else slice(max(int(each.min()) - 3, 0), int(each.max()) + 4)
        for each in np.divmod(pool.cells, ground.shape[1])
    )
    wet, above = wet[rows, columns], ground[rows, columns] - pool.level
    # Its banks count too, since on a finer grid the shore lies somewhere on them.
    banks = edges.filtered(lambda each: dilate(each, 1), wet, 1) * (above >= 0)
    # Ground that is all but at its level counts less, or on a flat the shore would follow the survey's cells.
    reach = clamp(np.abs(above) * (2 / SHALLOWS)) * np.maximum(wet, banks)
    return Lake(pool.level, domain.window.part(rows, columns), np.maximum(softened(edges, reach), 0.75 * reach * wet))


def flood(lake: Lake, window: Window, ground: Field, water: Field, wetness: Field) -> None:
    """Writes into the three fields."""
    if not (around := window.overlap(lake.window)):
        return
    reach, bed = whole(window.part(*around).view(lake.reach, lake.window, cubic=False)), ground[around]
    # A sill closes whatever gap finer detail has made in the brim.
    gap = np.minimum(positive(lake.level - bed), np.float32(Tuning.HIGHEST_SILL))
    off_brim = np.abs(2.6 * reach - 1.3)
    on_brim = clamp(1.3 - off_brim - 0.01)
    is_dry = (bed > 0) & np.isnan(water[around])
    bed += gap * on_brim * is_dry
    wet = (reach > 0.5) & (bed < lake.level - FILM) & (bed > 0)
    water[around][wet] = lake.level
    wetness[around][wet] = np.minimum((lake.level - bed[wet]) * (1 / SHALLOWS) + 0.3, 1)

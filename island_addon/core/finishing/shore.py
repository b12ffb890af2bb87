"""Beaches in bays, cliffs on headlands, and the seabed."""

from typing import NamedTuple

import numpy as np

from ..params.settings import Shore
from ..raster.arithmetic import between, clamp, mix, positive, ramp, smoothstep
from ..raster.edges import Edges
from ..raster.filters import blurs, soften
from ..raster.grid import Field, banded
from ..raster.resampling import resample
from ..raster.rim import rim
from ..raster.window import Window
from ..state import Domain, Land
from ..tuning import Shore as Tuning


class Coastal(NamedTuple):
    """Coarse fields that say what kind of shore is near."""

    window: Window
    beach: Field  # 0 to 1
    sandiness: Field  # 1 on a beach, -1 on a rocky shore
    cliff: Field  # height
    offshore: Field  # 0 on the shelf, 1 in open sea
    graded: Field  # the smooth ground that waves would leave


class Offing(NamedTuple):
    """What the source's outline alone decides, so that no erosion slider moves the seabed or the beaches."""

    enclosure: Field  # share of the surroundings that is land
    offshore: Field
    noise: Field


def survey_offing(shelf: float, domain: Domain, noise: Field, uneroded: Field) -> Offing:
    window = domain.window.halved()
    land = ramp(-0.006, 0.006, resample(uneroded, window.shape, cubic=False))
    enclosure, nearness = blurs(land, domain.edges, *(_in_cells(window, each) for each in (0.045, 0.01 + 0.07 * shelf)))
    offshore = smoothstep(0.7, 0.05, np.sqrt(positive(nearness)) * np.exp(0.36 * noise))
    if domain.edges is Edges.SEA:
        offshore = np.maximum(offshore, smoothstep(0.5, 0.9, np.add(*rim(window.rows))))
    return Offing(enclosure, offshore * (1 - land), noise)


def _in_cells(window: Window, reach: float) -> float:
    """A very coarse survey needs more, or the blur would do nothing."""
    return max(reach * window.cells, 0.4 + 25 * reach)


def survey_coast(shore: Shore, domain: Domain, offing: Offing, survey: Land) -> Coastal:
    window, edges, (surroundings, offshore, noise) = domain.window.halved(), domain.edges, offing
    coarse = resample(survey.ground, window.shape, cubic=False)
    (dryness,) = blurs(ramp(-0.008, 0.001, coarse), edges, _in_cells(window, 0.006 + 0.0125 * shore.beaches))
    hinterland = soften(positive(coarse), 2)
    # Seen from a bay, more than half of the surroundings is land.
    beach = smoothstep(0.38, 0.54, surroundings + 0.06 * noise - 1.6 * np.minimum(hinterland - 0.012, 0.07))
    cliff = np.minimum(hinterland * 2 + 0.002, Tuning.HIGHEST_CLIFF) * (1 - beach) * shore.cliffs
    coast = ramp(0.995, 0.85, dryness)
    rock = (1 - beach) * coast * min(1, 2 * shore.cliffs)
    cliff *= ramp(0.999, 0.9, surroundings)
    beach *= coast * min(1, 4 * shore.beaches)
    fields = beach, beach - rock, cliff, offshore, soften(between(coarse.copy(), -0.05, 0.05))
    return Coastal(window, *map(edges.joined, fields))


def beach_height(shore: Shore, relief: float) -> float:
    return min(Tuning.BERM / relief, 0.35) * shore.beaches


def shape_shore(shore: Shore, edges: Edges, coastal: Coastal, land: Land) -> Land:
    berm = max(2 * beach_height(shore, land.relief), 1e-5)
    deepest, shelf = Tuning.SEA_DEPTH / land.relief, Tuning.SHELF_DEPTH / land.relief

    def formula(ground: Field, beach: Field, cliff: Field, offshore: Field, graded: Field) -> Field:
        # Any sheerer, and a cliff would follow the grid in stair steps.
        spared = clamp((ground - cliff) / (0.5 * cliff + 0.02) + 1)
        # Waves take what is lower than the cliff, and what they spare stands tall.
        ground = ground + cliff * (spared * spared * (3 - 2 * spared) * (0.7 + 0.85 * clamp(1 - ground * 2.5)) - 0.7)
        # Waves spread sand into smooth, gentle arcs.
        ground += (graded * 0.35 - ground) * (beach * (0.9 * berm**2) / (berm**2 + ground * ground))
        dry = positive(ground)
        depth = dry - ground
        return dry - mix(depth * shelf / (depth + shelf), deepest, clamp(offshore * clamp(depth * 25)))

    beach, cliff, graded = (
        land.window.view(each, coastal.window, cubic=False) for each in (coastal.beach, coastal.cliff, coastal.graded)
    )
    ground = banded(formula, land.ground, beach, cliff, land.window.view(coastal.offshore, coastal.window), graded)
    if edges is Edges.SEA:
        ground[[0, -1]] = ground[:, [0, -1]] = -deepest
    return land.with_ground(ground)

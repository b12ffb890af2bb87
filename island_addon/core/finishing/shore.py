"""Beaches in bays, cliffs on headlands, and the seabed. From here on, heights are shares of the size."""

from typing import NamedTuple

import numpy as np

from ..fields.smooth import Variation
from ..params.settings import Shore
from ..raster.arithmetic import between, clamp, mix, positive, ramp, smoothstep
from ..raster.edges import Edges
from ..raster.filters import blurs, soften
from ..raster.grid import COARSE, Field, banded
from ..raster.resampling import resample, resampled
from ..sources.island.landforms import rim

SEA_DEPTH = 0.03
SHELF_DEPTH = 0.011
LOWEST_PEAK = 0.02  # land lower than this is all but drowned, and is not stretched further


class Coastal(NamedTuple):
    """Coarse fields that say what kind of shore is near."""

    peak: float  # at the reference size; all resolutions are scaled alike by it
    beach: Field  # 0 to 1
    sandiness: Field  # 1 on a beach, -1 on a rocky shore
    cliff: Field  # height, as a share of the peak
    offshore: Field  # 0 on the shelf, 1 in open sea
    graded: Field  # the smooth heights that waves would leave, as a share of the peak


def survey(variation: Variation, shore: Shore, edges: Edges, heights: Field) -> Coastal:
    coarse = resample(heights, COARSE, cubic=False)
    peak = max(float(heights.max()), LOWEST_PEAK)
    coarse = coarse * (1 / peak)
    land = ramp(-0.01, 0.01, coarse)
    noise = variation.shelf
    surroundings, nearness, dryness = blurs(land, 0.09, 0.02 + 0.14 * shore.shelf, 0.012 + 0.025 * shore.beaches)
    hinterland = soften(positive(coarse), 2)
    # Seen from a bay, more than half of the surroundings is land.
    beach = smoothstep(0.38, 0.54, surroundings + 0.06 * noise - 1.2 * np.minimum(hinterland - 0.03, 0.08))
    cliff = np.minimum(hinterland * 2 + 0.02, 0.12) * (1 - beach) * shore.cliffs
    coast = ramp(0.995, 0.85, dryness)
    rock = (1 - beach) * coast * min(1, 2 * shore.cliffs)
    beach *= coast * min(1, 4 * shore.beaches)

    offshore = smoothstep(0.7, 0.05, np.sqrt(positive(nearness)) * np.exp(0.36 * noise))
    if edges is Edges.SEA:
        offshore = np.maximum(offshore, smoothstep(0.5, 0.9, np.add(*rim(COARSE))))
    fields = beach, beach - rock, cliff, offshore * (1 - land), soften(between(coarse, -0.05, 0.05))
    return Coastal(peak, *map(edges.joined, fields))


def beach_height(shore: Shore, relief: float) -> float:
    return min(0.0035, 0.35 * relief) * shore.beaches


def shape_shore(shore: Shore, relief: float, edges: Edges, coastal: Coastal, heights: Field) -> Field:
    resolution = len(heights)
    scale = relief / coastal.peak
    berm = max(3 * beach_height(shore, relief), 1e-6)
    # Any sheerer, and a cliff would follow the grid in stair steps.
    least_run = 0.02 * relief

    def formula(heights: Field, beach: Field, cliff: Field, offshore: Field, graded: Field) -> Field:
        heights = heights * scale
        cliff = cliff * relief
        spared = clamp((heights - cliff) / (0.5 * cliff + least_run) + 1)
        # Waves take what is lower than the cliff, and what they spare stands tall.
        heights += cliff * (
            spared * spared * (3 - 2 * spared) * (0.7 + 1.3 * clamp(1 - heights * (2.5 / relief))) - 0.7
        )
        # Waves spread sand into smooth, gentle arcs.
        worked = beach * berm**2 / (berm**2 + heights * heights)
        heights += (graded * (0.25 * relief) - heights) * worked * 0.93
        depth = positive(-heights)
        depth = mix(depth * SHELF_DEPTH / (depth + SHELF_DEPTH), SEA_DEPTH, offshore * clamp(depth * (40 / relief)))
        return positive(heights) - depth

    coarse = coastal.beach, coastal.cliff, coastal.offshore, coastal.graded
    shaped = banded(formula, heights, *(resampled(field, resolution, cubic=False) for field in coarse))
    if edges is Edges.SEA:
        shaped[[0, -1]] = shaped[:, [0, -1]] = -SEA_DEPTH
    return shaped


def sized(relief: float, resolution: int, edges: Edges, heights: Field) -> Field:
    """At the mesh's resolution, with the peak exactly at the relief."""
    heights = resample(heights, resolution, cubic=resolution > len(heights) * 0.7)
    peak = float(heights.max())
    if peak <= 0:
        if edges is not Edges.SEA:
            return heights
        # The grid is too coarse to catch the land: raise its shallowest point.
        heights = heights.copy()
        heights.ravel()[heights.argmax()] = peak = relief

    # Fine detail moves the summit a little. Only high ground makes up for that, so the rest stays put.
    slack = min(max(1 - peak / relief, -0.1), 0.1)

    def formula(heights: Field) -> Field:
        land = positive(heights)
        share = land / peak
        return share * (1 + slack * (share * share * share - 1)) * relief + (heights - land)

    return banded(formula, heights)

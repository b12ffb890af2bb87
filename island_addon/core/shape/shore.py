"""Beaches in bays, cliffs on headlands, and the seabed. From here on, heights are shares of the size."""

from typing import NamedTuple

import numpy as np

from ..fields.spectral import spectral_field
from ..grid import COARSE, Field, banded, blur, clamp, mix, ramp, resample, smoothstep
from ..seeds import stream
from ..settings import Shore
from .landforms import rim

SEA_DEPTH = 0.03
SHELF_DEPTH = 0.011


class Coastal(NamedTuple):
    """Coarse fields that say what kind of shore is near."""

    beach: Field  # 0 to 1
    cliff: Field  # height, as a share of the peak
    offshore: Field  # 0 on the shelf, 1 in open sea


def survey(seed: int, shore: Shore, lagoon: float, heights: Field, inland: Field) -> Coastal:
    coarse = resample(heights, COARSE, cubic=False)
    coarse = coarse * (1 / max(float(coarse.max()), 1e-6))
    land = ramp(-0.01, 0.01, coarse)
    noise = spectral_field(COARSE, 3.2, stream(seed, "shore"), 2, COARSE)
    # Seen from a bay, more than half of the surroundings is land.
    shelter = blur(land, 0.09) + 0.06 * noise
    hinterland = blur(np.maximum(coarse, 0), 0.05)
    beach = smoothstep(0.36, 0.56, shelter - 1.2 * np.minimum(hinterland - 0.03, 0.08) + lagoon)
    cliff = np.minimum(0.16 * shore.cliffs * (1 - beach), hinterland * 1.3 * shore.cliffs)

    platform = np.maximum(land, ramp(0, 0.1, resample(inland, COARSE, cubic=False)) * min(1, 8 * lagoon)) if lagoon else land
    nearness = np.sqrt(blur(platform, 0.02 + 0.1 * shore.shelf)) * np.exp(0.3 * noise)
    rim_x, rim_y = rim(COARSE)
    offshore = np.maximum(smoothstep(0.7, 0.05, nearness), smoothstep(0.5, 0.9, rim_x + rim_y))
    return Coastal(beach * min(1, 4 * shore.beaches), cliff, offshore * (1 - land))


def beach_height(shore: Shore, relief: float) -> float:
    return min(0.0035, 0.35 * relief) * shore.beaches


def shape_shore(shore: Shore, relief: float, coastal: Coastal, heights: Field) -> Field:
    resolution = len(heights)
    scale = relief / max(float(heights.max()), 1e-6)
    berm = max(3 * beach_height(shore, relief), 1e-6)
    # Narrower than this, a cliff would follow the grid in stair steps.
    least_run = min(4 * relief / resolution, 0.05 * relief)

    def formula(heights: Field, beach: Field, cliff: Field, offshore: Field) -> Field:
        heights = heights * scale
        cliff = cliff * relief
        spared = clamp((heights - cliff) / (0.5 * cliff + least_run) + 1)
        heights -= 0.7 * cliff * (1 - spared * spared * (3 - 2 * spared))
        heights *= 1 - beach * (0.85 * berm**2) / (berm**2 + heights * heights)
        depth = np.maximum(-heights, 0)
        depth = mix(depth * SHELF_DEPTH / (depth + SHELF_DEPTH), SEA_DEPTH, offshore * clamp(depth * (40 / relief)))
        return np.maximum(heights, 0) - depth

    shaped = banded(formula, heights, *(resample(field, resolution, cubic=False) for field in coastal))
    shaped[[0, -1]] = shaped[:, [0, -1]] = -SEA_DEPTH
    return shaped


def sized(relief: float, resolution: int, heights: Field) -> Field:
    """At the mesh's resolution, with the peak exactly at the relief."""
    heights = resample(heights, resolution, cubic=resolution > len(heights) * 0.7)
    peak = float(heights.max())
    if peak <= 0:  # the grid is too coarse to catch the land: raise its shallowest point
        heights = heights.copy()
        heights.ravel()[heights.argmax()] = peak = relief
    return banded(lambda h: np.maximum(h, 0) / peak * relief + clamp(h.copy(), -SEA_DEPTH, 0), heights)

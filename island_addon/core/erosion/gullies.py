"""Each grid finer than the survey adds the gullies of its own scale, and leaves the larger forms where they are.

They are cut into the planned land, which no slider reaches, and they only look a few cells around.
"""

from typing import NamedTuple

import numpy as np

from ..engine.steps import Steps
from ..fields.patterns import pattern
from ..hydrology.dry_cells import DryCells
from ..hydrology.routing import steepest_descent
from ..raster.arithmetic import clamp, mix, ramp, smoothstep
from ..raster.edges import Edges
from ..raster.filters import soften, softened, steepness
from ..raster.grid import Field, banded
from ..raster.indexing import gather
from ..raster.resampling import resample, resampled, whole
from ..raster.window import Layer, Window
from ..state import Domain
from ..tuning import Gullies as Tuning
from .landslides import slide
from .stream_power import incise
from .valleys import Valleys
from .wear import Wear, worn_nearby

MARGIN = 8  # cells around a tile


class Prospect(NamedTuple):
    """What the plan means for finer grids."""

    window: Window
    depth: Field  # of gullies, from 0 to 1
    worn: Field


class Gullies(NamedTuple):
    window: Window
    ground: Field  # as planned, with all gullies so far
    cut: Field  # by this grid's own; it averages to 0, so finer grids do not sink


def prospect(domain: Domain, plan: Valleys) -> Prospect:
    """Gullies are deepest in the mountains, and there are none on valley floors or at the shore."""
    least, heights = Tuning.LOWLAND
    depth = (least + (1 - least) * smoothstep(*heights, plan.uneroded)) * smoothstep(0.005, 0.035, plan.ground)
    above_floor = plan.ground - plan.bed - 0.2 * np.sqrt(plan.bed_area)
    slope = softened(domain.edges, steepness(plan.ground), 2) * plan.window.cells
    depth *= np.maximum(smoothstep(-0.008, 0.012, softened(domain.edges, above_floor)), ramp(3, 5, slope))
    depth *= 1 + Tuning.CRAGS[0] * ramp(*Tuning.CRAGS[1], slope)
    # They must not dam a river, whose line the survey has fixed.
    least = max(Tuning.RIVER_AREA[0], Tuning.RIVER_AREA[1] / plan.window.cells**2)
    depth *= clamp(1 - 2 * softened(domain.edges, ramp(least, 2 * least, plan.area)))
    return Prospect(plan.window, depth, worn_nearby(domain.edges, plan.uneroded, plan.ground))


def cut_gullies(
    seed: int, window: Window, edges: Edges, plan: Valleys | Gullies, detail: Field | None, outlook: Prospect
) -> Steps[Gullies]:
    """`plan` is that of a coarser window. `detail` is what the source has here and not there."""
    level = next(each for each in Tuning.LEVELS if window.cells <= each.cells)
    ground = whole(window.view(plan.ground, plan.window))
    if detail is not None:
        ground = ground + banded(_surviving, detail, window.view(outlook.worn, outlook.window, cubic=False))
    slopes = edges.filtered(lambda each: soften(steepness(each), 2), plan.ground, 3)
    slope = whole(window.view(slopes * (plan.window.cells / window.cells), plan.window, cubic=False))
    yield 0.1
    strength = whole(window.view(outlook.depth * level.depth, outlook.window, cubic=False))
    bumps = pattern(seed, f"gullies {window.cells:.0f}", window, edges, Tuning.BUMPS)
    heights = banded(lambda ground, bumps, slope: ground + bumps * slope * level.bumps, ground, bumps, slope)
    margin = MARGIN if edges is Edges.WRAPPED else 0
    heights, limit = edges.padded(heights, margin), edges.padded(slope, margin) * level.hillslope
    land = DryCells.of(edges.padded(strength, margin) > Tuning.FAINTEST)
    for number in range(level.cuts):
        yield 0.25 + 0.5 * number / level.cuts
        network = steepest_descent(heights, land, seed)
        heights.ravel()[land.cells] = incise(heights, network, gather(heights, land.cells), level.rate, level.rounds)
    yield 0.75
    cut = ground - edges.cropped(slide(slide(heights, limit), limit), margin)
    if not margin:  # the outermost cells have no neighbours to drain to
        cut[[0, -1]] = cut[[1, -2]]
        cut[:, [0, -1]] = cut[:, [1, -2]]
    smooth = softened(edges, cut)
    broad = softened(edges, resample(smooth, window.halved().shape, cubic=False), level.breadth)

    def formula(cut: Field, smooth: Field, broad: Field, strength: Field) -> Field:
        return (mix(cut, smooth, Tuning.BLUR) - broad) * strength

    cut = banded(formula, cut, smooth, resampled(broad, window.shape, cubic=False), strength)
    return Gullies(window, ground - cut, cut)


def source_detail(window: Window, fine: Field, coarser: Window, coarse: Field) -> Field:
    return banded(np.subtract, fine, window.view(coarse, coarser))


def _surviving(detail: Field, worn: Field) -> Field:
    """Deep wear takes the source's detail with it, and first its sharpest, or a wall would leave a fin."""
    result: Field = detail / (1 + worn * (worn * 60 + np.abs(detail) * 4000))
    return result


def refined(amount: float, bedrock: Layer, gullies: Gullies, detail: Field | None, wear: Wear) -> Layer:
    """The bedrock of the coarser window, on the gullies' own."""
    window, coarser = gullies.window, gullies.window.view(bedrock.values, bedrock.window)
    result = banded(
        lambda cut, ground: ground - cut * clamp(ground * (1 / Tuning.SHORE)) * (2 * amount), gullies.cut, coarser
    )
    if detail is not None:
        result += banded(_surviving, detail, window.view(wear.worn, wear.window, cubic=False))
    return Layer(window, result)

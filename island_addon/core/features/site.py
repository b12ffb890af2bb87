"""Level ground inside a curve that the user drew."""

import numpy as np

from ..inputs import Lines
from ..raster.arithmetic import positive, smoothstep
from ..raster.curves import depth_inside
from ..raster.grid import Field, banded
from ..raster.window import Window
from ..state import Land

BANK = 0.025  # width of the slope around it
APRONS = 0.03, 0.2  # what blending adds to that, below the site and above it
VERGE = 0.002  # level ground outside the curve


def site_depths(sites: Lines, survey: Window) -> tuple[Field, ...]:
    return tuple(depth_inside([line.values], survey) for line in sites)


def levelled(blend: float, datum: float, sites: Lines, depths: tuple[Field, ...], survey: Land, land: Land) -> Land:
    """A site lies at its curve's height if that is above the sea, and otherwise at the ground's own."""
    ground = land.ground
    for line, depth in zip(sites, depths, strict=True):
        if depth.max() < -BANK:
            continue
        under = survey.ground[depth > min(0, 0.5 * float(depth.max()) - BANK / 2 - 1e-6)]
        repeats_start = np.array_equal(line.values[0], line.values[-1])
        level = float(line.values[int(repeats_start) :, 2].mean()) / land.relief
        if level * land.relief < 1e-5:  # a hollow in a hillside looks natural, and a pedestal does not
            level = max(min(float(np.quantile(under, max(0.1, 1 - 1.5 * blend))), float(under.mean())), 0.025)
        else:
            level -= datum

        def formula(ground: Field, depth: Field, level: float = level) -> Field:
            above = positive(ground - level)
            fill, cut = (smoothstep(-VERGE, -BANK - blend * apron, depth) for apron in APRONS)
            return level + (ground - level - above) * fill + above * cut

        ground = banded(formula, ground, land.window.view(depth, survey.window))
    return land.with_ground(ground)


def on_sites(depths: tuple[Field, ...], survey: Window, window: Window) -> Field:
    """1 on a site, falling to 0 on its bank."""
    return np.max(
        [banded(lambda rows: smoothstep(-4 * VERGE, -VERGE, rows), window.view(each, survey)) for each in depths], 0
    )

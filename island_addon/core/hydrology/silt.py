"""Lets every hollow silt up to its brim, and then deepens some valleys into basins for lakes."""

from typing import NamedTuple

import numpy as np

from ..engine.seeds import stream
from ..fields.patterns import pattern
from ..raster.arithmetic import positive, smoothstep
from ..raster.filters import blurs, dilate, soften, steepness
from ..raster.grid import Field, banded
from ..raster.indexing import gather, indices_of
from ..raster.resampling import resample
from ..raster.window import Window
from ..state import Domain, Land
from ..tuning import Lakes as Tuning
from .flow import Flow

NO_SILT = -1


class Silt(NamedTuple):
    window: Window
    basins: Field  # depth
    level: Field
    most: Field  # thickness, so that a pit which comes and goes plugs no deep gully beside it


def choose_basins(
    seed: int, count: int, lake_size: float, domain: Domain, planned: Field, area: Field, taken: Field | None
) -> Field:
    """Their depths. It prefers the gentle floors of large valleys, clear of the sea and of each other."""
    window, depth = domain.window, np.zeros(planned.shape, np.float32)
    # A large domain has larger lakes, and as many to each of its parts.
    breadth = max(1, window.width / 3)
    radius = (Tuning.RADIUS[0] + Tuning.RADIUS[1] * lake_size) * window.cells * breadth
    if not count:
        return depth
    free = (planned > 0.004) if taken is None else (planned > 0.004) & (dilate(taken, 6) == 0)
    free[[0, -1]] = free[:, [0, -1]] = False
    if (walls := domain.walls(window.shape)) is not None:
        free &= ~walls
    half = resample(free.astype(np.float32), window.halved().shape, cubic=False)
    clear = resample(blurs(half, domain.edges, 0.3 * radius)[0], window.shape, cubic=False) > 0.9
    border = round(1.5 * radius)
    clear[:border] = clear[-border:] = clear[:, :border] = clear[:, -border:] = False
    cells = indices_of(clear & (area > max(0.0015, 1.2 * radius**2 / window.cells**2)))
    rows, columns = np.divmod(cells, window.columns)
    noise = pattern(seed, "lakes", window, domain.edges, (3.5, 16, 5))
    ground, slope = gather(planned, cells), gather(steepness(soften(planned)), cells) * window.cells
    score = (
        np.minimum(ground, 0.08)
        * np.sqrt(np.minimum(gather(area, cells), 0.01))
        / (slope + 1)
        * np.exp(0.3 * gather(noise, cells))
    )
    for _ in range(round(count * breadth**2)):
        if not len(cells) or score[best := score.argmax()] <= 0:
            break
        own = radius * stream(seed, "lakes", int(cells[best])).uniform(0.75, 1.15)
        around = tuple(slice(max(at[best] - border, 0), at[best] + border + 1) for at in (rows, columns))
        north, east = (
            np.arange(side)[part] - at[best]
            for side, part, at in zip(window.shape, around, (rows, columns), strict=True)
        )
        distance = np.hypot(east, north[:, None]).astype(np.float32) / own
        # The lake takes the outline of the valley, with bays where the ground is soft.
        form = smoothstep(1.1, 0.2, distance * np.exp(0.35 * noise[around])) * smoothstep(1.3, 1, distance)
        form *= smoothstep(0.1, 0.03, np.abs(planned[around] - ground[best]))
        deepest = Tuning.DEPTH + float(slope[best]) * own / window.cells * 0.3
        depth[around] += form * np.minimum(deepest, 0.8 * positive(planned[around]))
        score *= np.hypot(rows - rows[best], columns - columns[best]) > 2.8 * radius
    return depth


def survey_silt(seed: int, domain: Domain, basins: Field, land: Land) -> Silt:
    ground = land.ground
    flow = Flow(ground, ground > 0, domain, seed)
    brims = flow.grid(flow.levels, ground)
    hollow = brims > ground
    # The level goes on under the hollow's banks, so that on a finer grid the silt reaches them.
    level = domain.edges.filtered(lambda each: dilate(each, 1), np.where(hollow, brims, np.float32(NO_SILT)), 1)
    level[level > ground] = NO_SILT
    most = domain.edges.filtered(lambda each: dilate(each, 1), brims - ground, 1)
    return Silt(domain.window, resample(basins, ground.shape), np.where(hollow, brims, level), 4 * most)


def silted(deepest: float, silt: Silt, land: Land) -> Land:
    def formula(ground: Field, basins: Field, level: Field, most: Field) -> Field:
        ground = ground + np.minimum(positive(level - ground), most) * (ground > 0)
        return ground - np.minimum(positive(basins), 0.85 * positive(ground))

    level, most = (
        land.window.view(each, silt.window, cubic=False)
        for each in (silt.level, np.minimum(silt.most, np.float32(deepest)))
    )
    return land.with_ground(banded(formula, land.ground, land.window.view(silt.basins, silt.window), level, most))


def buried(before: Land, after: Land) -> Field:
    return after.ground - before.ground


def deepened(depth: Field, land: Land) -> Land:
    return land.with_ground(land.ground - depth)

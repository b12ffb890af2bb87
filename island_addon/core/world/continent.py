"""The stages of an endless continent, each for one window.

As on an island, erosion climbs a ladder of grids. Each rung starts from the blended rung
below, so neighbouring windows agree on the valleys and differ only in their own finest gullies.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..engine.seeds import lattice_hash, stream
from ..engine.steps import Steps
from ..erosion.pyramid import VALLEYS, gullies
from ..erosion.stream_power import incise
from ..erosion.valleys import Scale, carve
from ..erosion.weathering import weather
from ..fields.octaves import OctaveNoise
from ..finishing.shore import SEA_DEPTH
from ..hydrology.depressions import drain
from ..hydrology.dry_cells import DryCells
from ..hydrology.rivers import draw_rivers
from ..hydrology.routing import steepest_descent
from ..params.settings import Biomes, Erosion, Palette, Shading, Water
from ..raster.arithmetic import clamp, positive, ramp
from ..raster.edges import Edges
from ..raster.filters import soften
from ..raster.grid import REFERENCE, Field, scattered
from ..raster.indexing import gather
from ..raster.resampling import resample
from ..surface import biomes, paint
from ..surface.form import Form, Traces, land_form
from .windows import Region

FIRST_CELLS = 16  # to a chunk, on the coarsest rung
HIGHEST = 1.6  # no summit reaches this many times the height setting


class Plan(NamedTuple):
    """What shapes the land."""

    seed: int
    water: float
    mountains: float
    amount: float
    hurst: float
    erosion: Erosion


def _noise(seed: int, purpose: int, region: Region, cells: int, **options: float) -> Field:
    return OctaveNoise(seed=seed * 64 + purpose, **options).on_grid(*region.axes(cells))  # type: ignore[arg-type]


def _random(seed: int, cells: int, region: Region) -> np.random.Generator:
    return stream(seed, "window", cells, region.column % 2**63, region.row % 2**63)


def uplands(plan: Plan, region: Region) -> Steps[Field]:
    """The coarsest rung: lakes and seas below 0, and ranges that rise to about 1."""
    lie = _noise(plan.seed, 0, region, FIRST_CELLS, frequency=0.6, octaves=4, hurst=0.55) + 1.7 - 2.4 * plan.water
    crests = 1 - np.abs(_noise(plan.seed, 1, region, FIRST_CELLS, frequency=0.55, octaves=4, hurst=0.8))
    ranges = positive(0.75 * crests + 0.25) ** 2 * (2.4 * plan.mountains) * (0.35 + 0.65 * ramp(0.2, 1.8, lie))
    start = lie / (np.abs(lie) + 0.9) * (0.2 + 1.5 * ranges * ramp(-0.2, 0.6, lie))
    if not plan.erosion.enabled:
        return start
    # Rivers of long standing lead the water out of the noise's hollows.
    land, heights = DryCells.of(start > 0), start
    for _ in range(2):
        yield 0.5
        network = drain(heights, steepest_descent(heights, land, plan.seed)).network
        heights = start.copy()
        heights.ravel()[land.cells] = incise(start, network, gather(start, land.cells), 0.8 * plan.erosion.valleys)
    return heights + 1.1 * plan.erosion.valleys * positive(heights)


def refined(plan: Plan, relief: float, cells: int, last: bool, region: Region, coarser: Field) -> Steps[Field]:
    """`coarser` covers the region at half the resolution."""
    heights = resample(coarser, region.side)
    bumps = _noise(plan.seed, 8 + cells.bit_length(), region, cells, frequency=cells / 4, octaves=1)
    heights += bumps * (0.05 + 0.22 * np.abs(heights)) * (plan.amount * 0.7 * (32 / cells) ** (plan.hurst + 0.5))
    erosion, scale, random = plan.erosion, Scale(1, cells), _random(plan.seed, cells, region)
    if not erosion.enabled:
        return heights
    recipe = (
        VALLEYS[cells]._replace(cycles=3 if cells == 32 else 2, drains=0, uplift=1)
        if cells in VALLEYS
        else gullies(cells)
    )
    if cells == REFERENCE:
        recipe = recipe._replace(cycles=1, reach=3)
    strength = 2.8 * (erosion.valleys if cells < REFERENCE else erosion.gullies)
    # Hashed by position, so that windows roughen the land that they share alike.
    columns, rows = (start + np.arange(region.side) for start in (region.column, region.row))
    noise = lattice_hash(plan.seed ^ cells, columns, rows[:, None]).astype(np.float32) * 2.0**-32
    heights = yield from carve(heights, DryCells.of(heights > 0), recipe, scale, strength, noise)
    if last:
        heights, _, _ = yield from weather(heights, replace(erosion, rain=0.4 * erosion.rain), scale, relief, random)
    return heights


def scaled(relief: float, heights: Field) -> Field:
    """As shares of a chunk's width. Both ends are bounded, so that all tiles can share one height range."""
    land = positive(heights)
    depth, squeezed = land - heights, land * (1 / HIGHEST)
    result: Field = land / np.sqrt(1 + squeezed * squeezed) * relief - SEA_DEPTH * depth / (depth + 0.09)
    return result


def rivers(seed: int, water: Water, cells: int, heights: Field) -> Steps[Field]:
    network = steepest_descent(heights, DryCells.of(heights > 0), seed)
    yield 0.3
    network = drain(heights, network).network
    yield 0.7
    # A window cannot see all of a long river's basin, so only short reaches set the width.
    return draw_rivers(network, network.drainage_area() * (0.2 / cells**2), water, cells + 1)


def surface(
    seed: int,
    climate: Biomes,
    shading: Shading,
    relief: float,
    cells: int,
    region: Region,
    heights: Field,
    wetness: Field | None,
) -> Steps[tuple[Form, biomes.Cover, Field]]:
    form = land_form(relief, Edges.OPEN, heights, cells + 1)
    yield 0.3
    coarse = Region(region.column // 8, region.row // 8, region.side // 8 + 1)
    moisture = 0.15 * _noise(seed, 2, coarse, cells // 8, frequency=0.3, octaves=5, hurst=0.55)
    beach = clamp(_noise(seed, 3, coarse, cells // 8, frequency=2, octaves=2) * 0.6 + 0.5)
    beach *= ramp(0, 0.1, soften(ramp(0.001, 0, resample(heights, coarse.side, cubic=False))))
    grain = _noise(seed, 4, region, cells, frequency=cells / 9, octaves=3, hurst=0.1)
    traces = None
    if wetness is not None:
        riverside = clamp(gather(soften(wetness, 2), form.cells) * 4)
        traces = Traces(gather(wetness, form.cells), riverside, np.zeros_like(riverside))
    cover = yield from biomes.cover(0, climate, relief, 0.015 * relief, form, traces, grain, moisture, beach, cells + 1)
    return form, cover, paint.lighting(shading, form, cover)


def painted(palette: Palette, heights: Field, covered: tuple[Form, biomes.Cover, Field]) -> Steps[Field]:
    """Height, red, green, blue and wetness, as [channel, y, x]."""
    form, cover, light = covered
    colors = yield from paint.paint(palette, heights, form, cover, light)
    return np.stack(
        [heights, *np.moveaxis(colors[..., :3], -1, 0), scattered(form.cells, cover.shares[0], len(heights))]
    )

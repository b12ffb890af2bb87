"""Fills the hollows, and finds the lakes and rivers of the finished land."""

from typing import NamedTuple

import numpy as np

from ..engine.steps import Steps
from ..params.settings import Water
from ..raster.arithmetic import clamp
from ..raster.edges import Edges
from ..raster.grid import Field, scattered
from ..raster.indexing import gather, indices_of
from ..raster.strokes import draw
from ..sources.island.landforms import draining_land
from .courses import courses
from .depressions import drain
from .dry_cells import DryCells
from .lakes import Basin, deepen, window
from .routing import Network, steepest_descent

SHALLOWS = 0.0004  # depth at which fresh water hides its bed


class Waters(NamedTuple):
    heights: Field  # over a lake, its surface
    area: Field  # share of the grid that drains through each cell
    depth: Field  # of lakes and rivers
    wetness: Field  # share of each cell under fresh water


class Extent(NamedTuple):
    """Where water may go."""

    edges: Edges
    shape: tuple[int, int]  # the rows and columns that are real; water leaves where they end
    crater: float
    deepest_silt: float  # real craters and basins stay; 0 fills every hollow


def flood(
    seed: int,
    water: Water,
    extent: Extent,
    basins: tuple[Basin, ...],
    springs: tuple[complex, ...],
    ground: Field,
    unlevelled: Field | None,
) -> Steps[Waters]:
    edges, (rows, columns) = extent.edges, extent.shape
    resolution = len(ground)
    heights = ground.copy()
    deepen(heights, basins)
    margin = {Edges.SEA: 0, Edges.OPEN: 1, Edges.WRAPPED: 2 + resolution // 80}[edges]  # a river's half width
    heights = edges.padded(heights, margin)
    land = (
        DryCells.around_tile(heights, margin)
        if edges is Edges.WRAPPED
        else draining_land(heights, extent.crater, (margin + rows, margin + columns))
    )
    network = steepest_descent(heights, land, jitter=seed)
    yield 0.2
    network, levels = drain(heights, network)
    yield 0.5
    if unlevelled is not None:  # a level site gives water no direction, so it keeps to the valleys that were there
        tilted = heights + 0.02 * edges.padded(unlevelled - ground, margin)
        network = drain(tilted, steepest_descent(tilted, land, jitter=seed)).network
        yield 0.6
    if edges is Edges.OPEN:
        network = _leaving_at_edges(network, rows, columns)
    # Hollows silt up to the brim; only the chosen basins hold open water.
    depth = scattered(land.cells, levels - heights.ravel()[land.cells], len(heights))
    unsilted = heights.copy() if extent.deepest_silt else None
    heights.ravel()[land.cells] = levels
    lake_levels = []
    for basin in basins:
        cells, _ = window(basin, resolution)
        if (near := depth[margin:, margin:][cells]).any():
            lake_levels.append(heights[margin:, margin:][cells].flat[near.argmax()])
    depth *= np.isin(heights, lake_levels)
    open_hollows = None
    if unsilted is not None:
        open_hollows = (heights - unsilted > extent.deepest_silt) & (depth == 0)
        heights[open_hollows] = unsilted[open_hollows] + extent.deepest_silt
    area = network.drainage_area() * (1 / resolution**2)
    for spring in springs:
        _feed(network, area, spring, margin, 1.5 * source_area(water))
    yield 0.8
    river = draw_rivers(network, area, water, resolution)
    if open_hollows is not None:
        river[open_hollows] = 0
    wetness = np.maximum(river, clamp(depth * (1 / SHALLOWS)))
    fields = heights, scattered(land.cells, area, len(heights)), np.maximum(depth, river * SHALLOWS), wetness
    if land.homes is not None:
        drawn = indices_of(wetness)
        np.maximum.at(wetness.ravel(), land.home(drawn), gather(wetness, drawn))
        return Waters(
            *(gather(field, land.homes).reshape(field.shape)[margin:-margin, margin:-margin].copy() for field in fields)
        )
    return Waters(*(edges.cropped(field, margin) for field in fields))


def _leaving_at_edges(network: Network, rows: int, columns: int) -> Network:
    """The mirrored margin of one cell makes a gutter of the edge, which a river would follow."""
    land, targets = network.land, network.targets.copy()
    real = land.numbers.reshape(-1, land.width)[1 : rows + 1, 1 : columns + 1]
    for edge, outward in (real[0], -land.width), (real[-1], land.width), (real[:, 0], -1), (real[:, -1], 1):
        dry = edge[edge < len(land.cells)]
        targets[dry] = land.cells[dry] + outward
    return Network(land, targets)


def source_area(water: Water) -> float:
    """The share of the grid that must drain into a stream before it shows."""
    return float(0.012 * 0.04**water.rivers)


def _feed(network: Network, area: Field, spring: complex, margin: int, amount: float) -> None:
    """Add water at a point, and so to every cell below it."""
    width = network.land.width
    column, row = (margin + round((each + 1) / 2 * (width - 2 * margin - 1)) for each in (spring.real, spring.imag))
    number = network.land.numbers[row * width + column]
    while number < len(area):
        area[number] += amount
        number = network.land.numbers[network.targets[number]]


def draw_rivers(network: Network, area: Field, water: Water, cells_across: int) -> Field:
    """The share of each cell that a river covers. Width grows with the root of the flow."""
    resolution = network.land.width
    canvas = np.zeros((resolution, resolution), np.float32)
    if not water.rivers:
        return canvas
    rivers = courses(network, area, source_area(water))
    spacing = 2 / (resolution - 1)
    scale = (cells_across - 1) / (resolution - 1)
    radii = (
        (0.008 + 0.075 * water.river_width) * scale * np.sqrt(np.minimum(rivers.flow, 0.04) - 0.8 * source_area(water))
    )
    # A river thinner than a cell is drawn a cell wide, and fainter.
    drawn = np.maximum(radii, np.float32(0.42 * spacing))
    strength = clamp(1.25 * np.sqrt(radii / drawn))

    def profile(batch: slice, along: Field, distance2: Field) -> Field:
        return clamp((drawn[batch] - np.sqrt(distance2)) * (1 / spacing) + 0.5) * strength[batch]

    draw(canvas, rivers.starts, rivers.ends, float(drawn.max(initial=0)) + 0.5 * spacing, profile)
    return canvas

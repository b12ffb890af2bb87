"""Turns the cells that much water runs through into smooth lines, with a width, a depth and a level that only falls.

Width goes with the root of the flow (Leopold and Maddock 1953), and meanders are about eleven widths long
(Leopold and Wolman 1960).
"""

import math
from typing import NamedTuple

import numpy as np

from ..params.settings import Water
from ..raster.arithmetic import clamp, mix, positive, ramp, smoothstep
from ..raster.edges import Edges
from ..raster.grid import Field, Index, Mask, Points
from ..raster.indexing import gather, indices_of
from ..state import Domain, Land
from ..tuning import Rivers as Tuning
from .flow import Flow
from .paths import FlowPaths

NODES_PER_CELL = 4


class RiverNetwork(NamedTuple):
    """Nodes, each joined to the next one downstream. Lengths are in sizes, and levels in heights."""

    points: Points
    onward: Index  # a mouth names itself
    steps: Points  # to the next node; 0 where no river shows, as in a lake
    level: Field
    width: Field
    depth: Field  # in heights
    area: Field
    rapids: Field  # 0 on calm water, 0.5 on rapids and 1 on falls
    course: Field  # length from here to the mouth
    main_donor: Index  # the largest river that runs to a node; a spring names itself


class _Tree:
    """The joins of some nodes, whose places are in cells."""

    def __init__(self, onward: Index, area: Field, period: complex) -> None:
        self.onward, self._period = onward, period
        own = np.arange(len(onward))
        self.is_mouth: Mask = onward == own
        self.paths = FlowPaths(np.append(np.where(self.is_mouth, len(own), onward), len(own)))
        # With repeated indices the last assignment stays, so the largest donor comes last.
        donors = own[~self.is_mouth][np.argsort(area[~self.is_mouth], kind="stable")]
        self.main_donor = own.copy()
        self.main_donor[gather(onward, donors)] = donors
        self._is_inner = ~self.is_mouth & (self.main_donor != own)

    def steps(self, places: Points) -> Points:
        steps = gather(places, self.onward) - places
        for part, period in ((steps.real, self._period.real), (steps.imag, self._period.imag)) if self._period else ():
            part -= np.rint(part / period) * period
        return steps

    def smoothed(self, places: Points, passes: int) -> Points:
        for _ in range(passes):
            steps = self.steps(places)
            places = places + (steps - gather(steps, self.main_donor)) * (0.25 * self._is_inner)
        return places

    def spread(self, values: Field) -> Field:
        """The greatest of each node's and its neighbours'."""
        return np.maximum(np.maximum(values, gather(values, self.onward)), gather(values, self.main_donor))

    def averaged(self, values: Field, share: float) -> Field:
        """With those downstream, each `share` times as heavy as the one before."""
        return self.paths.solve(values * (1 - share), np.full(len(values), share, np.float32))


def freeboard(width: Field, relief: float) -> Field:
    """How far a river lies below its banks."""
    return np.minimum(width * (Tuning.FREEBOARD / relief), np.float32(0.6 * Tuning.DEEPEST_BANK_CUT))


def trace_rivers(
    water: Water, domain: Domain, flow: Flow, in_lake: Mask, springs: tuple[complex, ...], land: Land
) -> RiverNetwork:
    """`in_lake` is a mask of the survey."""
    window, gradient = domain.window, land.relief * domain.window.cells
    least = max(
        Tuning.HEAD_AREA[0] * Tuning.HEAD_AREA[1] ** water.rivers,
        Tuning.FEWEST_CELLS * (2 - 1.5 * water.rivers) / window.cells**2,
    )
    area, is_spring = flow.counts * window.cells**-2, np.zeros(len(flow.cells), np.bool_)
    if springs:
        at = window.in_cells(np.array(springs))
        is_spring = np.isin(flow.cells, np.rint(at.imag) * window.columns + np.rint(at.real))
    # A lake has an outlet, however little flows into it.
    is_lake = np.append(gather(in_lake, flow.cells), False)
    is_fed = is_spring | (is_lake[:-1] & ~gather(is_lake, flow.receivers[:-1]) & (area < least) & (flow.counts > 4))
    if is_fed.any():
        area = area + flow.paths.accumulate(is_fed * np.float32(1.5 * least))
    chosen = indices_of(area > (least if water.rivers else math.inf))
    places, steps = flow.course(chosen)

    # Each river gets one more node, in the water that it ends in.
    ends, onward = indices_of(flow.ends[chosen]), np.searchsorted(chosen, gather(flow.receivers, chosen))
    onward[ends] = mouths = len(chosen) + np.arange(len(ends))
    period = complex(window.columns - 1, window.rows - 1) * (domain.edges is Edges.WRAPPED)
    area, places = np.append(area[chosen], area[chosen[ends]]), np.append(places, (places + steps)[ends])
    tree = _Tree(np.append(onward, mouths), area, period)
    brim = np.append(flow.levels[chosen], positive(flow.heights_below(chosen[ends])))
    is_still, is_spring = (np.append(each[chosen], np.zeros(len(ends), np.bool_)) for each in (is_lake, is_spring))

    # A stream shows from where it has left the steep slopes behind, and starts thin.
    slope = (
        (brim - gather(brim, tree.onward)) * gradient / (np.abs(tree.steps(places)).astype(np.float32) + tree.is_mouth)
    )
    is_gentle = (np.maximum(slope, tree.averaged(slope, 0.75)) < Tuning.HEAD_SLOPE) & ~tree.is_mouth
    shows = tree.paths.accumulate((is_gentle | is_spring | is_still).astype(np.float32)) > 0
    age = tree.paths.accumulate((shows + 2 * is_spring).astype(np.float32))
    width = np.sqrt(np.minimum(area, np.sqrt(area * Tuning.LARGEST_AREA)) - 0.5 * least)
    width *= (Tuning.WIDTH[0] + Tuning.WIDTH[1] * water.river_width) * ramp(0, 9, age)
    level = brim - np.minimum(freeboard(width, land.relief), 0.5 * brim) * ~is_still
    level = -tree.paths.lowest(-level, np.zeros_like(level))

    kept = indices_of(shows)
    coarse = _Tree(np.searchsorted(kept, tree.onward[kept]), area[kept], period)
    is_hidden = (is_still & (gather(is_still, tree.onward) | tree.is_mouth))[kept]
    return _refined(
        water, land, coarse, period, places[kept], is_hidden, *(each[kept] for each in (level, width, area, slope))
    )


def _refined(
    water: Water,
    land: Land,
    coarse: _Tree,
    period: complex,
    places: Points,
    is_hidden: Mask,
    level: Field,
    width: Field,
    area: Field,
    slope: Field,
) -> RiverNetwork:
    window, along = land.window, np.arange(NODES_PER_CELL, dtype=np.float32) / NODES_PER_CELL

    def between(values: Field, shares: Field = along) -> Field:
        return mix(values[:, None], gather(values, coarse.onward)[:, None], shares).ravel()

    own = np.arange(len(level) * NODES_PER_CELL).reshape(-1, NODES_PER_CELL)
    onward = own + 1
    onward[:, -1] = coarse.onward * NODES_PER_CELL
    onward[coarse.is_mouth] = own[coarse.is_mouth]
    area = area.repeat(NODES_PER_CELL)
    tree = _Tree(onward.ravel(), area, period)
    places = coarse.smoothed(places, 1)
    places = tree.smoothed((places[:, None] + coarse.steps(places)[:, None] * along).ravel(), 3)
    # A steep reach is a fall and then a pool, as mountain streams are.
    drop = level - gather(level, coarse.onward)
    pooling = smoothstep(0.15, 0.22, slope) * np.minimum(2 * Tuning.DEEPEST_BANK_CUT / (drop + 1e-9), 1)
    stepped = mix(along, np.where(along > 0, 0.7 + 0.3 * along, 0).astype(np.float32), pooling[:, None])
    lowest = gather(level, coarse.onward).repeat(NODES_PER_CELL)
    level, width = np.maximum(between(level, stepped), lowest), between(width)
    flatness = between(ramp(*Tuning.MEANDER_SLOPE, coarse.spread(slope)))
    places = _meandering(water.meanders * flatness, land, tree, places, level, width * window.cells)

    steps = tree.steps(places)
    fall = (
        (level - gather(level, tree.onward)) * (land.relief * window.cells) / (np.abs(steps).astype(np.float32) + 1e-3)
    )
    rough = np.maximum(tree.spread(fall), coarse.spread(slope).repeat(NODES_PER_CELL))
    rapids = 0.5 * (ramp(*Tuning.RAPIDS, rough) + ramp(*Tuning.FALLS, fall))
    points = window.in_sizes(places)
    steps = (window.in_sizes(places + steps) - points) * ~is_hidden.repeat(NODES_PER_CELL)
    return RiverNetwork(
        points,
        tree.onward,
        steps,
        level,
        width,
        np.minimum(width * (Tuning.DEPTH / land.relief), np.float32(Tuning.DEEPEST_BANK_CUT)),
        area,
        rapids,
        tree.paths.solve(np.abs(steps).astype(np.float32), np.ones_like(level)),
        tree.main_donor,
    )


def _meandering(amount: Field, land: Land, tree: _Tree, places: Points, level: Field, width: Field) -> Points:
    """Swings each river from side to side, as far as its valley's floor has room."""
    steps = tree.steps(places)
    lengths = np.abs(steps).astype(np.float32)
    wavelength = Tuning.SHORTEST_WAVE + Tuning.WAVELENGTH * 0.7 * width
    phase = tree.paths.solve(lengths * math.tau / wavelength, np.ones_like(lengths))
    phase += 1.3 * np.sin(0.31 * phase + 0.2 * places.real) + 0.8 * np.sin(0.53 * phase + 0.2 * places.imag)
    # The swing along the course rounds the bends into loops.
    swing = steps / (lengths + 1e-6) * (1j * np.sin(phase) - 0.22 * np.sin(2 * phase))
    swing *= wavelength * amount * (0.36 + 0.12 * np.sin(0.23 * phase))
    rise = land.window.at(land.ground, land.window.in_sizes(places + swing)) - level
    cramped = clamp(
        (np.abs(rise) - freeboard(width / land.window.cells, land.relief)) * (1 / Tuning.DEEPEST_BANK_CUT) - 0.3
    )
    return tree.smoothed(places + swing * (1 - tree.spread(cramped)), 2)


def in_metres(network: RiverNetwork, size: float, relief: float, datum: float = 0, centre: complex = 0) -> RiverNetwork:
    """`centre` is where its own origin then lies."""
    points, steps, height = network.points * size + centre, network.steps * size, size * relief
    return RiverNetwork(
        points,
        network.onward,
        steps,
        (network.level + datum) * height,
        network.width * size,
        network.depth * height,
        network.area * size**2,
        network.rapids,
        network.course * size,
        network.main_donor,
    )

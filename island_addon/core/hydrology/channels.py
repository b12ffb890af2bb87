"""Cuts the rivers' channels into a window, and fills them level from bank to bank."""

from typing import Any

import numpy as np

from ..raster.arithmetic import clamp, mix, positive, ramp, smoothstep
from ..raster.edges import Edges
from ..raster.grid import Field, Index, Points
from ..raster.indexing import gather, indices_of
from ..raster.strokes import patches, raise_cells
from ..raster.window import Window
from ..tuning import Rivers as Tuning
from .rivers import RiverNetwork, freeboard

THINNEST = 0.56  # cells of radius; a thinner river is drawn so, and fainter, and stays in one piece
BANK = 0.0022  # sizes
FILM = 1e-5  # the least depth of water


def cut_channels(
    rivers: RiverNetwork,
    deepest_cut: float,
    window: Window,
    edges: Edges,
    relief: float,
    ground: Field,
    water: Field,
    wetness: Field,
    rapids: Field,
) -> None:
    """Writes into the four fields."""
    bank = max(BANK * window.cells, 0.95)
    cells, nodes, along, distance = _nearest(rivers, window, edges, bank)
    onward = gather(rivers.onward, nodes)
    level, width, depth = (
        mix(gather(each, nodes), gather(each, onward), along) for each in (rivers.level, rivers.width, rivers.depth)
    )
    radius, before = width * (0.5 * window.cells), gather(ground, cells)
    drawn = np.maximum(radius, np.float32(THINNEST))
    beyond, inside = positive(distance - drawn), distance < drawn

    depth = np.minimum(depth * (1.1 - np.square(distance / drawn)) + 1e-5, 0.9 * level)
    rise = beyond * (Tuning.BANK / (relief * window.cells))
    # A bank that is too high is cut back, and one that is too low is built up as a levee.
    levee: Field = np.minimum(0.3 * rise, 0.5 * freeboard(width, relief))
    raised: Field = np.maximum(before, level + levee)
    banked: Field = np.minimum(raised, level + rise)
    change = (banked - before) * smoothstep(1, 0.5, beyond * (1 / bank)).clip(float(bank < 1))
    # A cell that is larger than the river stands mostly for its banks.
    deepest = deepest_cut * np.where(distance + THINNEST < radius, np.float32(1.8), np.float32(1.3))
    bed = np.maximum(np.minimum(level - depth - before, 0), -deepest)
    change = np.where(inside, bed, change.clip(-deepest_cut, deepest_cut))
    is_land = (before > 0) & (level > 0) & np.isnan(gather(water, cells))
    ground.ravel()[cells] = after = before + change * is_land

    cover = clamp(drawn - distance + 0.5) * clamp(1.25 * np.sqrt(radius / drawn)) * (before > 0)
    wetness.ravel()[cells] = np.maximum(gather(wetness, cells), cover)
    wet = indices_of(inside & is_land)
    water.ravel()[cells[wet]] = np.maximum(level[wet], after[wet] + FILM)
    rapids.ravel()[cells[wet]] = gather(rivers.rapids, nodes[wet])


def mark_steep_water(gradient: float, water: Field, rapids: Field) -> None:
    """Where waters meet, the surface may be steeper than either river. `gradient` turns steps into rise over run."""
    cells = indices_of(water == water)
    here, steps = gather(water, cells), []
    for stride in 1, water.shape[1]:
        before, after = (np.abs(water.take(cells + each, mode="clip") - here) for each in (-stride, stride))
        steps.append(np.fmax(np.fmax(before, after), np.float32(0)))
    rapids.ravel()[cells] = np.maximum(gather(rapids, cells), 0.5 * ramp(*Tuning.RAPIDS, np.hypot(*steps) * gradient))


def _nearest(rivers: RiverNetwork, window: Window, edges: Edges, bank: float) -> tuple[Index, Index, Field, Field]:
    """The cells of rivers and banks, each with its nearest segment, its place along that and its distance."""
    offsets = rivers.points - complex(window.west + window.width / 2, window.south + window.depth / 2)
    is_about = np.maximum(np.abs(offsets.real), np.abs(offsets.imag)) < max(window.width, window.depth) / 2 + 0.2
    nodes = indices_of(is_about & (rivers.steps != 0))
    starts, ends = (window.in_cells(each[nodes]) for each in (rivers.points, rivers.points + rivers.steps))
    if edges is Edges.WRAPPED:
        laps: Points = (
            np.arange(-1, 2) * (window.columns - 1) + 1j * np.arange(-1, 2)[:, None] * (window.rows - 1)
        ).reshape(-1, 1)
        nodes, starts, ends = np.tile(nodes, 9), (starts + laps).ravel(), (ends + laps).ravel()
    reach = np.maximum(gather(rivers.width, nodes) * (0.5 * window.cells), np.float32(THINNEST)) + bank
    slack, centre = reach + np.abs(ends - starts), complex(window.columns - 1, window.rows - 1) / 2
    is_near = (np.abs((starts - centre).real) < centre.real + slack) & (
        np.abs((starts - centre).imag) < centre.imag + slack
    )
    # Most rivers are thin, and need not pay for the widest.
    classes = (2 * np.log2(reach * (1 / (bank + THINNEST)))).astype(np.intp)
    found: list[tuple[Any, ...]] = [(np.empty(0, np.intp),) * 2 + (np.empty(0, np.float32),) * 3]
    for group in (indices_of(is_near & (classes == each)) for each in np.unique(classes[is_near])):
        for each in patches(window.shape, starts[group], ends[group], float(reach[group].max())):
            segments = group[each.batch]
            distance = np.sqrt(each.distance2)
            nearness = (reach[segments, None, None] - distance).ravel()
            # Ahead of a segment lies the next, so it needs only the wedge that a bend opens between them.
            near = indices_of((nearness > 0) & (each.beyond2 < 0.2 * each.distance2 + 0.3).ravel())
            cells, own = gather(each.cells(window.columns), near), gather(nodes[segments], near // distance[0].size)
            found.append((cells, own, *(gather(values, near) for values in (each.along, distance, nearness))))
    cells, nodes, along, distance, nearness = (np.concatenate(each) for each in zip(*found, strict=True))
    canvas = np.zeros(window.shape, np.float32)
    raise_cells(canvas, cells, nearness)
    best = indices_of(gather(canvas, cells) == nearness)
    return gather(cells, best), gather(nodes, best), gather(along, best), gather(distance, best)

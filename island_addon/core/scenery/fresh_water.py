"""The surface of a terrain's rivers and lakes: a ribbon along each river, and a level sheet over each lake."""

from typing import NamedTuple

import numpy as np

from ..hydrology.rivers import RiverNetwork
from ..meshing.topology import Numbers, half_lengths
from ..raster.arithmetic import clamp, positive
from ..raster.grid import Field, Index, Points
from ..raster.indexing import gather, indices_of
from ..terrain import Terrain
from ..world.chunks import Chunk

FILM = 0.012  # in cells: how far a river that is too thin to have a channel lies above the ground
SHALLOWEST = 1.2e-4  # in sizes: a river is shaded as at least so deep, or it could not be seen
SMOOTHING = 5  # passes over the headings, so that cross-sections do not cross on a tight bend
ACROSS = np.array([1, 0.35, -0.35, -1], np.float32)  # a ribbon's vertices from left to right, in half widths
IS_EDGE = np.abs(ACROSS) == 1


class WaterSurface(NamedTuple):
    """Each but `quads` has a value for each vertex, in metres."""

    positions: Field
    quads: Numbers
    depth: Field  # 0 or less where the water ends
    rapids: Field
    flow: Field  # the place along and across a river, and 1; or on a lake east, north and 0


def water_surface(terrain: Terrain, sea_level: float = 0) -> WaterSurface | None:
    """None if no fresh water lies above the sea."""
    pieces = [_ribbons(terrain, each, max(sea_level, 0)) for each in terrain.networks if each.steps.any()]
    if levels := [each for each in terrain.lake_levels if each > sea_level]:
        pieces.append(_lakes(terrain, np.array(levels, np.float32)))
    if not (pieces := [each for each in pieces if len(each.quads)]):
        return None
    starts = np.cumsum([0, *(len(each.positions) for each in pieces)]).tolist()
    pieces = [each._replace(quads=each.quads + start) for each, start in zip(pieces, starts, strict=False)]
    return WaterSurface(*(np.concatenate(each) for each in zip(*pieces, strict=True)))


def _cell(terrain: Terrain) -> float:
    return float(terrain.size / (max(terrain.heights.shape) - 1))


def _ribbons(terrain: Terrain, rivers: RiverNetwork, sea_level: float) -> WaterSurface:
    shown = indices_of((rivers.steps != 0) & (rivers.level > sea_level))
    onward, steps, section = rivers.onward[shown], rivers.steps[shown], np.full(len(rivers.onward), -1, np.int32)
    section[shown] = np.arange(len(shown))
    # A river runs on into the next cross-section. A tributary, or one that leaves a tile, ends in one of its own.
    ends = rivers.points[shown] + steps
    runs_on = (rivers.main_donor[onward] == shown) & (section[onward] >= 0)
    runs_on &= np.abs(ends - rivers.points[onward]) < _cell(terrain)
    last, following = indices_of(~runs_on), section[onward]
    following[last] = len(shown) + np.arange(len(last))
    own, at = np.append(shown, shown[last]), np.append(shown, onward[last])

    headings = np.append(steps, steps[last])
    for _ in range(SMOOTHING):
        pull = np.zeros_like(headings)
        pull[following] = headings[: len(shown)]
        pull[: len(shown)] += headings[following]
        headings = (headings + pull) / 3
    half = np.maximum(rivers.width[own] * 0.5, np.float32(1e-4 * terrain.size))
    # The edges reach under the banks, so that the ground draws the shore.
    offsets = ACROSS * (half + np.minimum(0.6 * half, np.float32(0.7 * _cell(terrain))))[:, None]
    left = 1j * headings / (np.abs(headings) + 1e-30)
    centres = np.append(rivers.points[shown], ends[last])
    offsets = _unfolded(offsets, centres, left, following)
    places = centres[:, None] + left[:, None] * offsets
    east, north, ground = _on_ground(terrain, places)

    lying = ground + FILM * _cell(terrain)
    # Where calm rivers meet, an edge lies on the other's water and not on its bed.
    afloat = np.fmax(lying, _water_near(terrain, east, north))
    lying = np.where(IS_EDGE & (rivers.rapids[own, None] < 0.25), afloat, lying)
    level = np.minimum(rivers.level[at], np.minimum(lying[:, 0], lying[:, 3]))
    level = np.maximum(level, np.maximum(lying[:, 1], lying[:, 2]))[:, None]
    heights = np.where(IS_EDGE, np.minimum(level, lying), level)
    heights += (own[:, None] % 7).astype(np.float32) * (1e-6 * terrain.size)  # Cycles draws coinciding faces black
    least = np.maximum(0.6 * rivers.depth[own, None], np.float32(SHALLOWEST * terrain.size))
    depth = np.where(IS_EDGE, -positive(ground - level), np.maximum(level - ground, least))
    depth[: len(shown)][rivers.main_donor[shown] == shown] *= 0.02  # it seeps out of the ground
    depth[len(shown) :] *= 0.02  # it fades into the water that it joins
    corners = 4 * np.stack([section[shown], section[shown], following, following], 1)[:, None]
    quads = corners + np.array([0, 1, 1, 0], np.int32) + np.arange(3, dtype=np.int32)[:, None]
    flow = np.stack(np.broadcast_arrays(-rivers.course[at, None], offsets, np.float32(1)), -1)
    positions = np.stack([east, north, np.maximum(heights, np.float32(sea_level - 1e-5 * terrain.size))], -1)
    return WaterSurface(
        positions.reshape(-1, 3), quads.reshape(-1, 4), depth.ravel(), rivers.rapids[own].repeat(4), flow.reshape(-1, 3)
    )


def _unfolded(offsets: Field, centres: Points, left: Points, following: Numbers) -> Field:
    """On the inside of a bend, each cross-section stops short of where it would meet its neighbour."""
    own = slice(len(following))
    for this, other in (own, following), (following, own):
        across = left[other].conjugate()
        gap, turn = (centres[other] - centres[this]) * across, left[this] * across
        nearness = (turn.imag / np.where(gap.imag == 0, np.inf, gap.imag))[:, None]
        offsets[this] /= np.maximum(1.1 * (offsets[this][:, ::3] * nearness).repeat(2, 1), 1)
    return offsets


def _water_near(terrain: Terrain, east: Field, north: Field) -> Field:
    (rows, columns), (width, depth) = terrain.heights.shape, half_lengths(terrain.heights.shape, terrain.size)
    column = ((east + width) / _cell(terrain) + 0.5).astype(np.intp).clip(0, columns - 1)
    row = ((north + depth) / _cell(terrain) + 0.5).astype(np.intp).clip(0, rows - 1)
    return gather(terrain.water, row * columns + column)


def _on_ground(terrain: Terrain, places: Points) -> tuple[Field, Field, Field]:
    """The places, kept on the grid, with the height of the mesh: each cell is two triangles, split north-east."""
    (rows, columns), (width, depth) = terrain.heights.shape, half_lengths(terrain.heights.shape, terrain.size)
    east, north = places.real.astype(np.float32), places.imag.astype(np.float32)
    if not isinstance(terrain, Chunk):  # whose rivers run on into its neighbours
        east, north = east.clip(-width, width), north.clip(-depth, depth)
    x = ((east + width) / _cell(terrain)).clip(0, columns - 1.001)
    y = ((north + depth) / _cell(terrain)).clip(0, rows - 1.001)
    cells = y.astype(np.intp) * columns + x.astype(np.intp)
    x, y = x - np.floor(x), y - np.floor(y)
    first, middle, last = (
        gather(terrain.heights, cells + each) for each in (0, np.where(x > y, 1, columns), columns + 1)
    )
    return east, north, first + (middle - first) * np.maximum(x, y) + (last - middle) * np.minimum(x, y)


def _lakes(terrain: Terrain, levels: Field) -> WaterSurface:
    (rows, columns), wet = terrain.heights.shape, indices_of(terrain.water == terrain.water)
    levels, surface = np.sort(levels), gather(terrain.water, wet)
    nearest = levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, surface)]
    is_still = np.abs(surface - nearest) < 1e-5 * nearest  # a chunk's levels were blended, and so rounded
    row, column = np.divmod(wet[is_still], columns)
    around: Index = (row - [[0], [0], [1], [1]]).clip(0, rows - 2) * columns
    around += (column - [[0], [1], [0], [1]]).clip(0, columns - 2)
    cells, first = np.unique(around, return_index=True)
    corners = cells[:, None] + [0, 1, columns + 1, columns]
    vertices, used_by, quads = np.unique(corners, return_index=True, return_inverse=True)
    level = np.tile(nearest[is_still], 4)[first[used_by // 4]]
    ground = gather(terrain.heights, vertices)
    # Beyond the outlet the ground is lower than the lake, which must not hang in the air there.
    spills = (ground < level) & ~np.isin(vertices, wet[is_still])
    heights, (width, depth) = np.where(spills, ground, level), half_lengths(terrain.heights.shape, terrain.size)
    north, east = (each.astype(np.float32) * _cell(terrain) for each in np.divmod(vertices, columns))
    positions = np.stack([east - width, north - depth, heights], 1)
    flow = positions * np.array([1, 1, 0], np.float32)
    return WaterSurface(positions, quads.reshape(-1, 4).astype(np.int32), heights - ground, 0 * ground, flow)


def surface_colors(color: tuple[float, float, float], rapids: Field) -> Field:
    """For viewers without the material: the palette's colour, whitened by rapids."""
    calm = np.array([*color, 1], np.float32)
    result: Field = calm + (np.array([0.7, 0.7, 0.7, 1], np.float32) - calm) * clamp(rapids**2)[:, None]
    return result

"""Puts a chunk together from the windows or the island under it."""

from dataclasses import dataclass
from functools import lru_cache
from numbers import Integral

import numpy as np

from ..engine.stages import Cache, slow_stage, stage
from ..engine.steps import Steps, finish
from ..fields.methods import power_of_two_cells
from ..finishing.shore import SEA_DEPTH
from ..graph import Graph
from ..params.settings import Settings
from ..pipeline import NO_INPUTS
from ..raster.filters import gradient, unit_normals
from ..raster.grid import Field
from ..terrain import Terrain
from . import continent, ocean
from .windows import Region, Windows

FARTHEST = 10**9
FINEST = 512
WINDOWS = {continent.FIRST_CELLS: Windows(64, 24, 12), 32: Windows(128, 12, 6), 64: Windows(128, 12, 6)}
FINE_WINDOWS = Windows(256, 16, 6)

results = Cache(most_bytes=0, most_entries=5000)
# Past this View Distance, not every stage of a view fits in the cache, which then keeps what neighbours share.
WHOLLY_CACHED = 3
SHARED = {continent.uplands, continent.refined, continent.painted, ocean.island_channels, ocean.open_sea}


@dataclass(frozen=True, eq=False)
class Chunk(Terrain):
    """Chunk (x, y) is centred on (x, y) times its size. Neighbours share a row or column exactly."""

    normals: Field  # [y, x, 3], worked out across the borders


def chunk_cells(settings: Settings) -> int:
    return min(power_of_two_cells(settings.resolution), FINEST)


def cache_bytes(settings: Settings) -> int:
    """Enough that in flight, land is still there when its chunk comes near and needs a finer mesh."""
    return max(200, 40 * settings.world.distance) << 20


def height_range(settings: Settings) -> tuple[float, float]:
    """Bounds for the whole world, in metres."""
    return -SEA_DEPTH * settings.size, settings.height * (
        ocean.CELL if settings.world.kind == "OCEAN" else continent.HIGHEST
    )


def generate_chunk(settings: Settings, x: int, y: int) -> Chunk:
    """One chunk of the endless world that the settings describe. Its side is a power of two, plus one."""
    return finish(chunk_steps(settings, x, y))


def chunk_steps(settings: Settings, x: int, y: int) -> Steps[Chunk]:
    for name, value in ("x", x), ("y", y):
        if not isinstance(value, Integral) or abs(value) > FARTHEST:
            raise ValueError(f"{name} must be a whole number from {-FARTHEST} to {FARTHEST}, not {value!r}")
    # A coarse chunk is every few samples of the same land.
    cells = max(chunk_cells(settings), 128)
    region, skip = Region(int(x) * cells, int(y) * cells, cells + 1).grown(1), cells // chunk_cells(settings)
    recipe = _ocean(settings, cells, region) if settings.world.kind == "OCEAN" else _continent(settings, cells, region)
    results.most_bytes = cache_bytes(settings)
    kept = SHARED if settings.world.distance > WHOLLY_CACHED else None
    (arrays,) = yield from results.run(stage(_unpacked)(settings.size, cells, skip, recipe), only_keep=kept)
    heights, colors, wetness, normals = arrays
    return Chunk(heights, colors, {"wetness": wetness}, settings.size, normals)


def _unpacked(size: float, cells: int, skip: int, channels: Field) -> tuple[Field, Field, Field, Field]:
    east, north = (each[1:-1:skip, 1:-1:skip] * cells for each in gradient(channels[0]))
    shares, red, green, blue, wetness = channels[:, 1:-1:skip, 1:-1:skip]
    return shares * size, np.stack([red, green, blue, np.ones_like(red)], -1), wetness.copy(), unit_normals(east, north)


def _ocean(settings: Settings, cells: int, region: Region) -> Field:
    sea = stage(ocean.open_sea)(settings.palette, Region(0, 0, region.side))
    cell = ((start + 1) // (ocean.CELL * cells) for start in (region.column, region.row))
    if not (placed := ocean.island_in(settings, cells, *cell)):
        return sea
    return stage(ocean.with_island)(sea, region, placed.region, _island(placed, cells))


@lru_cache(maxsize=128)
def _island(placed: ocean.Placed, cells: int) -> Field:
    graph = Graph(placed.settings, placed.region.side, NO_INPUTS)
    return stage(ocean.island_channels)(cells, graph.land.shares, graph.colors, graph.map("wetness"))


def _continent(settings: Settings, cells: int, region: Region) -> Field:
    windows = (
        _finished_window(settings, cells, FINE_WINDOWS.region(*place)) for place in FINE_WINDOWS.covering(region)
    )
    return stage(Windows.blend)(FINE_WINDOWS, region, *windows)


@lru_cache(maxsize=128)
def _finished_window(s: Settings, cells: int, region: Region) -> Field:
    plan = continent.Plan(s.seed, s.world.water, s.world.mountains, s.detail.amount, s.detail.hurst, s.erosion)
    heights = stage(continent.scaled)(s.relief, _window(plan, s.relief, cells, True, region))
    wetness = slow_stage(continent.rivers, 1)(s.seed, s.water, cells, heights) if s.erosion.enabled else None
    covered = slow_stage(continent.surface, 1)(s.seed, s.biomes, s.shading, s.relief, cells, region, heights, wetness)
    return slow_stage(continent.painted, 1)(s.palette, heights, covered)


@lru_cache(maxsize=1024)
def _window(plan: continent.Plan, relief: float, cells: int, last: bool, region: Region) -> Field:
    if cells == continent.FIRST_CELLS:
        return slow_stage(continent.uplands, 1)(plan, region)
    windows, under = (
        WINDOWS.get(cells // 2, FINE_WINDOWS),
        Region(region.column // 2, region.row // 2, region.side // 2 + 1),
    )
    coarser = (_window(plan, 0, cells // 2, False, windows.region(*place)) for place in windows.covering(under))
    return slow_stage(continent.refined, 1)(
        plan, relief, cells, last, region, stage(Windows.blend)(windows, under, *coarser)
    )

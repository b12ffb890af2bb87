"""Puts a chunk together from the windows or the island under it."""

from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Integral

import numpy as np

from ..engine.stages import Cache, stage
from ..engine.steps import Steps, finish
from ..erosion import gullies, valleys, wear
from ..fields.methods import power_of_two_cells
from ..finishing import shore
from ..hydrology import drainage, silt
from ..hydrology.rivers import RiverNetwork, in_metres
from ..outputs import Outputs
from ..params.outward import land_settings
from ..params.settings import Settings
from ..pipeline import NO_INPUTS
from ..raster.filters import gradient, unit_normals
from ..raster.grid import Field
from ..raster.window import Window
from ..sources.kinds import source_of
from ..surface import climate
from ..surface.shader_maps import BARE, COVERED, INK, LAVA
from ..terrain import Terrain
from ..tuning import Continent, Shore
from . import ocean
from .windows import Region, Windows

FARTHEST = 10**9
FINEST = 512
WINDOWS = Windows(256, 12, 5)

results = Cache(most_bytes=0, most_entries=5000)
# Past this View Distance, not every stage of a view fits in the cache, which then keeps what neighbours share.
WHOLLY_CACHED = 3


@dataclass(frozen=True, eq=False)
class Chunk(Terrain):
    """Chunk (x, y) is centred on (x, y) times its size. Neighbours share a row or column exactly."""

    normals: Field = field(kw_only=True)  # [y, x, 3], worked out across the borders


@dataclass(frozen=True)
class _Piece:
    """The land under a chunk, as deferred calls."""

    channels: Field
    drainages: tuple[drainage.Drainage, ...] = ()
    # Those that turn its rivers into chunks from the chunk's centre.
    size: float = 1
    relief: float = 1
    centre: complex = 0


def chunk_cells(settings: Settings) -> int:
    return min(power_of_two_cells(settings.resolution), FINEST)


def cache_bytes(settings: Settings) -> int:
    """Enough that in flight, land is still there when its chunk comes near and needs a finer mesh."""
    return max(200, 40 * settings.world.distance) << 20


def height_range(settings: Settings) -> tuple[float, float]:
    """Bounds for the whole world, in metres."""
    return -Shore.SEA_DEPTH * settings.size, settings.height * (
        ocean.CELL if settings.world.kind == "OCEAN" else Continent.HIGHEST
    )


def generate_chunk(settings: Settings, x: int, y: int) -> Chunk:
    """One chunk of the endless world that the settings describe. Its side is a power of two, plus one."""
    return finish(chunk_steps(settings, x, y))


def chunk_steps(settings: Settings, x: int, y: int, shaded: bool = False) -> Steps[Chunk]:
    """`shaded` asks for the shader's maps."""
    for name, value in ("x", x), ("y", y):
        if not isinstance(value, Integral) or abs(value) > FARTHEST:
            raise ValueError(f"{name} must be a whole number from {-FARTHEST} to {FARTHEST}, not {value!r}")
    # A coarse chunk is every few samples of the same land.
    cells = max(chunk_cells(settings), 128)
    region, skip = Region(int(x) * cells, int(y) * cells, cells + 1).grown(1), cells // chunk_cells(settings)
    under = (_ocean if settings.world.kind == "OCEAN" else _continent)(land_settings(settings), cells, region, shaded)
    results.most_bytes = cache_bytes(settings)
    kept = SHARED if settings.world.distance > WHOLLY_CACHED else None
    arrays, *found = yield from results.run(
        stage(_unpacked)(settings.size, cells, skip, under.channels), *under.drainages, only_keep=kept
    )
    heights, colors, wetness, water, rapids, normals, *maps = arrays
    size, centre = under.size * settings.size, (under.centre - complex(x, y)) * settings.size
    networks = tuple(
        _within(settings.size / 2, in_metres(each.rivers, size, under.relief, centre=centre)) for each in found
    )
    return Chunk(
        heights,
        colors,
        {"wetness": wetness},
        settings.size,
        water,
        rapids,
        networks,
        lake_levels=tuple(lake.level * under.relief * size for each in found for lake in each.lakes),
        shader_maps=dict(zip((BARE, COVERED, INK, LAVA), maps, strict=False)),
        normals=normals,
    )


def _within(half: float, network: RiverNetwork) -> RiverNetwork:
    """Each stretch of river belongs to the chunk that it starts in."""
    east, north = network.points.real, network.points.imag
    return network._replace(steps=network.steps * ((-half <= east) & (east < half) & (-half <= north) & (north < half)))


def _channels_of(scale: float, outputs: Outputs, shaded: bool) -> Field:
    return stage(_channels)(scale, outputs.wet, outputs.colors, *(outputs.shader_maps.values() if shaded else ()))


def _channels(scale: float, wet: drainage.Watered, colors: Field, *shader_maps: Field) -> Field:
    """What windows blend, as [channel, y, x], in chunks. Land grows with its scale, and the sea keeps its depth."""
    land, is_wet = wet.land, ~np.isnan(wet.land.water)
    ground = land.ground * np.where(land.ground > 0, np.float32(land.relief * scale), np.float32(land.relief))
    level = np.where(is_wet, land.water * (land.relief * scale), np.float32(0))
    extra = (channel for each in shader_maps for channel in np.moveaxis(np.atleast_3d(each), -1, 0))
    return np.stack([ground, *np.moveaxis(colors[..., :3], -1, 0), wet.wetness, is_wet, level, wet.rapids, *extra])


def _unpacked(size: float, cells: int, skip: int, channels: Field) -> tuple[Field, ...]:
    east, north = (each[1:-1:skip, 1:-1:skip] * cells for each in gradient(channels[0]))
    ground, red, green, blue, wetness, is_wet, level, rapids, *extra = channels[:, 1:-1:skip, 1:-1:skip]
    level = level / np.maximum(is_wet, np.float32(0.5))
    water = np.where((is_wet >= 0.5) & (level > ground), level * size, np.float32(np.nan))
    colors = np.stack([red, green, blue, np.ones_like(red)], -1)
    maps = (np.stack(extra[start : start + 3], -1) for start in range(0, len(extra), 3))
    return ground * size, colors, wetness.copy(), water, rapids.copy(), unit_normals(east, north), *maps


def _ocean(settings: Settings, cells: int, region: Region, shaded: bool) -> _Piece:
    level, has_lava = settings.sea.level / settings.size, settings.biomes.lava > 0
    sea = stage(ocean.open_sea)(settings.palette, level, shaded, has_lava, Region(0, 0, region.side))
    cell = ((start + 1) // (ocean.CELL * cells) for start in (region.column, region.row))
    if not (placed := ocean.island_in(settings, cells, *cell)):
        return _Piece(sea)
    island, (column, row, side) = _island(placed), placed.region
    size = (side - 1) / cells
    channels = stage(ocean.with_island)(sea, region, placed.region, _channels_of(size, island, shaded))
    centre = complex(column, row) / cells + (size - 1) / 2 * (1 + 1j)
    return _Piece(channels, island.recipe.drainages, size, placed.settings.relief, centre)


@lru_cache(maxsize=128)
def _island(placed: ocean.Placed) -> Outputs:
    return Outputs.of(placed.settings, placed.region.side, NO_INPUTS)


def _continent(settings: Settings, cells: int, region: Region, shaded: bool) -> _Piece:
    windows = [_window(settings, cells, WINDOWS.region(*place)) for place in WINDOWS.covering(region)]
    channels = stage(Windows.blend)(WINDOWS, region, *(_channels_of(1, each, shaded) for each in windows))
    drainages = dict.fromkeys(found for each in windows for found in each.recipe.drainages)
    return _Piece(channels, tuple(drainages), 1, settings.relief)


@lru_cache(maxsize=256)
def _window(settings: Settings, cells: int, region: Region) -> Outputs:
    return Outputs(source_of(settings, NO_INPUTS, endless=True), Window.on_lattice(cells, *region))


SHARED = {
    *(
        valleys.plan_valleys,
        gullies.prospect,
        wear.wear,
        shore.survey_coast,
        silt.survey_silt,
        drainage.survey_drainage,
    ),
    *(climate.moisture_pattern, _channels, ocean.open_sea),
}

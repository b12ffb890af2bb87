"""An endless continent. Ranges divide it into provinces, each of which drains by itself and is surveyed alone.

So a river may cross many chunks, and yet no chunk depends on more than a few provinces.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..engine.stages import stage
from ..fields.octaves import OctaveNoise
from ..params.settings import Detail, World
from ..params.traits import Has
from ..raster.arithmetic import positive, ramp
from ..raster.edges import Edges
from ..raster.filters import soften
from ..raster.grid import Field, Mask
from ..raster.resampling import whole
from ..raster.window import Window
from ..state import Domain, Land
from ..tuning import Continent as Tuning
from .source import Source

SURVEY_CELLS = 32  # to a chunk
DIVIDE_CELLS = 16  # the divides' bends are smooth at this density
MARGIN = 5  # cells that a coarser window has beyond a finer one
REACH = Tuning.PROVINCE / 2 + Tuning.PROVINCE_WANDER + 0.25  # from a province's centre


def _noise(seed: int, purpose: int, window: Window, **options: Any) -> Field:
    east, north = window.axes()
    return OctaveNoise(seed=seed * 64 + purpose, **options).on_grid(east + 0.5, north + 0.5, finest=0.3 * window.cells)


@lru_cache(maxsize=64)
def _bends(seed: int, window: Window) -> tuple[Field, ...]:
    noises = (_noise(seed, each, window, frequency=0.17, octaves=6, hurst=1.0) for each in (5, 6))
    return tuple(Tuning.PROVINCE_WANDER * np.tanh(0.65 * each) for each in noises)


def _bricks(seed: int, window: Window, east: int, north: int) -> tuple[Field, Field]:
    """Each sample's place in a wall of bent bricks, from the corner of one of them."""
    coarse = window.covering(DIVIDE_CELLS, 2)
    x, y = window.axes()
    across, up = (whole(window.view(each, coarse)) for each in _bends(seed, coarse))
    up = (up + (y[:, None] - north * Tuning.PROVINCE).astype(np.float32)) * (1 / Tuning.PROVINCE) + 0.5
    across = (across + (x - east * Tuning.PROVINCE).astype(np.float32)) * (1 / Tuning.PROVINCE) + 0.5
    return across - 0.5 * ((np.floor(up).astype(np.int32) + north % 2) & 1).astype(np.float32), up


def _nearest_brick(window: Window) -> tuple[int, int]:
    return round(window.west / Tuning.PROVINCE), round(window.south / Tuning.PROVINCE)


@dataclass(frozen=True)
class Province(Domain):
    seed: int
    east: int
    north: int

    @staticmethod
    def at(seed: int, east: int, north: int) -> "Province":
        x, y = (east + north % 2 / 2) * Tuning.PROVINCE, north * Tuning.PROVINCE
        column, row = (round((each - REACH + 0.5) * SURVEY_CELLS) for each in (x, y))
        window = Window.on_lattice(SURVEY_CELLS, column, row, round(2 * REACH * SURVEY_CELLS) + 1)
        return Province(window, Edges.OPEN, seed, east, north)

    def walls(self, shape: tuple[int, ...]) -> Mask:
        return _outside(self, shape)

    def weights(self, shape: tuple[int, ...]) -> Field:
        return _weights(self, shape)


@lru_cache(maxsize=64)
def _outside(province: Province, shape: tuple[int, ...]) -> Mask:
    window = province.window._replace(rows=shape[0], columns=shape[1])
    across, up = _bricks(province.seed, window, province.east, province.north)
    result: Mask = (np.floor(across) != 0) | (np.floor(up) != 0)
    return result


@lru_cache(maxsize=32)
def _weights(province: Province, shape: tuple[int, ...]) -> Field:
    return soften((~province.walls(shape)).astype(np.float32))


@lru_cache(maxsize=512)
def _provinces(seed: int, window: Window) -> tuple[Province, ...]:
    around, (east, north) = window.covering(DIVIDE_CELLS, 8), _nearest_brick(window)
    across, up = (np.floor(each[::2, ::2]).ravel().tolist() for each in _bricks(seed, around, east, north))
    return tuple(Province.at(seed, east + int(x), north + int(y)) for x, y in sorted(set(zip(across, up, strict=True))))


class Continent(Source):
    finest = SURVEY_CELLS

    @staticmethod
    def traits(settings: Any, guides: Collection[str]) -> Has:
        return Has.CHUNKS | Has.HEIGHT | Has.NOISE | Has.BUMPS | Has.SEA | Has.SHORE

    def ground(self, window: Window) -> Field:
        s = self.settings
        world = s.world.updated({"distance": World.distance})
        return stage(uplands, 60 * window.samples)(s.seed, world, s.detail, window)

    def domains(self, window: Window) -> tuple[Domain, ...]:
        return _provinces(self.settings.seed, window)

    def working(self, window: Window) -> Window:
        return window

    def coarser(self, window: Window) -> Window:
        return window.covering(round(window.cells) // 2, MARGIN)

    def closer_look(self, window: Window) -> None:
        return None

    def variation(self, name: str, window: Window) -> Field:
        return stage(_variation)(self.settings.seed, name, window)

    def with_summit(self, measured: Land, land: Land) -> Land:
        return stage(_capped)(land)


def uplands(seed: int, world: World, detail: Detail, window: Window) -> Field:
    """Lakes and seas below 0, and ranges that rise to about 1."""
    lie = _noise(seed, 0, window, frequency=0.6, octaves=4, hurst=0.55) + 1.7 - 2.4 * world.water
    # Far inland no hollow reaches down to the sea, so rivers there are long, and lakes lie at any height.
    inland = ramp(-0.1, 0.6, _noise(seed, 7, window, frequency=0.13, octaves=1)) * min(1, 2 - 2 * world.water)
    lie += positive(0.9 - lie) * 0.85 * inland
    crests = _noise(seed, 1, window, frequency=0.55, octaves=4, hurst=0.8)
    across, up = (np.abs(each - np.rint(each)) for each in _bricks(seed, window, *_nearest_brick(window)))
    divides = np.exp(np.minimum(across, up) * (-Tuning.PROVINCE / 0.45))
    off_crest: Field = np.abs(crests)
    ranges: Field = np.exp(-off_crest * (1.1 + 0.5 * off_crest))
    ranges = np.maximum(ranges, divides * 0.8)
    ranges = ranges * (2.4 * world.mountains) * (0.35 + 0.65 * ramp(0.2, 1.8, lie))
    ground = lie / (np.abs(lie) + 0.9) * (0.14 + 0.3 * divides + 1.55 * ranges * ramp(-0.2, 1.2, lie))
    bumps = _noise(seed, 8, window, frequency=3, octaves=6, hurst=detail.hurst + 0.15)
    ground += bumps * (0.06 + 0.25 * np.abs(ground)) * detail.amount
    squeezed = positive(ground) * (1.05 / Tuning.HIGHEST)
    result: Field = ground / np.sqrt(1 + squeezed * squeezed)
    return result


def _variation(seed: int, name: str, window: Window) -> Field:
    if name == "moisture":
        return 1.5 * _noise(seed, 2, window, frequency=0.3, octaves=5, hurst=0.55)
    return _noise(seed, 3, window, frequency=2, octaves=2)


def _capped(land: Land) -> Land:
    """So that all tiles can share one height range."""
    return land.with_ground(np.minimum(land.ground, np.float32(Tuning.HIGHEST)))

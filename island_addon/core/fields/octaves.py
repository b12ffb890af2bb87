"""Octave noise (fBm): gradient noise summed over rising frequencies. It can be evaluated anywhere."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..engine.seeds import lattice_hash, stream
from ..raster.grid import Field, Reals, bands
from ..raster.indexing import gather

STYLES = ("PLAIN", "RIDGED", "BILLOWED")
DEVIATION = 0.2157  # of gradient noise with unit gradients
FOLDED_MEAN, FOLDED_DEVIATION = 0.1763, 0.1243  # of its absolute value


Cells = NDArray[np.int64]
Corners = Callable[[Cells, Cells], list[NDArray[np.complex64]]]


@dataclass(frozen=True, kw_only=True)
class OctaveNoise:
    """Has a mean near 0 and a variance near 1. The gain from octave to octave is lacunarity^-hurst."""

    seed: int = 0
    hurst: float = 0.75
    octaves: int = 8
    lacunarity: float = 2
    frequency: float = 4  # lattice cells per unit, in the first octave
    style: str = "PLAIN"
    warp: float = 0  # typical displacement, in cells of the first octave
    tile: bool = False  # repeat every unit; frequencies are rounded to whole numbers

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise ValueError(f"style must be one of {', '.join(STYLES)}, not {self.style!r}")
        if not (1 <= self.octaves <= 24 and 1 < self.lacunarity <= 8 and self.frequency > 0):
            raise ValueError("octaves must be from 1 to 24, lacunarity over 1 and up to 8, and frequency over 0")

    def at(self, x: ArrayLike, y: ArrayLike, finest: float = math.inf) -> Field:
        """Values at any points. Octaves with a frequency above `finest` are left out."""
        east, north = np.broadcast_arrays(np.asarray(x, np.float64), np.asarray(y, np.float64))
        shape, east, north = east.shape, east.ravel(), north.ravel()
        if self.warp:
            first, second = (each.at(east, north) * (self.warp / self.frequency) for each in self._warps())
            east, north = east + first, north + second
        values = np.zeros(len(east), np.float32)
        for octave in self._octaves(finest) if len(east) else []:
            corners = octave.corners_for(east, north)
            for band in bands(len(east), 2):
                values[band] += self._styled(octave.at(east[band], north[band], corners)) * octave.weight
        return values.reshape(shape)

    def on_grid(self, x: ArrayLike, y: ArrayLike, finest: float = math.inf) -> Field:
        """The same values at [y, x] for two rising axes, many times faster unless warped."""
        east, north = np.asarray(x, np.float64), np.asarray(y, np.float64)
        if self.warp:
            first, second = (each.on_grid(east, north) * (self.warp / self.frequency) for each in self._warps())
            plain = OctaveNoise(**{**vars(self), "warp": 0})
            return plain.at(east + first, north[:, None] + second, finest)
        octaves = self._octaves(finest)
        lines, sources, weights = zip(*(octave.separated(east, north) for octave in octaves), strict=True)
        values = np.zeros((len(north), len(east)), np.float32)
        for band in bands(*values.shape):
            for octave, own_lines, own_sources, own_weights in zip(octaves, lines, sources, weights, strict=True):
                rows = own_lines.take(own_sources[:, band], 0)
                if self.style == "PLAIN":
                    values[band] += np.einsum("kr,krx->rx", own_weights[:, band] * (octave.weight / DEVIATION), rows)
                else:
                    values[band] += self._styled(np.einsum("kr,krx->rx", own_weights[:, band], rows)) * octave.weight
        return values

    def _styled(self, noise: Field) -> Field:
        if self.style == "PLAIN":
            return noise * (1 / DEVIATION)
        return (np.abs(noise) - FOLDED_MEAN) * ((1 if self.style == "BILLOWED" else -1) / FOLDED_DEVIATION)

    def _warps(self) -> list["OctaveNoise"]:
        seeds = stream(self.seed, "noise warp").integers(1 << 31, size=2).tolist()
        return [
            OctaveNoise(seed=seed, hurst=1.2, octaves=3, frequency=self.frequency, tile=self.tile) for seed in seeds
        ]

    def _octaves(self, finest: float) -> list["_Octave"]:
        return [each for number, each in enumerate(_octaves_of(self)) if each.frequency <= finest or not number]


@dataclass(frozen=True)
class _Octave:
    frequency: float
    weight: float
    offset: tuple[float, float]  # keeps the octaves' zeros from lining up
    key: int
    period: int

    def _lattice(self, positions: Reals, axis: int) -> tuple[Cells, Field, Field]:
        """Whole and fractional parts are split in double precision, so distance costs no accuracy."""
        scaled = positions * self.frequency + self.offset[axis]
        whole = np.floor(scaled)
        t = (scaled - whole).astype(np.float32)
        return whole.astype(np.int64), t, t * t * t * (t * (t * 6 - 15) + 10)

    def _gradients(self, columns: Any, rows: Any) -> NDArray[np.complex64]:
        return gather(_directions(), self._hashes(columns, rows))

    def _hashes(self, columns: Any, rows: Any) -> NDArray[np.uint32]:
        if self.period:
            columns, rows = columns % self.period, rows % self.period
        return lattice_hash(self.key, columns, rows) >> 24

    def corners_for(self, x: Reals, y: Reals) -> Corners:
        """A way to the gradients at the corners of cells. Where points are dense, each corner is hashed once."""
        columns, rows = (
            self._lattice(np.array([each.min(), each.max()]), axis)[0].tolist() for axis, each in enumerate((x, y))
        )
        width = columns[1] - columns[0] + 2
        if width * (rows[1] - rows[0] + 2) > 2 * len(x):
            return lambda column, row: [self._gradients(column + east, row + up) for up in (0, 1) for east in (0, 1)]
        table = self._gradients(np.arange(columns[0], columns[1] + 2), np.arange(rows[0], rows[1] + 2)[:, None]).ravel()

        def look_up(column: Cells, row: Cells) -> list[NDArray[np.complex64]]:
            places = (row - rows[0]) * width + (column - columns[0])
            return [gather(table[offset:], places) for offset in (0, 1, width, width + 1)]

        return look_up

    def at(self, x: Reals, y: Reals, corners: Corners) -> Field:
        (column, s, ease_x), (row, t, ease_y) = self._lattice(x, 0), self._lattice(y, 1)
        gradients, edges = corners(column, row), []
        for up, (left, right) in enumerate((gradients[:2], gradients[2:])):
            start, end = left.real * s + left.imag * (t - up), right.real * (s - 1) + right.imag * (t - up)
            edges.append(start + (end - start) * ease_x)
        noise: Field = edges[0] + (edges[1] - edges[0]) * ease_y
        return noise

    def separated(self, x: Reals, y: Reals) -> tuple[Field, Any, Field]:
        """Lattice rows interpolated along x, and the four of them that each row of the grid blends."""
        (column, s, ease_x), (row, t, ease_y) = self._lattice(x, 0), self._lattice(y, 1)
        # Only the lattice lines beside a sample are hashed, however fine the octave.
        columns, rows = _lines_beside(column), _lines_beside(row)
        left, below = np.searchsorted(columns, column), np.searchsorted(rows, row)
        lines = np.empty((2, len(rows), len(x)), np.float32)
        slopes, levels = ((1 - ease_x) * s, ease_x * (s - 1)), (1 - ease_x, ease_x)
        hashes = self._hashes(columns, rows[:, None])
        for band in bands(len(rows), len(x)):
            turns = hashes[band].astype(np.intp)
            for line, table, (near, far) in zip(
                lines, (_directions().real, _directions().imag), (slopes, levels), strict=True
            ):
                part = gather(table, turns)
                np.multiply(part.take(left, 1, mode="wrap"), near, out=line[band])
                line[band] += part.take(left + 1, 1, mode="wrap") * far
        sources = np.array([below, below + 1, below + len(rows), below + len(rows) + 1])
        return lines.reshape(-1, len(x)), sources, np.array([1 - ease_y, ease_y, (1 - ease_y) * t, ease_y * (t - 1)])


def _lines_beside(cells: Cells) -> Cells:
    low, high = int(cells.min()), int(cells.max())
    return np.arange(low, high + 2) if high - low < 2 * len(cells) else np.union1d(cells, cells + 1)


@cache
def _directions() -> NDArray[np.complex64]:
    return np.exp(1j * (np.arange(256) + 0.5) * (math.tau / 256)).astype(np.complex64)


@lru_cache(maxsize=32)
def _octaves_of(noise: OctaveNoise) -> list[_Octave]:
    frequencies = noise.frequency * noise.lacunarity ** np.arange(noise.octaves, dtype=float)
    if noise.tile:
        frequencies = np.maximum(np.rint(frequencies), 1)
    weights = (frequencies / frequencies[0]) ** -noise.hurst
    weights /= math.sqrt((weights**2).sum())
    draws = stream(noise.seed, "octaves").random((noise.octaves, 3)).tolist()
    return [
        _Octave(frequency, weight, (east, north), int(key * 2**32), int(frequency) * noise.tile)
        for frequency, weight, (east, north, key) in zip(frequencies.tolist(), weights.tolist(), draws, strict=True)
    ]

"""Works out what many cameras would see of a heightfield, from a fan of horizon profiles for each."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..raster.filters import dilate, gradient, unit_normals
from ..raster.grid import Field, Points, Reals
from ..raster.resampling import interpolate

RAYS, STEPS, PEAKS = 11, 44, 60
NEAR, FAR = 0.02, 0.09  # in widths: where the foreground ends, and where the background begins


@dataclass(frozen=True, eq=False)
class Scape:
    """Land to stand in, in real metres. A place is east + north * 1j, from the grid's centre."""

    heights: Field
    wetness: Field
    cell: float
    sea_level: float | None
    is_surrounded: bool  # whether the sea goes on beyond the grid
    toward_sun: Reals
    width: float  # of an island or a chunk

    def at(self, field: Field, places: Points) -> Field:
        rows, columns = self.heights.shape
        return interpolate(field, places.real / self.cell + (columns - 1) / 2, places.imag / self.cell + (rows - 1) / 2)

    def holds(self, places: Points, margin: float = 0) -> Field:
        north, east = ((side - 1) * self.cell / 2 - margin for side in self.heights.shape)
        inside = (np.abs(places.real) < east) & (np.abs(places.imag) < north)
        return np.asarray(inside, np.float32)

    def places(self, skip: int = 1) -> Points:
        north, east = ((np.arange(0, side, skip) - (side - 1) / 2) * self.cell for side in self.heights.shape)
        places = east + 1j * north[:, None]
        return np.asarray(places, np.complex64)

    def footing(self, places: Points) -> Field:
        """The highest that the mesh or the sea can be there, along whichever diagonal its cells are split."""
        corners = [self.at(self.heights, places + self.cell * 0.5 * each) for each in (1 + 1j, 1 - 1j, -1 - 1j, 1j - 1)]
        ground = self.at(self.heights, places) + np.abs(corners[0] - corners[1] + corners[2] - corners[3]) / 4
        result: Field = ground if self.sea_level is None else np.maximum(ground, np.float32(self.sea_level))
        return result

    @cached_property
    def peaks(self) -> tuple[Points, Field]:
        """The places and heights of the highest."""
        above = self.heights - self.heights.min()
        found = np.flatnonzero(above >= dilate(above, 1 + len(above) // 100))
        found = found[np.argsort(self.heights.ravel()[found])[-PEAKS:]]
        return self.places().ravel()[found], self.heights.ravel()[found]

    @cached_property
    def sunlight(self) -> Field:
        """0 in shadow and on slopes that face away, and 1 where it is as bright as on level ground."""
        skip = 1 + max(self.heights.shape) // 160
        places, ground = self.places(skip), np.ascontiguousarray(self.heights[::skip, ::skip])
        east, north, up = self.toward_sun.tolist()
        normals = unit_normals(*(each / (skip * self.cell) for each in gradient(ground)))
        light = (normals @ np.array([east, north, up], np.float32) / max(up, 0.15)).clip(0, 1)
        for distance in np.geomspace(0.01, 1, 14) * self.width:
            light *= self.at(self.heights, places + complex(east, north) * distance) < ground + up * distance
        result: Field = light.repeat(skip, 0).repeat(skip, 1)[: len(self.heights), : self.heights.shape[1]].copy()
        return result


class Frame(NamedTuple):
    """Tangents of the angles to a picture's side, bottom and top."""

    side: float
    bottom: float
    top: float


def _highest_peak(scape: Scape, places: Points, heights: Field, headings: Points, frame: Frame) -> Field:
    """How far up the picture it reaches. A spire can stand between two profiles."""
    peaks, summits = scape.peaks
    seen = (peaks - places[:, None]) * headings.conjugate()[:, None]
    is_shown = np.abs(seen.imag) < frame.side * seen.real
    rise = (summits - heights[:, None]) / np.maximum(seen.real, 1e-6)
    highest = np.where(is_shown, rise, np.float32(frame.bottom)).max(1)
    share = (highest - frame.bottom) / (frame.top - frame.bottom)
    return np.asarray(share, np.float32)


def contents(scape: Scape, places: Points, heights: Field, headings: Points, frame: Frame) -> dict[str, Field]:
    """Measures of each camera's picture. Most are shares of its area."""
    rays = headings[:, None] * (1 + 1j * np.linspace(-frame.side, frame.side, RAYS)).astype(np.complex64)
    depths = np.geomspace(min(3, 0.002 * scape.width), 1.3 * scape.width, STEPS, dtype=np.float32)
    spots = places[:, None, None] + rays[..., None] * depths
    ground, inside = scape.at(scape.heights, spots), scape.holds(spots)
    level = -1e9 if scape.sea_level is None else scape.sea_level
    is_land = (ground > level) * inside
    surface = np.where(is_land, ground, np.where(inside + scape.is_surrounded, np.float32(level), np.float32(-1e9)))
    # How far up the picture the land has reached, at each depth. What it gains there is what shows of that depth.
    reach = (((surface - heights[:, None, None]) / depths - frame.bottom) / (frame.top - frame.bottom)).clip(0, 1)
    reach = np.maximum.accumulate(reach, 2)
    area = np.diff(reach, axis=2, prepend=np.float32(0)) / RAYS
    land, skyline = area * is_land, reach[..., -1]
    by_depth, scale = land.sum(1), np.log(depths)
    total = by_depth.sum(1) + 1e-6
    usual = by_depth @ scale / total
    horizon = -frame.bottom / (frame.top - frame.bottom)
    return {
        "land": total,
        "near": by_depth[:, depths < NEAR * scape.width].sum(1),
        "far": by_depth[:, depths > FAR * scape.width].sum(1),
        "sea": (area - land).sum((1, 2)),
        "fresh": (land * scape.at(scape.wetness, spots) ** 4).sum((1, 2)),
        "void": (horizon - skyline).clip(0).mean(1) * (not scape.is_surrounded),  # beyond the edge of the land
        "top": np.maximum(skyline.max(1), _highest_peak(scape, places, heights, headings, frame)),
        "wall": reach[..., depths < NEAR * scape.width].max((1, 2)) - horizon,
        "skyline": skyline.std(1),
        "layers": np.sqrt((by_depth * (scale - usual[:, None]) ** 2).sum(1) / total),
        "lit": (land * scape.at(scape.sunlight, spots)).sum((1, 2)) / total,
    }

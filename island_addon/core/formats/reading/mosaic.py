"""Lays one file or several on one grid, south row first, and reads the part of it that is wanted."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...inputs import LARGEST_SIDE
from ...raster.arithmetic import mix
from ...raster.grid import Field, Reals
from .. import geokeys
from ..options import HeightmapImport
from ..place import Place, Projection, System
from .heights import Heights, read_heights
from .raster import Raster, Reader, Samples

LEAST_COVERED = 0.25  # share of the whole rectangle
ALIGNED = 0.02  # in cells


class Mosaic(NamedTuple):
    heights: Heights
    place: Place | None
    share: float  # of the longer side, after cropping


def read_mosaic(rasters: Sequence[Raster], options: HeightmapImport, is_exported: bool) -> Mosaic:
    rasters = _across_the_date_line([_upright(each) for each in rasters])
    place, shape = (rasters[0].place, rasters[0].shape) if len(rasters) == 1 else _common_grid(rasters)
    rows, columns = _window(rasters, shape, options)
    share = max((each[-1] - each[0]) for each in (rows, columns)) / (max(shape) - 1)
    if len(rasters) == 1 or not place:
        heights = read_heights(rasters[0], _slice(rows), _slice(columns), options, is_exported)
        return Mosaic(heights, place and place.window(rows, columns), share)
    values, place = np.full((len(rows), len(columns)), np.nan, np.float32), place.window(rows, columns)
    for raster in rasters:
        _lay(values, place, raster, options)
    return Mosaic(Heights(values, True), place, share)


def _slice(indices: range) -> slice:
    return slice(indices[0], indices[-1] + 1, indices.step)


def _upright(raster: Raster) -> Raster:
    """With its first sample in the south-west."""
    flips = not raster.south_first, raster.east_first
    if place := raster.place:
        east_first = place.across.real < 0
        flips = ((place.across.conjugate() * place.down).imag < 0) != east_first, east_first
        place = place.window(
            *(range(side)[:: -1 if flip else 1] for side, flip in zip(raster.shape, flips, strict=True))
        )
        if abs(angle := math.degrees(cmath.phase(place.across))) > 0.01:
            raster.assumed.append(f"its rows as east, which they miss by {angle:.3g}°")

    def turned(read: Reader) -> Reader:
        def read_turned(*window: slice) -> Samples:
            own = (
                range(side)[::-1][each][::-1] if flip else range(side)[each]
                for side, each, flip in zip(raster.shape, window, flips, strict=True)
            )
            return np.flip(read(*map(_slice, own)), tuple(np.flatnonzero(flips).tolist()))

        return read_turned

    return replace(raster, place=place, read=turned(raster.read), valid=turned(raster.valid) if raster.valid else None)


def _window(rasters: Sequence[Raster], shape: tuple[int, int], options: HeightmapImport) -> tuple[range, range]:
    name = rasters[0].name if len(rasters) == 1 else f"The mosaic of {len(rasters)} files"
    crops = (options.crop_south, options.crop_north), (options.crop_west, options.crop_east)
    rows, columns = (
        range(round(before * (side - 1)), round((1 - after) * (side - 1)) + 1, options.reduce)
        for side, (before, after) in zip(shape, crops, strict=True)
    )
    sides = f"2 to {LARGEST_SIDE} samples a side, not {len(columns)} × {len(rows)}"
    if min(len(rows), len(columns)) < 2:
        raise ValueError(f"{name} must have {sides}{', after Crop and Reduce' * (min(shape) > 1)}")
    if max(len(rows), len(columns)) > LARGEST_SIDE:
        needed = math.ceil(max(each.stop - each.start for each in (rows, columns)) / LARGEST_SIDE)
        raise ValueError(f"{name} must have {sides}. Set Reduce to {needed}, or crop it")
    return rows, columns


def _common_grid(rasters: Sequence[Raster]) -> tuple[Place, tuple[int, int]]:
    """As fine as the finest file, and as large as all of them."""
    places = []
    for raster in rasters:
        if not raster.place or raster.place.across.imag or raster.place.down.real:
            raise ValueError(f"{raster.name} is not georeferenced with north up, so it cannot be joined to other files")
        places.append(raster.place)
        if not _agree(raster.place.system, places[0].system):
            raise ValueError(f"{raster.name} and {rasters[0].name} have different coordinate systems. Reproject one")
    cell = complex(min(each.across.real for each in places), min(each.down.imag for each in places))
    corners = np.array([[each.origin, _last(each, raster.shape)] for each, raster in zip(places, rasters, strict=True)])
    origin = complex(corners.real.min(), corners.imag.min())
    shape = round(np.ptp(corners.imag) / cell.imag) + 1, round(np.ptp(corners.real) / cell.real) + 1
    spans = corners[:, 1] - corners[:, 0] + cell
    if (spans.real * spans.imag).sum() < LEAST_COVERED * shape[0] * shape[1] * cell.real * cell.imag:
        raise ValueError("The files are not neighbours: they cover too little of the rectangle around them")
    return Place(origin, cell.real, 1j * cell.imag, places[0].system), shape


def _agree(first: System, second: System) -> bool:
    """As far as both say. The same system may be stated by its code in one file, and in words in another."""
    if (
        len(
            {
                (each.projection, round(each.unit, 9), each.projection is Projection.TRUE or each.parallel)
                for each in (first, second)
            }
        )
        > 1
    ):
        return False
    named = {geokeys.PROJECTED} if first.projection is not Projection.DEGREES else {geokeys.GEOGRAPHIC}
    if all(each.keys.get(geokeys.MODEL) == geokeys.USER_DEFINED for each in (first, second)):
        named.add(geokeys.PROJECTED_CITATION)
    terms = named | set(range(geokeys.TRANSFORMATION, geokeys.VERTICAL)) - {geokeys.LINEAR_UNIT}
    return all(first.keys[key] == second.keys[key] for key in terms & first.keys.keys() & second.keys.keys())


def _across_the_date_line(rasters: list[Raster]) -> list[Raster]:
    """Longitudes are counted on from the first file's, past 180° if that is nearer."""
    if not (first := rasters[0].place) or first.system.projection is not Projection.DEGREES:
        return rasters

    def near(place: Place) -> Place:
        turn = 360 / place.system.unit
        return replace(place, origin=place.origin - turn * round((place.origin - first.origin).real / turn))

    return [replace(each, place=each.place and near(each.place)) for each in rasters]


def _last(place: Place, shape: tuple[int, int]) -> complex:
    return place.origin + (shape[1] - 1) * place.across + (shape[0] - 1) * place.down


def _lay(values: Field, grid: Place, raster: Raster, options: HeightmapImport) -> None:
    """Fills the cells that the raster covers, and that have no height yet."""
    assert raster.place
    start, place = raster.place.origin - grid.origin, raster.place
    axes = (start.imag, place.down.imag, grid.down.imag), (start.real, place.across.real, grid.across.real)
    cells, windows, places = [], [], []
    for (offset, own_step, step), side, count in zip(axes, raster.shape, values.shape, strict=True):
        at = (np.arange(count) * step - offset) / own_step  # in the raster's own samples
        if not len(inside := np.flatnonzero((at > -0.5 - ALIGNED) & (at < side - 0.5 + ALIGNED))):
            return
        at = at[inside]
        if np.abs(at - np.rint(at)).max() < ALIGNED:
            at = np.rint(at)
        stride = max(round(step / own_step), 1) if (at == np.rint(at)).all() else 1
        first, last = max(math.floor(at[0]), 0), min(math.ceil(at[-1]), side - 1)
        cells.append(slice(inside[0], inside[-1] + 1))
        windows.append(slice(first, last + 1, stride))
        places.append((at - first) / stride)
    heights, into = read_heights(raster, windows[0], windows[1], options, False).values, values[tuple(cells)]
    np.copyto(into, _rows_at(_rows_at(heights, places[0]).T, places[1]).T, where=np.isnan(into))


def _rows_at(field: Field, at: Reals) -> Field:
    """Linear between rows, and for half a cell beyond them. Whole places spread no NaN."""
    if len(field) < 2 or (at == np.rint(at)).all():
        return field if len(at) == len(field) else field[np.clip(np.rint(at), 0, len(field) - 1).astype(np.intp)]
    before = np.clip(at, 0, len(field) - 2).astype(np.intp)
    return mix(field[before], field[before + 1], (at - before).astype(np.float32)[:, None])

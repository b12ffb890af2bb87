"""What biomes respond to on each land cell: the lie of the land, and what erosion and water left there."""

from typing import NamedTuple

import numpy as np

from ..erosion.wear import Wear
from ..fields.patterns import pattern
from ..finishing.shore import Coastal
from ..hydrology.drainage import Watered
from ..raster.arithmetic import clamp
from ..raster.edges import Edges
from ..raster.filters import gradient, softened
from ..raster.grid import COARSE, REFERENCE, Field, Index
from ..raster.indexing import gather, indices_of
from ..raster.resampling import resample, resampled, sample
from ..raster.window import Window
from ..state import Land
from ..tuning import Biomes as Tuning


class Form(NamedTuple):
    window: Window
    cells: Index  # flat indices of the land, to which the rest belong
    height: Field
    east: Field  # rise over run
    north: Field
    hollow: Field  # about 1 in a gully and -1 on a crest
    valley: Field  # the same for whole valleys


class Soil(NamedTuple):
    """For the cells of a `Form`."""

    grain: Field  # fine noise
    sandiness: Field
    wetness: Field
    riverside: Field
    scree: Field
    alluvium: Field  # 1 on a valley's floor
    hardness: Field


def _taken(field: Field, cells: Index) -> Field:
    if not field.strides[0]:  # uniform
        return np.broadcast_to(field[0, 0], cells.shape)
    return field.ravel() if len(cells) == field.size else gather(field, cells)


def _thinned(window: Window, cells: float) -> tuple[int, int]:
    rows, columns = (max(2, round((side - 1) * min(1, cells / window.cells)) + 1) for side in window.shape)
    return rows, columns


def land_form(edges: Edges, land: Land) -> Form:
    """Over a lake, it is that of the surface."""
    window, cells = land.window, indices_of(land.ground > 0)
    surface = np.fmax(land.ground, land.water)
    height = _taken(surface, cells)
    east, north = (_taken(each, cells) * (window.cells * land.relief) for each in gradient(surface))
    hollow = (_taken(softened(edges, surface), cells) - height) * (window.cells * 1.9)
    broad = softened(edges, resample(surface, _thinned(window, COARSE), cubic=False))
    valley = (sample(resampled(broad, window.shape, cubic=False), cells) - height) * 75
    return Form(window, cells, height, east, north, hollow / (0.6 + np.abs(hollow)), valley / (0.6 + np.abs(valley)))


def soil_of(seed: int, edges: Edges, form: Form, wet: Watered, coastal: Coastal, worn: Wear | None) -> Soil:
    window, cells = form.window, form.cells
    near = resample(np.ascontiguousarray(wet.wetness), _thinned(window, 2 * REFERENCE), cubic=False)
    passes = 2 if window.cells <= REFERENCE else 6
    near = softened(edges, near, passes) * 4
    return Soil(
        grain=_taken(pattern(seed, "grain", window, edges, Tuning.GRAIN), cells),
        sandiness=sample(window.view(coastal.sandiness, coastal.window, cubic=False), cells),
        wetness=_taken(wet.wetness, cells),
        riverside=sample(resampled(clamp(near), window.shape, cubic=False), cells),
        scree=np.zeros_like(form.height)
        if worn is None
        else sample(window.view(worn.scree * 1500, worn.window, cubic=False), cells),
        alluvium=clamp(_taken(wet.land.sediment, cells) * 250),
        hardness=_taken(wet.land.hardness, cells),
    )

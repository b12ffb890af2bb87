"""What biomes respond to on each land cell: the lie of the land, and what erosion left."""

from typing import NamedTuple

import numpy as np

from ..raster.arithmetic import clamp
from ..raster.edges import Edges
from ..raster.filters import gradient, soften
from ..raster.grid import COARSE, REFERENCE, Field, Index
from ..raster.indexing import indices_of
from ..raster.resampling import resample, sample


class Form(NamedTuple):
    """The lie of the land, for land cells only."""

    cells: Index
    height: Field
    east: Field  # rise over run
    north: Field
    hollow: Field  # about 1 in a gully and -1 on a crest
    valley: Field  # the same for whole valleys


class Traces(NamedTuple):
    """What erosion left for plants to respond to, for land cells only."""

    wetness: Field
    riverside: Field
    scree: Field


def land_form(relief: float, edges: Edges, heights: Field, across: int = 0) -> Form:
    """`across` is the number of samples to one size, if that is not the whole grid."""
    resolution, across = len(heights), across or len(heights)
    cells = indices_of(heights > 0)
    height = heights.ravel()[cells]
    east, north = (each.ravel()[cells] * (across - 1) for each in gradient(heights))
    hollow = (edges.cropped(soften(edges.padded(heights, 1)), 1).ravel()[cells] - height) * (across * 1.6 / relief)
    broad = edges.cropped(
        soften(edges.padded(resample(heights, min(resolution, COARSE * resolution // across), cubic=False), 1)), 1
    )
    valley = (sample(broad, resolution, cells) - height) * (45 / relief)
    return Form(cells, height, east, north, hollow / (0.6 + np.abs(hollow)), valley / (0.6 + np.abs(valley)))


def erosion_traces(form: Form, edges: Edges, wetness: Field, scree: Field, eroded_peak: Field) -> Traces:
    resolution = len(wetness)
    near = soften(resample(wetness, min(resolution, 2 * REFERENCE), cubic=False), 2 if resolution <= REFERENCE else 6)
    riverside = clamp(sample(edges.joined(near), resolution, form.cells) * 4)
    scree = sample(scree, resolution, form.cells) * (1500 / max(float(eroded_peak.max()), 1e-6))
    return Traces(wetness.ravel()[form.cells], riverside, scree)

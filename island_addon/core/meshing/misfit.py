"""Scans the rows of all triangles at once: for the sample that each misses most, or to fill them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..raster.grid import BAND_CELLS, Field, Index, bands
from ..raster.indexing import gather

SLACK = 1e-6  # of a cell, so that rounding loses no sample on an edge


class _Rows(NamedTuple):
    """Runs of samples, with the triangle's own height along each."""

    first_rows: Index  # of each triangle
    owners: Index
    firsts: Index
    strides: Index
    counts: Index
    levels: Field
    slopes: Field


def worst_samples(heights: Field, corners: Index, strides: Index) -> tuple[Field, Index]:
    """The error and its flat index, for triangles given as flat indices [corner, triangle]. Each must have an area.

    With a stride over 1, rows and columns are skipped, so the error may be too low.
    """
    keys = np.zeros(len(strides), np.int64)
    for batch in bands(len(strides), 8):
        _scan(heights.ravel(), _rows(heights, corners[:, batch], strides[batch]), keys[batch])
    samples = keys & 0xFFFFFFFF
    return (keys >> 32).astype(np.int32).view(np.float32) * (samples != corners).all(0), samples


def _rows(heights: Field, corners: Index, strides: Index) -> _Rows:
    width = heights.shape[1]
    low, high = corners.min(0), corners.max(0)
    cells = np.array([low, corners.sum(0) - low - high, high])
    y = cells // width
    places = np.array([cells - y * width, y, heights.ravel()[cells]], np.float64)
    (run, full_run), (rise, full_rise), (climb, full_climb) = places[:, 1:] - places[:, :1]
    lean, steepness = full_run / full_rise, full_climb / full_rise  # of the long side
    bulge = run - lean * rise  # how far east of it the middle corner lies
    eastward = (climb - steepness * rise) / bulge
    northward = steepness - lean * eastward

    # A row that holds only a corner is left out, if the middle corner's row is sure to be read.
    skipped = (rise > 0) & (strides == 1)
    row_counts = ((full_rise - (rise < full_rise)) / strides).astype(np.intp) + 1 - skipped
    owners, first_rows = np.arange(len(low)).repeat(row_counts), row_counts.cumsum() - row_counts
    stride = gather(strides, owners)
    up = ((np.arange(len(owners)) - gather(first_rows - skipped, owners)) * stride).astype(np.float64)
    side, beyond = gather(lean, owners) * up, up - gather(rise, owners)
    narrowing = np.maximum(
        beyond * gather(1 / np.maximum(full_rise - rise, 1), owners), beyond * gather(-1 / np.maximum(rise, 1), owners)
    )
    other_side = side + gather(bulge, owners) * (1 - narrowing)
    west = np.ceil(np.minimum(side, other_side) - SLACK)
    counts = ((np.maximum(side, other_side) + SLACK - west) / stride + 1).astype(np.intp)
    slopes = gather(eastward, owners)
    levels = gather(places[2, 0], owners) + gather(northward, owners) * up + slopes * west
    firsts = gather(low, owners) + (up * width + west).astype(np.intp)
    return _Rows(
        first_rows, owners, firsts, stride, counts, levels.astype(np.float32), (slopes * stride).astype(np.float32)
    )


def _scan(heights: Field, rows: _Rows, keys: Index) -> None:
    """Positive floats order as their bits do, so each key is a miss with the sample's index below it."""
    ends, skipping = rows.counts.cumsum(), rows.strides.max() > 1
    starts = ends - rows.counts
    limits = starts.searchsorted([*range(0, ends[-1], BAND_CELLS), ends[-1]]).tolist()
    for first, last in pairwise(dict.fromkeys(limits)):
        row = np.arange(first, last).repeat(rows.counts[first:last])
        along = np.arange(starts[first], ends[last - 1]) - gather(starts, row)
        samples = gather(rows.firsts, row)
        samples += along * gather(rows.strides, row) if skipping else along
        misses = along.astype(np.float32)
        misses *= gather(rows.slopes, row)
        misses += gather(rows.levels, row)
        misses -= gather(heights, samples)
        samples |= np.left_shift(np.abs(misses, out=misses).view(np.int32), 32, dtype=np.int64)
        owners = slice(rows.owners[row[0]], rows.owners[row[-1]] + 1)
        breaks = np.maximum(starts[rows.first_rows[owners]] - starts[first], 0)
        worst = np.maximum.reduceat(samples, breaks)
        np.maximum(keys[owners], worst, out=keys[owners])


def interpolate(fields: Field, corners: Index) -> None:
    """Fills each triangle of each field, in place, from the values at its corners."""
    for batch in bands(corners.shape[1], 64):
        own = corners[:, batch]
        known = fields.reshape(len(fields), -1)[:, own]
        scans = [_rows(field, own, np.ones(own.shape[1], np.intp)) for field in fields]
        counts = scans[0].counts
        along = np.arange(counts.sum()) - (counts.cumsum() - counts).repeat(counts)
        samples, steps = scans[0].firsts.repeat(counts) + along, along.astype(np.float32)
        for field, rows, at_corners in zip(fields, scans, known, strict=True):
            field.ravel()[samples] = rows.levels.repeat(counts) + rows.slopes.repeat(counts) * steps
            field.ravel()[own] = at_corners  # unrounded, for the triangles to come

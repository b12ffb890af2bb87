"""Draws line segments into a grid, for ridges and rivers. Points are complex: x + iy."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .arithmetic import clamp
from .grid import Field, Index, bands
from .indexing import gather, indices_of

Points = NDArray[np.complex128]
Profile = Callable[[slice, Field, Field], Field]


def draw(canvas: Field, starts: Points, ends: Points, reach: float, profile: Profile) -> None:
    """Raise the canvas to profile(segments, along, distance²) within reach of each segment.

    `along` runs from 0 to 1 on the segment. Both arrays are [segment, y, x].
    """
    resolution = len(canvas)
    spacing = 2 / (resolution - 1)
    steps = ends - starts
    steps[np.abs(steps) < 1e-6] = 1e-6  # a mere point has no direction to measure distances by
    spans = steps.view(np.float64).reshape(-1, 2)
    origins = np.stack([starts.real, starts.imag], 1)
    window = min(resolution, int((np.abs(spans).max(initial=0) + 2 * reach) / spacing) + 2)
    corners = ((origins + np.minimum(spans, 0) - reach + 1) / spacing + 1).astype(np.intp)
    corners = np.minimum(np.maximum(corners, 0), resolution - window)
    offsets = ((corners * spacing - 1 - origins)[..., None] + np.arange(window) * spacing).astype(np.float32)
    lengths = (np.abs(steps) + 1e-9).astype(np.float32)[:, None, None]
    directions = spans.astype(np.float32)[..., None] / lengths
    for batch in bands(len(starts), window * window):
        x, y = offsets[batch, 0], offsets[batch, 1]
        cos, sin = directions[batch, 0], directions[batch, 1]
        forward = ((x * cos)[:, None] + (y * sin)[..., None]) / lengths[batch]
        aside = (x * sin)[:, None] - (y * cos)[..., None]
        along = clamp(forward.copy())
        beyond = (forward - along) * lengths[batch]
        patches = profile(batch, along, aside * aside + beyond * beyond)
        _raise(canvas, corners[batch], patches)


def _raise(canvas: Field, corners: Index, patches: Field) -> None:
    """Before numpy 1.25, np.maximum.at is only fit for few cells, so large patches go by slices."""
    window = patches.shape[1]
    if window > 12:
        for patch, (column, row) in zip(patches, corners.tolist(), strict=True):
            target = canvas[row : row + window, column : column + window]
            np.maximum(target, patch, out=target)
        return
    within = np.arange(window) + np.arange(window)[:, None] * len(canvas)
    cells = ((corners[:, 0] + corners[:, 1] * len(canvas))[:, None] + within.ravel()).ravel()
    higher = indices_of(patches.ravel() > gather(canvas, cells))
    np.maximum.at(canvas.ravel(), gather(cells, higher), gather(patches, higher))

"""Stock noise that costs nothing to draw: all seeds share a tile of it, and each starts at another place."""

import zlib
from functools import cache

import numpy as np

from ..engine.seeds import stream
from ..raster.edges import Edges
from ..raster.grid import Field
from ..raster.window import Window
from .spectral import spectral_tile

PERIOD = 512  # cells


@cache
def _tile(beta: float, longest: float, shortest: float) -> Field:
    """Two periods along each axis, so that any one of them is a slice."""
    tile = spectral_tile(PERIOD, beta, stream(0, "pattern"), PERIOD / longest, PERIOD / shortest)[:-1, :-1]
    return np.tile(tile * (1 / float(tile.std(dtype=np.float64))), (2, 2))


def pattern(seed: int, purpose: str, window: Window, edges: Edges, spectrum: tuple[float, float, float]) -> Field:
    """Of deviation 1, and fixed to the ground. `spectrum` is beta, and the longest and shortest wave in cells."""
    key = zlib.crc32(f"{purpose} {seed}".encode())
    row, column = ((each + (key >> shift)) % PERIOD for each, shift in zip(window.origin, (0, 16), strict=True))
    fade = min(int(spectrum[1]), min(window.shape) // 2) if edges is Edges.WRAPPED else 0
    rows, columns = window.rows + fade, window.columns + fade
    field = _tile(*spectrum)[row:, column:][: min(rows, PERIOD), : min(columns, PERIOD)]
    field = (
        np.pad(field, [(0, rows - len(field)), (0, columns - field.shape[1])], "wrap")
        if max(rows, columns) > PERIOD
        else field.copy()
    )
    if fade:  # what lies beyond each far edge fades into the near one
        for view, side in zip((field, field.T), window.shape, strict=True):
            view[:fade] += (view[side - 1 : -1] - view[:fade]) * np.linspace(1, 0, fade, dtype=np.float32)[:, None]
        return edges.joined(field[: window.rows, : window.columns])
    return field

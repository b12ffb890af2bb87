"""Imported heights."""

import math
from collections.abc import Collection
from functools import cached_property
from typing import Any

from ..engine.stages import stage
from ..finishing.shore import Coastal
from ..inputs import Data
from ..params.traits import Has
from ..raster.grid import Field, banded
from ..raster.resampling import resampled
from ..raster.window import Window
from ..state import Land
from .source import Source

FOOTING = 0.6  # room under its lowest point, against its own relief


class Heightmap(Source):
    finest = math.inf
    is_given = True

    @staticmethod
    def traits(settings: Any, guides: Collection[str]) -> Has:
        span = settings.heightmap
        return (
            Has.MESH
            | Has.IMPORT
            | Has.HORIZON
            | (Has.SEA if min(span.low, span.high) < span.sea_level else Has.NOTHING)
        )

    @property
    def _data(self) -> Data:
        if self.inputs.heightmap is None:
            raise ValueError("mode HEIGHTMAP needs a heightmap: import one, or choose another mode")
        return self.inputs.heightmap

    @cached_property
    def _levels(self) -> tuple[float, float]:
        """Its 0 above the sea, and one height, in metres. Land far above the sea is eroded by its own relief."""
        span = self.settings.heightmap
        low, high = sorted(span.low + (span.high - span.low) * each - span.sea_level for each in self._data.extremes)
        least = max(1e-3 * abs(span.high - span.low), 1e-6 * self.settings.size)
        zero = max(low - FOOTING * max(high - low, least), 0)
        return zero, max(high - zero, least)

    @property
    def relief(self) -> float:
        return self._levels[1] / self.settings.size

    @property
    def datum(self) -> float:
        return self._levels[0] / self._levels[1]

    def window(self, resolution: int) -> Window:
        rows, columns = self._data.values.shape
        return Window.centred(resolution, self.settings.heightmap.aspect or (rows - 1) / (columns - 1))

    def ground(self, window: Window) -> Field:
        span, (zero, peak) = self.settings.heightmap, self._levels
        return stage(_scaled, 5 * window.samples)(
            self._data, window.shape, (span.high - span.low) / peak, (span.low - span.sea_level - zero) / peak
        )

    def coast(self, window: Window, land: Land, coastal: Coastal) -> Land:
        return land

    def with_summit(self, measured: Land, land: Land) -> Land:
        return land


def _scaled(data: Data, shape: tuple[int, int], scale: float, offset: float) -> Field:
    return banded(lambda values: values * scale + offset, resampled(data.values, shape, cubic=False))

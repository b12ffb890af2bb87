"""Land that an earlier generator made. It is finished already, and only sculpting may move it."""

from dataclasses import dataclass

import numpy as np

from ..engine.stages import stage
from ..finishing.shore import Coastal
from ..inputs import Data, StoredLand
from ..raster.edges import Edges
from ..raster.grid import Field
from ..raster.resampling import resample
from ..raster.window import Window
from .source import Source

LAKE_DEPTH = 0.012


@dataclass(frozen=True)
class Stored(Source):
    kind: Source  # that it was made from
    land: StoredLand

    is_finished = True

    @property
    def edges(self) -> Edges:
        return self.kind.edges

    @property
    def relief(self) -> float:
        return self.kind.relief

    @property
    def has_fixed_heights(self) -> bool:
        return self.kind.has_fixed_heights

    @property
    def datum(self) -> float:
        return self.kind.datum

    def window(self, resolution: int) -> Window:
        rows, columns = self.land.ground.values.shape
        if self.kind.is_given and resolution != max(rows, columns):
            return self.kind.window(resolution)
        return Window.centred(resolution, (rows - 1) / (columns - 1))

    def ground(self, window: Window) -> Field:
        """An import still has all its data, so on a finer grid it gains that detail."""
        s, kind, own = self.settings, self.kind, self.window(max(self.land.ground.values.shape))
        # The sea keeps its depth when Height changes.
        depth = 1 if kind.is_given else self.land.relief / self.relief
        stored = stage(_resized, 5 * window.samples)(self.land.ground, window.shape, depth)
        if not kind.is_given or window.cells <= own.cells:
            return stored
        if not (s.erosion.enabled or s.terraces.strength or s.terraces.plateau or self.inputs.drawn):
            return kind.ground(window)
        return stage(_with_detail, 5 * window.samples)(stored, kind.ground(own), kind.ground(window))

    def lake_beds(self, window: Window) -> Field:
        return stage(_lake_beds, 3 * window.samples)(self.land.lakes, window.shape, self.ground(window))

    def sandiness(self, coastal: Coastal) -> Coastal:
        return self.kind.sandiness(coastal)


def _resized(ground: Data, shape: tuple[int, int], depth: float) -> Field:
    values = resample(ground.values, shape, cubic=max(shape) > max(ground.values.shape))
    return values if depth == 1 else np.where(values < 0, values * depth, values)


def _with_detail(stored: Field, coarse: Field, fine: Field) -> Field:
    return stored + (fine - resample(coarse, fine.shape))


def _lake_beds(lakes: Data, shape: tuple[int, int], ground: Field) -> Field:
    return np.minimum(resample(lakes.values, shape, cubic=False) * LAKE_DEPTH, np.maximum(0.9 * ground, 0))

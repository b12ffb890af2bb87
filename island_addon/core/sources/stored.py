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

    def window(self, resolution: int) -> Window:
        rows, columns = self.land.ground.values.shape
        return Window.centred(resolution, (rows - 1) / (columns - 1))

    def ground(self, window: Window) -> Field:
        # The sea keeps its depth when Height changes.
        depth = 1 if self.kind.is_given else self.land.relief / self.relief
        return stage(_resized, 5 * window.samples)(self.land.ground, window.shape, depth)

    def lake_beds(self, window: Window) -> Field:
        return stage(_lake_beds, 3 * window.samples)(self.land.lakes, window.shape, self.ground(window))

    def sandiness(self, coastal: Coastal) -> Coastal:
        return self.kind.sandiness(coastal)


def _resized(ground: Data, shape: tuple[int, int], depth: float) -> Field:
    """A finer grid overshoots nowhere, so that it gains no hollows."""
    values = resample(ground.values, shape, cubic=False)
    return values if depth == 1 else np.where(values < 0, values * depth, values)


def _lake_beds(lakes: Data, shape: tuple[int, int], ground: Field) -> Field:
    return np.minimum(resample(lakes.values, shape, cubic=False) * LAKE_DEPTH, np.maximum(0.9 * ground, 0))

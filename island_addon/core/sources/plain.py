"""A square landscape made of the random field alone."""

from collections.abc import Collection
from typing import Any

import numpy as np

from ..engine.stages import stage
from ..finishing.shore import Coastal
from ..params.traits import Has
from ..raster.arithmetic import positive
from ..raster.edges import Edges
from ..raster.grid import REFERENCE, Field
from ..raster.window import Window
from ..state import Land
from ..tuning import Plain as Tuning
from .noise import detail_field
from .source import Source


class Plain(Source):
    @staticmethod
    def traits(settings: Any, guides: Collection[str]) -> Has:
        sea = Has.SEA if settings.plain.sea_level else Has.NOTHING
        return Has.MESH | Has.PLAIN | Has.HEIGHT | Has.NOISE | Has.METHODS | Has.SHORE | sea

    @property
    def edges(self) -> Edges:
        return Edges.WRAPPED if self.settings.plain.tile else Edges.OPEN

    @property
    def ruggedness(self) -> float:
        return Tuning.RUGGEDNESS

    def ground(self, window: Window) -> Field:
        s = self.settings
        reference, field = (detail_field(s, 2, s.plain.tile, each) for each in (REFERENCE, window.rows))
        return stage(landscape, 4 * window.samples)(s.plain.sea_level, reference, field)

    def coast(self, window: Window, land: Land, coastal: Coastal) -> Land:
        return super().coast(window, land, coastal) if self.settings.plain.sea_level else land


def landscape(sea_level: float, reference: Field, field: Field) -> Field:
    """Low ground is flattened, as it is wherever sediment gathers."""
    low, high = float(reference.min()), float(reference.max())
    share = (field - low) * (1 / max(high - low, 1e-6))
    if sea_level:
        share = (share - sea_level) * (1 / (1 - sea_level))
    else:
        share = Tuning.FLOOR + (1 - Tuning.FLOOR) * np.maximum(share, np.float32(-0.03))
    return share * (1 - Tuning.CONCAVITY + Tuning.CONCAVITY * positive(share))

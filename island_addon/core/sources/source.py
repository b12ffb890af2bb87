"""What every kind of terrain gives the recipe. Nothing after this asks which kind it is."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

from ..engine.stages import piece, stage
from ..fields import smooth
from ..finishing import shore
from ..finishing.shore import Coastal
from ..finishing.summit import with_peak
from ..inputs import Inputs
from ..params.settings import Erosion, Settings
from ..params.traits import Has
from ..raster.edges import Edges
from ..raster.grid import REFERENCE, Field
from ..raster.window import Window
from ..state import Domain, Land


@dataclass(frozen=True)
class Source:
    """Its methods return deferred calls, and compute nothing."""

    settings: Settings
    inputs: Inputs

    finest: ClassVar[float] = 320  # cells to a size; on finer grids, eroded land shows only its own gullies
    is_given: ClassVar[bool] = False  # the user's own heights, which erosion may only wear down
    is_finished: ClassVar[bool] = False  # erosion and finishing leave it alone

    @staticmethod
    def traits(settings: Any, guides: Collection[str]) -> Has:
        """Which controls act on it. `settings` may be Blender's properties, and `guides` are the kinds drawn."""
        raise NotImplementedError

    def ground(self, window: Window) -> Field:
        """Before erosion, with the sea at 0 and the peak at 1."""
        raise NotImplementedError

    @property
    def edges(self) -> Edges:
        return Edges.OPEN

    @property
    def relief(self) -> float:
        return self.settings.relief

    @property
    def datum(self) -> float:
        """How many heights its 0 lies above the sea."""
        return 0

    @property
    def keeps_layout(self) -> bool:
        """Whether its form is meant: erosion then only wears it down, and leaves its deep hollows open."""
        return self.is_given

    @property
    def has_fixed_heights(self) -> bool:
        """Whether they stay as they are when Size changes."""
        return self.is_given

    @property
    def ruggedness(self) -> float:
        """How much more rock its high ground shows than its slopes alone would give."""
        return 0

    def without_erosion(self) -> "Source":
        return replace(self, settings=replace(self.settings, erosion=Erosion(enabled=False)))

    def for_planning(self) -> "Source":
        """The source on which valleys are laid out, so that edits which it leaves out only stretch them."""
        return self

    def lake_beds(self, window: Window) -> Field | None:
        """The depth of lakes whose surface its ground shows."""
        return None

    def window(self, resolution: int) -> Window:
        """All of it."""
        return Window.centred(resolution)

    @cached_property
    def survey(self) -> Window:
        return self.window(REFERENCE)

    def domains(self, window: Window) -> tuple[Domain, ...]:
        return (Domain(self.survey, self.edges),)

    def working(self, window: Window) -> Window:
        """Where a window's land is made: nearly the survey's density is not worth a grid of its own."""
        return window if window.cells > 1.2 * self.survey.cells else self.survey

    def coarser(self, window: Window) -> Window:
        """The next grid down a ladder of doublings that starts at the survey."""
        doublings = math.ceil(math.log2((window.cells + 1) / REFERENCE / 1.2))
        return self.window(REFERENCE << max(doublings - 1, 0))

    def closer_look(self, window: Window) -> Window | None:
        """All of it on the first grid after the survey, if the window is as fine as that."""
        if self.working(window) == self.survey:
            return None
        return window if self.coarser(window) == self.survey else self.window(2 * REFERENCE)

    def variation(self, name: str, window: Window) -> Field:
        """The smooth field of that name in `Variation`."""
        return stage(smooth.seen_in)(piece(stage(smooth.variation)(self.settings.seed), name), window)

    def coast(self, window: Window, land: Land, coastal: Coastal) -> Land:
        """After erosion."""
        return stage(shore.shape_shore, 13 * window.samples)(self.settings.shore, self.edges, coastal, land)

    def sandiness(self, coastal: Coastal) -> Coastal:
        return coastal

    def with_summit(self, measured: Land, land: Land) -> Land:
        return stage(with_peak)(self.edges, measured, land)

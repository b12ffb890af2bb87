"""Wires an island's coast, ridges and detail together."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import Any

from ...engine.stages import stage
from ...fields import smooth
from ...finishing import reef
from ...finishing.shore import Coastal
from ...inputs import Data
from ...params.traits import Has
from ...raster.edges import Edges
from ...raster.grid import COARSE, REFERENCE, Field
from ...raster.window import Window
from ...state import Land
from ...tuning import Island as Tuning
from ..noise import detail_field
from ..source import Source
from . import coastline, drawn, layout, massif, ridges


class Island(Source):
    @staticmethod
    def traits(settings: Any, guides: Collection[str]) -> Has:
        traits = Has.OUTLINE | Has.HEIGHT | Has.NOISE | Has.BUMPS | Has.METHODS | Has.SEA | Has.SHORE
        traits |= Has.DRAWN_RIDGES if "ridges" in guides else Has.WALKED_RIDGES | Has.LAYOUT
        return traits | Has.MESH | Has.HORIZON | (Has.NOTHING if "coasts" in guides else Has.FOURIER_COAST | Has.LAYOUT)

    @property
    def edges(self) -> Edges:
        return Edges.SEA

    @property
    def keeps_layout(self) -> bool:
        return bool(self.settings.landform.crater)

    @property
    def ruggedness(self) -> float:
        return Tuning.RUGGEDNESS * massif.lowland_share(self.settings.landform.plains)

    def ground(self, window: Window) -> Field:
        ground = self._unscaled(window.rows)
        if self.inputs.ridges:  # they say how high it is
            return ground
        return stage(massif.normalized, 2 * window.samples)(
            self.settings.landform.plains, self._unscaled(REFERENCE), ground
        )

    def for_planning(self) -> Source:
        """Drawn ridges all have the full height."""
        level = tuple(Data(each.values * (1, 1, 0) + 0.0, "a ridge") for each in self.inputs.ridges)
        return replace(self, inputs=replace(self.inputs, ridges=level))

    def coast(self, window: Window, land: Land, coastal: Coastal) -> Land:
        land = super().coast(window, land, coastal)
        if not (lagoon := self.settings.landform.lagoon):
            return land
        side = min(window.rows, 4 * REFERENCE)
        return stage(reef.with_reef, 20 * window.samples)(lagoon, self._inland(side), self._detail(side), land)

    def sandiness(self, coastal: Coastal) -> Coastal:
        lagoon = self.settings.landform.lagoon
        return stage(reef.sandy)(lagoon, coastal, self._inland(REFERENCE)) if lagoon else coastal

    def with_summit(self, measured: Land, land: Land) -> Land:
        return land if self.inputs.ridges else super().with_summit(measured, land)

    @cached_property
    def _layout(self) -> layout.Layout:
        s = self.settings
        return stage(layout.lay_out)(s.seed, s.landform.variety, s.landform.elongation)

    @cached_property
    def _frame(self) -> tuple[Field, Field]:
        s = self.settings
        return stage(layout.warped_frame)(stage(smooth.variation)(s.seed), self._layout, s.coast.warp)

    def _detail(self, side: int) -> Field:
        return detail_field(self.settings, 3, False, side)

    def _inland(self, side: int) -> Field:
        s = self.settings
        if self.inputs.coasts:
            coast = stage(drawn.drawn_coast)(self.inputs.coasts)
            return stage(drawn.frayed, 3 * side**2)(s.coast.amplitude, coast, self._detail(side))
        outline = stage(coastline.outline)(s.seed, s.coast, self._layout)
        if s.landform.lagoon:
            outline = stage(coastline.clear_of_the_rim)(s.landform.lagoon, outline, self._frame)
        return stage(coastline.inland, 12 * side**2)(outline, self._frame, side)

    @cached_property
    def _massif(self) -> massif.Massif:
        s, lines = self.settings, self.inputs.ridges
        form, frame, spines = s.landform, self._layout, None
        if lines:
            form, frame = replace(form, plains=0, variety=0), stage(layout.lay_out)(s.seed, 0, 0)
            spines = stage(drawn.spines)(lines, s.ridges.drawn_peak or s.relief)
        # Erosion makes its own crests, so a coarser grid does for it.
        side = REFERENCE if lines else COARSE
        skeleton = stage(ridges.ridge_field)(s.seed, s.ridges, frame, s.coast.radius, form.plains, spines, side)
        if self.inputs.coasts:
            form = replace(form, scatter=0)
            if not lines:
                skeleton = stage(drawn.backbone)(stage(drawn.drawn_coast)(self.inputs.coasts), skeleton)
        return stage(massif.massif)(s.seed, stage(smooth.variation)(s.seed), form, self._layout, self._frame, skeleton)

    def _unscaled(self, side: int) -> Field:
        s = self.settings
        return stage(massif.uneroded, 7 * side**2)(
            s.landform, s.detail.amount, bool(self.inputs.ridges), self._massif, self._inland(side), self._detail(side)
        )

"""Wires together the stages that make the land before erosion."""

from dataclasses import replace

from . import guides
from .engine.stages import piece, stage
from .erosion import outlets
from .fields import methods, smooth
from .inputs import Inputs
from .params.settings import Settings
from .raster.edges import Edges
from .raster.grid import COARSE, REFERENCE, Field
from .raster.resampling import resample
from .sources import plain
from .sources.island import coastline, landforms, layout, ridges

FINEST_ERODED = 2048


class Ground:
    """The land before erosion, at any size, with the sea at 0 and the peak near 1."""

    def __init__(self, settings: Settings, inputs: Inputs) -> None:
        self.settings, self.inputs = s, _ = settings, inputs
        self.variation = stage(smooth.variation)(s.seed)
        self.relief, self.crater, self.lagoon = s.relief, 0.0, 0.0
        self.edges = Edges.WRAPPED if s.mode == "PLAIN" and s.plain.tile else Edges.OPEN
        if s.mode == "ISLAND":
            self.edges, self.crater, self.lagoon = Edges.SEA, s.landform.crater, s.landform.lagoon
            self.layout = stage(layout.lay_out)(s.seed, s.landform.variety, s.landform.elongation)
            self.frame = stage(layout.warped_frame)(self.variation, self.layout, s.coast.warp)
            self.outline = stage(coastline.outline)(s.seed, s.coast, self.layout)
        elif s.mode == "HEIGHTMAP":
            if inputs.heightmap is None:
                raise ValueError("mode HEIGHTMAP needs a heightmap: import one, or choose another mode")
            span = s.heightmap
            top = max(span.low + (span.high - span.low) * each for each in inputs.heightmap.extremes)
            self.relief = max(top - span.sea_level, 1e-6 * s.size) / s.size

    def inland(self, size: int) -> Field:
        if self.inputs.coasts:
            drawn = stage(guides.drawn_coast)(self.inputs.coasts)
            return stage(guides.frayed, 3 * size**2)(self.settings.coast.amplitude, drawn, self.detail(size))
        return stage(coastline.inland, 12 * size**2)(self.outline, self.frame, size)

    def detail(self, size: int) -> Field:
        s = self.settings
        common = s.seed, methods.without_amount(s.detail), 3 if s.mode == "ISLAND" else 2, self.edges is Edges.WRAPPED
        cost = 200 if s.detail.method == "CIRCULANT" or s.detail.warp else 28
        # Beyond this, erosion's own gullies are all that shows.
        drawn = min(size, FINEST_ERODED) if s.erosion.enabled else size
        field, reference = (stage(methods.raw_field, cost * each**2)(*common, each) for each in (drawn, REFERENCE))
        field = stage(methods.standardized, drawn**2)(field, reference)
        return field if drawn == size else stage(resample, 4 * size**2)(field, size)

    def imported(self, size: int, unit: float) -> Field:
        """The heightmap's heights above the sea, in units of so many metres."""
        span = self.settings.heightmap
        values = stage(plain.squared, 4 * size**2)(piece(self.inputs.heightmap, "values"), span.aspect, size)
        return stage(plain.rescaled, size**2)(values, (span.high - span.low) / unit, (span.low - span.sea_level) / unit)

    def heights(self, size: int) -> Field:
        if not self.inputs.rivers:
            return self._unguided(size)
        return stage(guides.with_valleys, 9 * size**2)(
            self.inputs.rivers, 0.17, self._unguided(REFERENCE), self._unguided(size)
        )

    def _unguided(self, size: int) -> Field:
        s = self.settings
        if s.mode == "HEIGHTMAP":
            return self.imported(size, self.relief * s.size)
        if s.mode == "PLAIN":
            ground, reference = (
                stage(plain.landscape, 4 * each**2)(s.plain.sea_level, self.detail(REFERENCE), self.detail(each))
                for each in (size, REFERENCE)
            )
            if not s.erosion.enabled:
                return ground
            return stage(outlets.with_basins, 3 * size**2)(
                self.edges, stage(outlets.river_basins)(s.seed, self.edges, reference), reference, ground
            )
        # Ridges are smooth, so a coarser grid does for them.
        ridge_size = COARSE if size == REFERENCE or s.erosion.enabled else REFERENCE
        form, frame, drawn = s.landform, self.layout, None
        if self.inputs.ridges:  # they say where the mountains are, and how high
            form, frame = replace(form, plains=0, variety=0), stage(layout.lay_out)(s.seed, 0, 0)
            drawn = stage(guides.spines)(self.inputs.ridges)
        skeleton = stage(ridges.ridge_field)(s.seed, s.ridges, frame, s.coast.radius, form.plains, drawn, ridge_size)
        if self.inputs.coasts:
            form = replace(form, scatter=0)
            if not drawn:
                skeleton = stage(guides.backbone)(stage(guides.drawn_coast)(self.inputs.coasts), skeleton)
        massif = stage(landforms.massif)(s.seed, self.variation, form, self.layout, self.frame, skeleton)
        return stage(landforms.uneroded, 7 * size**2)(
            form, s.detail.amount, massif, self.inland(size), self.detail(size)
        )

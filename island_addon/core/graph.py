"""Wires the stages together. Each is handed only the settings that it reads, and reruns only for them.

Costs are rough nanoseconds per cell. They weigh the progress bar and tell slow rebuilds from quick ones.
"""

import operator
from functools import cache
from typing import Any

from .edges import Edges
from .erosion import outlets, pyramid
from .fields import methods, smooth
from .grid import COARSE, REFERENCE, Field
from .inputs import Inputs
from .settings import Settings
from .shape import coastline, landforms, layout, plain, reef, ridges, shore, terraces
from .stages import slow_stage, stage
from .surface import attributes, biomes, climate, paint
from .water import lakes, rivers

_getter = cache(operator.attrgetter)


def _piece(result: object, name: str) -> Any:
    return stage(_getter(name))(result)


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
            self.relief = max(max(s.heightmap.low, s.heightmap.high) - s.heightmap.sea_level, 1e-6 * s.size) / s.size

    def inland(self, size: int) -> Field:
        return stage(coastline.inland, 12 * size**2)(self.outline, self.frame, size)

    def detail(self, size: int) -> Field:
        s = self.settings
        common = s.seed, methods.without_amount(s.detail), 3 if s.mode == "ISLAND" else 2, self.edges is Edges.WRAPPED
        cost = 200 if s.detail.method == "CIRCULANT" or s.detail.warp else 28
        field, reference = (stage(methods.raw_field, cost * each**2)(*common, each) for each in (size, REFERENCE))
        return stage(methods.standardized, size**2)(field, reference)

    def imported(self, size: int, unit: float) -> Field:
        """The heightmap's heights above the sea, in units of so many metres."""
        span = self.settings.heightmap
        values = stage(plain.squared, 4 * size**2)(_piece(self.inputs.heightmap, "values"), size)
        return stage(plain.rescaled, size**2)(values, (span.high - span.low) / unit, (span.low - span.sea_level) / unit)

    def heights(self, size: int) -> Field:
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
        skeleton = stage(ridges.ridge_field)(
            s.seed, s.ridges, self.layout, s.coast.radius, s.landform.plains, ridge_size
        )
        massif = stage(landforms.massif)(s.seed, self.variation, s.landform, self.layout, self.frame, skeleton)
        return stage(landforms.uneroded, 7 * size**2)(
            s.landform, s.detail.amount, massif, self.inland(size), self.detail(size)
        )


class Graph:
    """Recipes for everything that a terrain can give. Nothing is computed until one of them is run."""

    def __init__(self, settings: Settings, resolution: int, inputs: Inputs) -> None:
        self.settings, self.resolution, self.inputs = settings, resolution, inputs
        self.ground = Ground(settings, inputs)
        self.cells = resolution**2 * (1 if settings.mode == "ISLAND" else 2)
        self.shape = resolution, resolution
        if settings.mode == "HEIGHTMAP" and inputs.heightmap:
            self.shape = plain.shape_at(inputs.heightmap.values.shape, resolution)
        self._land()
        self._surface()
        self.heights = self._output(stage(operator.mul, self.cells)(self.shares, settings.size))
        self.attributes = {name: self.map(name) for name in self._wanted()}

    def _output(self, field: Field) -> Field:
        if self.ground.edges is Edges.WRAPPED:
            return stage(Edges.joined, self.cells)(self.ground.edges, field)
        return stage(plain.cropped)(field, self.shape) if self.shape[0] != self.shape[1] else field

    def _land(self) -> None:
        s, ground = self.settings, self.ground
        sizes = pyramid.ladder(self.resolution)
        self.reference = ground.heights(REFERENCE)
        self.uneroded = heights = ground.heights(sizes[-1]) if sizes else self.reference
        site = pyramid.Site(ground.relief, ground.crater, ground.edges)
        if s.erosion.enabled:
            self.rung = slow_stage(pyramid.first_rung, 550 * REFERENCE**2)(s.seed, s.erosion, site, self.reference)
            self.reference = _piece(self.rung, "heights")
            for size in sizes:
                self.rung = slow_stage(pyramid.next_rung, 140 * size**2)(
                    s.seed, s.erosion, site, self.rung, ground.heights(size)
                )
            heights = _piece(self.rung, "heights")
        self.coastal = stage(shore.survey)(ground.variation, s.shore, ground.edges, self.reference)
        self.shares = self._finished(heights, self.resolution)  # heights, as shares of the size
        if s.erosion.enabled:
            basins = stage(lakes.choose_basins)(
                s.seed, s.water.lakes, s.water.lake_size, self._finished(self.reference, REFERENCE)
            )
            self.waters = slow_stage(rivers.flood, 45 * self.cells)(
                s.seed, s.water, ground.crater, ground.edges, basins, self.shares
            )
            self.shares = _piece(self.waters, "heights")

    def _finished(self, heights: Field, resolution: int) -> Field:
        s, ground, cells = self.settings, self.ground, resolution**2
        if s.terraces.strength or s.terraces.plateau:
            heights = stage(terraces.terraced, 6 * cells)(s.terraces, self.reference, heights)
        elif s.mode == "HEIGHTMAP" and not s.erosion.enabled:
            return ground.imported(resolution, s.size)
        if s.mode == "HEIGHTMAP":
            heights = stage(plain.rescaled, cells)(heights, ground.relief)
        else:
            heights = stage(shore.shape_shore, 13 * cells)(s.shore, s.relief, ground.edges, self.coastal, heights)
        if ground.lagoon:
            size = max([REFERENCE, *pyramid.ladder(resolution)])
            heights = stage(reef.with_reef, 20 * cells)(
                ground.lagoon, s.relief, heights, ground.inland(size), ground.detail(size)
            )
        return stage(shore.sized, 3 * cells)(ground.relief, resolution, ground.edges, heights)

    def _surface(self) -> None:
        s, ground = self.settings, self.ground
        self.form = stage(biomes.land_form, 10 * self.cells)(ground.relief, ground.edges, self.shares)
        traces = None
        if s.erosion.enabled:
            wetness, scree = _piece(self.waters, "wetness"), _piece(self.rung, "scree")
            traces = stage(biomes.erosion_traces, 8 * self.cells)(
                self.form, ground.edges, wetness, scree, self.reference
            )
        moisture = stage(climate.moisture_pattern)(
            ground.variation, s.biomes.wind_direction, s.biomes.rain_shadow, ground.edges, self.reference
        )
        grain = stage(biomes.grain, 28 * self.resolution**2)(self.resolution)
        beach = _piece(self.coastal, "sandiness")
        if ground.lagoon:
            beach = stage(reef.sandy)(ground.lagoon, beach, ground.inland(REFERENCE))
        sand_height = shore.beach_height(s.shore, ground.relief)
        self.cover = slow_stage(biomes.cover, 18 * self.cells)(
            s.seed, s.biomes, ground.relief, sand_height, self.form, traces, grain, moisture, beach
        )
        light = stage(paint.lighting, self.cells)(s.shading, self.form, self.cover)
        self.colors = self._output(
            slow_stage(paint.paint, 10 * self.cells)(s.palette, self.shares, self.form, self.cover, light)
        )

    def _wanted(self) -> list[str]:
        names = [name for name, wanted in vars(self.settings.attributes).items() if wanted and name != "biomes"]
        biome_names = [f"biome_{layer}" for layer in biomes.LAYERS] if self.settings.attributes.biomes else []
        return ["wetness"] * self.settings.erosion.enabled + names + biome_names

    def map(self, name: str) -> Field:
        """One of the float attributes."""
        s, resolution, cost = self.settings, self.resolution, 5 * self.cells
        peak = self.ground.relief * s.size
        if name.startswith("biome_"):
            field = stage(attributes.biome, cost)(biomes.LAYERS.index(name[6:]), self.form, self.cover, resolution)
        elif name == "slope":
            field = stage(attributes.slope, 4 * cost)(self.shares)
        elif name == "water_depth":
            fresh = _piece(self.waters, "depth") if s.erosion.enabled else stage(attributes.blank)(resolution)
            field = stage(attributes.water_depth, cost)(s.size, self.shares, fresh)
        elif not s.erosion.enabled:
            field = stage(attributes.blank)(resolution)
        elif name == "wetness":
            field = _piece(self.waters, "wetness")
        elif name == "flow":
            field = stage(attributes.flow, cost)(_piece(self.waters, "area"))
        elif name == "wear":
            field = stage(attributes.wear, cost)(peak, self.uneroded, _piece(self.rung, "heights"), resolution)
        else:
            sediment, scree, eroded = (_piece(self.rung, each) for each in ("sediment", "scree", "heights"))
            field = stage(attributes.deposit, cost)(peak, sediment, scree, eroded, resolution)
        return self._output(field)

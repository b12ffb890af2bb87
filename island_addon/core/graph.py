"""Wires the stages together. Each is handed only the settings that it reads, and reruns only for them.

Costs are rough nanoseconds per cell. They weigh the progress bar and tell slow rebuilds from quick ones.
"""

import operator

from .art import guides, layers
from .edges import Edges
from .erosion import pyramid
from .grid import REFERENCE, Field
from .ground import Ground
from .inputs import Inputs
from .settings import Settings
from .shape import plain, reef, shore, terraces
from .stages import piece, slow_stage, stage
from .surface import attributes, biomes, climate, paint
from .water import lakes, rivers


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
            self.reference = piece(self.rung, "heights")
            for size in sizes:
                self.rung = slow_stage(pyramid.next_rung, 140 * size**2)(
                    s.seed, s.erosion, site, self.rung, ground.heights(size)
                )
            heights = piece(self.rung, "heights")
            if mask := self.inputs.erosion_mask:
                heights = stage(layers.spared, 3 * self.cells)(mask, self.shape, self.uneroded, heights)
                self.reference = stage(layers.spared)(mask, self.shape, ground.heights(REFERENCE), self.reference)
        self.coastal = stage(shore.survey)(ground.variation, s.shore, ground.edges, self.reference)
        self.shares = self._finished(heights, self.resolution)  # heights, as shares of the size
        self._water(self._finished(self.reference, REFERENCE))
        if self.inputs.sculpting:
            self.shares = stage(layers.sculpted, 3 * self.cells)(self.inputs.sculpting, self.shape, self.shares)

    def _water(self, coarse: Field) -> None:
        s, ground, rivers_drawn, sites = self.settings, self.ground, self.inputs.rivers, self.inputs.sites
        springs: tuple[complex, ...] = ()
        if rivers_drawn:  # erosion may have dammed the valley, so its bed is cut again
            self.shares = stage(guides.with_valleys, 3 * self.cells)(rivers_drawn, 0.06, coarse, self.shares)
            springs = stage(guides.springs)(rivers_drawn, coarse)
        if sites:
            depths = stage(guides.site_depths)(sites)
            self.shares = stage(guides.levelled, 4 * self.cells)(sites, depths, coarse, self.shares)
            coarse = stage(guides.without_sites)(depths, coarse)
        if s.erosion.enabled:
            basins = stage(lakes.choose_basins)(s.seed, s.water.lakes, s.water.lake_size, coarse)
            self.waters = slow_stage(rivers.flood, 45 * self.cells)(
                s.seed, s.water, ground.crater, ground.edges, basins, springs, self.shares
            )
            self.shares = piece(self.waters, "heights")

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
            wetness, scree = piece(self.waters, "wetness"), piece(self.rung, "scree")
            traces = stage(biomes.erosion_traces, 8 * self.cells)(
                self.form, ground.edges, wetness, scree, self.reference
            )
        moisture = stage(climate.moisture_pattern)(
            ground.variation, s.biomes.wind_direction, s.biomes.rain_shadow, ground.edges, self.reference
        )
        grain = stage(biomes.grain, 28 * self.resolution**2)(self.resolution)
        beach = piece(self.coastal, "sandiness")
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
        if self.inputs.painting:
            self.colors = stage(layers.painted, 20 * self.cells)(self.inputs.painting, self.colors)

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
            fresh = piece(self.waters, "depth") if s.erosion.enabled else stage(attributes.blank)(resolution)
            field = stage(attributes.water_depth, cost)(s.size, self.shares, fresh)
        elif not s.erosion.enabled:
            field = stage(attributes.blank)(resolution)
        elif name == "wetness":
            field = piece(self.waters, "wetness")
        elif name == "flow":
            field = stage(attributes.flow, cost)(piece(self.waters, "area"))
        elif name == "wear":
            field = stage(attributes.wear, cost)(peak, self.uneroded, piece(self.rung, "heights"), resolution)
        else:
            sediment, scree, eroded = (piece(self.rung, each) for each in ("sediment", "scree", "heights"))
            field = stage(attributes.deposit, cost)(peak, sediment, scree, eroded, resolution)
        return self._output(field)

"""Wires the stages together. Each is handed only the settings that it reads, and reruns only for them.

Costs are rough nanoseconds per cell. They weigh the progress bar and tell slow rebuilds from quick ones.
"""

import operator
from dataclasses import replace

from .engine.stages import piece, slow_stage, stage
from .finishing import reef, shore
from .handwork import layers
from .inputs import Inputs
from .land import land_of
from .params.settings import Settings
from .raster.edges import Edges
from .raster.grid import REFERENCE, Field
from .sources import plain
from .surface import attributes, biomes, climate, paint
from .surface.form import erosion_traces, land_form

LOOKS = {name: getattr(Settings, name) for name in ("biomes", "palette", "shading", "sea", "attributes")}


class Graph:
    """Recipes for everything that a terrain can give. Nothing is computed until one of them is run."""

    def __init__(self, settings: Settings, resolution: int, inputs: Inputs) -> None:
        self.settings, self.resolution, self.inputs = settings, resolution, inputs
        self.land = land_of(replace(settings, **LOOKS), resolution, inputs)
        self.cells, self.shape = self.land.cells, self.land.shape
        self._surface()
        self.heights = self._output(stage(operator.mul, self.cells)(self.land.shares, settings.size))
        self.attributes = {name: self.map(name) for name in self._wanted()}

    def _output(self, field: Field) -> Field:
        if self.land.ground.edges is Edges.WRAPPED:
            return stage(Edges.joined, self.cells)(self.land.ground.edges, field)
        return stage(plain.cropped)(field, self.shape) if self.shape[0] != self.shape[1] else field

    def _surface(self) -> None:
        s, ground = self.settings, self.land.ground
        self.form = stage(land_form, 10 * self.cells)(ground.relief, ground.edges, self.land.shares)
        traces = None
        if s.erosion.enabled:
            wetness, scree = piece(self.land.waters, "wetness"), piece(self.land.rung, "scree")
            traces = stage(erosion_traces, 8 * self.cells)(self.form, ground.edges, wetness, scree, self.land.reference)
        moisture = stage(climate.moisture_pattern)(
            ground.variation, s.biomes.wind_direction, s.biomes.rain_shadow, ground.edges, self.land.reference
        )
        grain = stage(biomes.grain, 28 * self.resolution**2)(self.resolution)
        beach = piece(self.land.coastal, "sandiness")
        if ground.lagoon:
            beach = stage(reef.sandy)(ground.lagoon, beach, ground.inland(REFERENCE))
        sand_height = shore.beach_height(s.shore, ground.relief)
        self.cover = slow_stage(biomes.cover, 18 * self.cells)(
            s.seed, s.biomes, ground.relief, sand_height, self.form, traces, grain, moisture, beach
        )
        light = stage(paint.lighting, self.cells)(s.shading, self.form, self.cover)
        self.colors = self._output(
            slow_stage(paint.paint, 10 * self.cells)(s.palette, self.land.shares, self.form, self.cover, light)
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
        peak = self.land.ground.relief * s.size
        if name.startswith("biome_"):
            field = stage(attributes.biome, cost)(biomes.LAYERS.index(name[6:]), self.form, self.cover, resolution)
        elif name == "slope":
            field = stage(attributes.slope, 4 * cost)(self.land.shares)
        elif name == "water_depth":
            fresh = piece(self.land.waters, "depth") if s.erosion.enabled else stage(attributes.blank)(resolution)
            field = stage(attributes.water_depth, cost)(s.size, self.land.shares, fresh)
        elif not s.erosion.enabled:
            field = stage(attributes.blank)(resolution)
        elif name == "wetness":
            field = piece(self.land.waters, "wetness")
        elif name == "flow":
            field = stage(attributes.flow, cost)(piece(self.land.waters, "area"))
        elif name == "wear":
            field = stage(attributes.wear, cost)(peak, self.land.uneroded, piece(self.land.rung, "heights"), resolution)
        else:
            sediment, scree, eroded = (piece(self.land.rung, each) for each in ("sediments", "scree", "heights"))
            field = stage(attributes.deposit, cost)(peak, sediment, scree, eroded, resolution)
        if name in {"wear", "deposit"} and (mask := self.inputs.erosion_mask):
            field = stage(layers.spared, cost)(mask, self.shape, stage(attributes.blank)(resolution), field)
        return self._output(field)

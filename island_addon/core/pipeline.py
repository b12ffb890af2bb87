"""Wires the stages together. Each is handed only the settings that it reads, and reruns only for them.

Costs are rough nanoseconds per cell. They weigh the progress bar and tell slow rebuilds from quick ones.
"""

import operator
from functools import cache, lru_cache
from typing import Any

from .erosion import pyramid
from .fields import smooth
from .grid import COARSE, REFERENCE, Field
from .settings import Settings
from .shape import coastline, landforms, layout, reef, ridges, shore, terraces
from .stages import Cache, Steps, finish, slow_stage, stage
from .surface import attributes, biomes, climate, paint
from .terrain import Terrain
from .water import lakes, rivers

results = Cache()


def generate(settings: Settings | None = None) -> Terrain:
    """The island that the settings describe."""
    return finish(build(settings or Settings()))


def build(settings: Settings) -> Steps[Terrain]:
    """`generate`, in short steps."""
    graph = _graph(settings)
    heights, colors, *maps = yield from results.run(*graph.goals)
    return Terrain(heights, colors, dict(zip(graph.attributes, maps, strict=True)), settings.size)


def seconds_needed(settings: Settings) -> float:
    """A guess at how long `generate` would take, given what is cached."""
    return 1e-9 * results.cost(*_graph(settings).goals)


_getter = cache(operator.attrgetter)


def _piece(result: object, name: str) -> Any:
    return stage(_getter(name))(result)


class _Graph:
    def __init__(self, settings: Settings) -> None:
        self.settings = s = settings
        self.cells = s.resolution**2
        self.variation = stage(smooth.variation)(s.seed)
        self.layout = stage(layout.lay_out)(s.seed, s.landform.variety, s.landform.elongation)
        self.frame = stage(layout.warped_frame)(self.variation, self.layout, s.coast.warp)
        self.outline = stage(coastline.outline)(s.seed, s.coast, self.layout)
        self.attributes: dict[str, Field] = {}
        self._land()
        self._surface()
        self._maps()
        self.goals = stage(operator.mul, self.cells)(self.heights, s.size), self.colors, *self.attributes.values()

    def _inland(self, size: int) -> Field:
        return stage(coastline.inland, 30 * size**2)(self.outline, self.frame, size)

    def _detail(self, size: int) -> Field:
        return stage(landforms.detail_field, 35 * size**2)(self.settings.seed, self.settings.detail.roughness, size)

    def _uneroded(self, size: int) -> Field:
        s = self.settings
        # Ridges are smooth, so a coarser grid does for them.
        ridge_size = COARSE if size == REFERENCE or s.erosion.enabled else REFERENCE
        skeleton = stage(ridges.ridge_field)(s.seed, s.ridges, self.layout, s.coast.radius, s.landform.plains, ridge_size)
        massif = stage(landforms.massif)(s.seed, self.variation, s.landform, self.layout, self.frame, skeleton)
        return stage(landforms.uneroded, 12 * size**2)(s.landform, s.detail.amount, massif, self._inland(size), self._detail(size))

    def _land(self) -> None:
        s = self.settings
        sizes = pyramid.ladder(s.resolution)
        self.reference = self._uneroded(REFERENCE)
        self.uneroded = heights = self._uneroded(sizes[-1]) if sizes else self.reference
        if s.erosion.enabled:
            common = s.seed, s.erosion, s.landform.crater, s.relief
            self.rung = slow_stage(pyramid.first_rung, 700 * REFERENCE**2)(*common, self.reference)
            self.reference = _piece(self.rung, "heights")
            for size in sizes:
                self.rung = slow_stage(pyramid.next_rung, 170 * size**2)(*common, self.rung, self._uneroded(size))
            heights = _piece(self.rung, "heights")
        self.coastal = stage(shore.survey)(self.variation, s.shore, self.reference)
        self.heights = self._finished(heights, s.resolution)
        if s.erosion.enabled:
            coarse = self._finished(self.reference, REFERENCE)
            basins = stage(lakes.choose_basins)(s.seed, s.water.lakes, s.water.lake_size, coarse)
            self.waters = slow_stage(rivers.flood, 70 * self.cells)(s.seed, s.water, s.landform.crater, basins, self.heights)
            self.heights = _piece(self.waters, "heights")

    def _finished(self, heights: Field, resolution: int) -> Field:
        s = self.settings
        if s.terraces.strength or s.terraces.plateau:
            heights = stage(terraces.terraced, 6 * resolution**2)(s.terraces, self.reference, heights)
        heights = stage(shore.shape_shore, 20 * resolution**2)(s.shore, s.relief, self.coastal, heights)
        if s.landform.lagoon:
            size = max([REFERENCE, *pyramid.ladder(resolution)])
            heights = stage(reef.with_reef, 25 * size**2)(s.landform.lagoon, s.relief, heights, self._inland(size), self._detail(size))
        return stage(shore.sized, 3 * resolution**2)(s.relief, resolution, heights)

    def _surface(self) -> None:
        s = self.settings
        self.form = stage(biomes.land_form, 15 * self.cells)(s.relief, self.heights)
        traces = None
        if s.erosion.enabled:
            self.attributes["wetness"] = wetness = _piece(self.waters, "wetness")
            traces = stage(biomes.erosion_traces, 8 * self.cells)(self.form, wetness, _piece(self.rung, "scree"), self.reference)
        moisture = stage(climate.moisture_pattern)(self.variation, s.biomes.wind_direction, s.biomes.rain_shadow, self.reference)
        grain = stage(biomes.grain, 35 * self.cells)(s.resolution)
        sand_height = shore.beach_height(s.shore, s.relief)
        beach = _piece(self.coastal, "sandiness")
        if s.landform.lagoon:
            beach = stage(reef.sandy)(s.landform.lagoon, beach, self._inland(REFERENCE))
        self.cover = slow_stage(biomes.cover, 25 * self.cells)(
            s.seed, s.biomes, s.relief, sand_height, self.form, traces, grain, moisture, beach
        )
        light = stage(paint.lighting, 2 * self.cells)(s.shading, self.form, self.cover)
        self.colors = slow_stage(paint.paint, 15 * self.cells)(s.palette, self.heights, self.form, self.cover, light)

    def _maps(self) -> None:
        s, maps = self.settings, self.attributes
        wanted, resolution, cost = s.attributes, s.resolution, 5 * self.cells
        if wanted == Settings.attributes:
            return
        flow = wear = deposit = fresh_depth = stage(attributes.blank)(resolution)
        if s.erosion.enabled:
            eroded, sediment, scree = (_piece(self.rung, name) for name in ("heights", "sediment", "scree"))
            flow = stage(attributes.flow, cost)(_piece(self.waters, "area"))
            wear = stage(attributes.wear, cost)(s.height, self.uneroded, eroded, resolution)
            deposit = stage(attributes.deposit, cost)(s.height, sediment, scree, eroded, resolution)
            fresh_depth = _piece(self.waters, "depth")
        slope = stage(attributes.slope, 4 * cost)(self.heights)
        water_depth = stage(attributes.water_depth, cost)(s.size, self.heights, fresh_depth)
        offered = {"flow": flow, "wear": wear, "deposit": deposit, "slope": slope, "water_depth": water_depth}
        maps.update({name: field for name, field in offered.items() if getattr(wanted, name)})
        if wanted.biomes:
            for layer, name in enumerate(biomes.LAYERS):
                maps[f"biome_{name}"] = stage(attributes.biome, cost)(layer, self.form, self.cover, resolution)


_graph = lru_cache(maxsize=2)(_Graph)

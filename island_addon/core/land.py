"""Wires together the stages from uneroded ground to finished heights."""

from dataclasses import replace
from functools import cache, lru_cache

from . import guides
from .engine.stages import piece, slow_stage, stage
from .erosion import pyramid
from .finishing import reef, shore, terraces
from .ground import Ground
from .handwork import layers
from .hydrology import lakes, rivers
from .inputs import Inputs
from .params.settings import Settings
from .raster.grid import REFERENCE, Field
from .sources import plain


class Land:
    """Recipes for the finished heights."""

    def __init__(self, settings: Settings, resolution: int, inputs: Inputs) -> None:
        self.settings, self.resolution, self.inputs = settings, resolution, inputs
        self.cells = resolution**2 * (1 if settings.mode == "ISLAND" else 2)
        self.shape = resolution, resolution
        if settings.mode == "HEIGHTMAP" and inputs.heightmap:
            sides = inputs.heightmap.values.shape
            self.shape = plain.shape_at(sides, aspect := settings.heightmap.aspect, resolution)
            lengths = (1, aspect) if aspect else (sides[1] - 1, sides[0] - 1)
            # An oblong mesh is centred, but its land lies in the south-west of the square grid.
            self.inputs = inputs.shifted(*(each / max(lengths) - 1 for each in lengths))
        self.ground = Ground(settings, self.inputs)
        self._erode()
        if inputs.sculpting:
            self._sculpt(inputs)

    def _erode(self) -> None:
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

    def _sculpt(self, inputs: Inputs) -> None:
        s = self.settings

        @cache
        def bare(resolution: int) -> Land:
            return self if resolution == self.resolution else Land(s, resolution, replace(inputs, sculpting=()))

        @cache
        def under(count: int, resolution: int) -> Field:
            """The heights with so many of the layers."""
            if not count:
                return bare(resolution).shares
            layer, shape, cost = inputs.sculpting[count - 1], bare(resolution).shape, 4 * resolution**2
            shares, own_resolution = under(count - 1, resolution), max(layer.values.shape[:2])
            if own_resolution != resolution and layers.smooths(layer):
                shares = stage(layers.smoothed, cost)(layer, shape, shares, under(count - 1, own_resolution))
            return stage(layers.lifted, cost)(layer, s.size if s.mode == "HEIGHTMAP" else 0, shape, shares)

        self.shares = under(len(inputs.sculpting), self.resolution)

    def _water(self, coarse: Field) -> None:
        s, ground, rivers_drawn, sites = self.settings, self.ground, self.inputs.rivers, self.inputs.sites
        springs: tuple[complex, ...] = ()
        if rivers_drawn:  # erosion may have dammed the valley, so its bed is cut again
            self.shares = stage(guides.with_valleys, 3 * self.cells)(rivers_drawn, 0.06, coarse, self.shares)
            springs = stage(guides.springs)(rivers_drawn, coarse)
        unlevelled = self.shares if sites else None
        if sites:
            depths = stage(guides.site_depths)(sites)
            self.shares = stage(guides.levelled, 4 * self.cells)(s.sites.blend, sites, depths, coarse, self.shares)
            coarse = stage(guides.without_sites)(depths, coarse)
        if s.erosion.enabled:
            extent = rivers.Extent(
                ground.edges, self.shape, ground.crater, 0.01 * ground.relief if s.mode == "HEIGHTMAP" else 0
            )
            basins = stage(lakes.choose_basins)(s.seed, s.water.lakes, s.water.lake_size, self.shape, coarse)
            self.waters = slow_stage(rivers.flood, 45 * self.cells)(
                s.seed, s.water, extent, basins, springs, self.shares, unlevelled
            )
            flooded = piece(self.waters, "heights")
            mask = self.inputs.erosion_mask
            self.shares = (
                stage(layers.spared, 3 * self.cells)(mask, self.shape, self.shares, flooded) if mask else flooded
            )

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


land_of = lru_cache(maxsize=4)(Land)

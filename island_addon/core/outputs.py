"""The end of the recipe: the surface of one window, and all that can be asked of it."""

from dataclasses import replace
from functools import cached_property
from typing import cast

import numpy as np

from .engine.stages import piece, slow_stage, stage
from .finishing import shore
from .handwork import painting
from .inputs import Inputs
from .params.settings import Palette, Settings
from .raster.edges import Edges
from .raster.grid import Field
from .raster.window import Window
from .recipe import Recipe
from .sources.kinds import source_of
from .sources.source import Source
from .surface import attributes, biomes, paint, shader_maps
from .surface.form import land_form, soil_of
from .surface.repainting import repainted

# No step of the land reads these, so a drag of one finds the land's recipe ready made.
LOOKS = {
    name: getattr(Settings, name)
    for name in ("resolution", "real_size", "palette", "shading", "sea", "freshwater", "attributes", "sky")
}


class Outputs:
    """All are deferred calls."""

    def __init__(self, source: Source, window: Window) -> None:
        self.source, self.window, self.settings = source, window, source.settings
        self.recipe = Recipe.of(replace(source, settings=replace(source.settings, **LOOKS)), window)
        self.wet = self.recipe.watered(window)
        self.land = piece(self.wet, "land")
        self.heights, self.water = (self._in_metres(piece(self.land, each)) for each in ("ground", "water"))
        self.form = stage(land_form, 10 * window.samples)(source.edges, self.land)

    @staticmethod
    def of(settings: Settings, resolution: int, inputs: Inputs) -> "Outputs":
        source = source_of(settings, inputs)
        return Outputs(source, source.window(resolution))

    def _in_metres(self, levels: Field) -> Field:
        return stage(_scaled, self.window.samples)(levels, self.source.datum, self.source.relief * self.settings.size)

    def _seamless(self, field: Field) -> Field:
        edges = self.source.edges
        return stage(Edges.joined, self.window.samples)(edges, field) if edges is Edges.WRAPPED else field

    @property
    def _is_eroded(self) -> bool:
        return self.settings.erosion.enabled and not self.source.is_finished

    @property
    def _sea_level(self) -> float:
        """On the land's scale. Where the sea does not reach the land, it counts as unmoved."""
        level = self.settings.sea.level / (self.source.relief * self.settings.size)
        return max(level - self.source.datum, 0) if self.source.datum else level

    @cached_property
    def _generated_cover(self) -> biomes.Cover:
        s, samples, recipe = self.settings, self.window.samples, self.recipe
        worn = recipe.worn if self._is_eroded else None
        soil = stage(soil_of, 8 * samples)(s.seed, self.source.edges, self.form, self.wet, recipe.coastal, worn)
        sand_height = shore.beach_height(s.shore, self.source.relief)
        cover = slow_stage(biomes.cover, 18 * samples)(
            s.biomes, sand_height, self.source.ruggedness, self.source.datum, self.form, soil, recipe.moisture
        )
        if self._sea_level <= 0:
            return cover
        return stage(biomes.flooded, 10 * samples)(self._sea_level, sand_height, self.form, cover)

    @cached_property
    def cover(self) -> biomes.Cover:
        if not (layers := self.source.inputs.painting):
            return self._generated_cover
        return stage(repainted, 20 * self.window.samples)(
            layers, self.settings.palette, self.settings.biomes.lava > 0, self.form, self._generated_cover
        )

    @cached_property
    def colors(self) -> Field:
        s, samples, cover = self.settings, self.window.samples, self._generated_cover
        light = stage(paint.lighting, samples)(s.shading, self.form, cover)
        colors = self._painted(s.palette, cover, light)
        layers = self.source.inputs.painting
        return stage(painting.painted, 20 * samples)(layers, colors) if layers else colors

    def _painted(self, palette: Palette, cover: biomes.Cover, light: Field) -> Field:
        painter = slow_stage(paint.paint, 10 * self.window.samples)
        return self._seamless(painter(palette, self._sea_level, self.wet, self.form, cover, light))

    @cached_property
    def shader_maps(self) -> dict[str, Field]:
        shares = stage(shader_maps.surface_shares, 8 * self.window.samples)(self.form, self.cover)
        palette = shader_maps.shader_palette(self.settings.palette)
        ink = self._painted(palette, self.cover, stage(shader_maps.unlit)(self.form))
        maps = {
            name: self._seamless(stage(shader_maps.one_map)(shares, number))
            for number, name in enumerate((shader_maps.BARE, shader_maps.COVERED))
        }
        maps[shader_maps.INK] = stage(shader_maps.without_alpha)(ink)
        return maps | ({shader_maps.LAVA: self.map("biome_lava")} if self.settings.biomes.lava else {})

    @cached_property
    def attributes(self) -> dict[str, Field]:
        wanted = self.settings.attributes
        names = [name for name, is_on in vars(wanted).items() if is_on and name != "biomes"]
        names += [f"biome_{layer}" for layer in biomes.LAYERS] * wanted.biomes
        return {name: self.map(name) for name in ["wetness"] * self.settings.erosion.enabled + names}

    def map(self, name: str) -> Field:
        """One of the float attributes."""
        s, window, cost = self.settings, self.window, 5 * self.window.samples
        if name.startswith("biome_"):
            return self._seamless(stage(attributes.biome, cost)(biomes.LAYERS.index(name[6:]), self.form, self.cover))
        if name == "slope":
            return self._seamless(stage(attributes.slope, 4 * cost)(self.land))
        if name == "water_depth":
            return stage(attributes.water_depth, cost)(s.size, self._sea_level, self.land)
        if s.erosion.enabled and name in {"wetness", "rapids"}:
            return cast("Field", piece(self.wet, name))
        if s.erosion.enabled and name == "flow":
            return stage(attributes.flow, 10 * cost)(s.seed, self.source.edges, self.land)
        if not self._is_eroded:
            return stage(attributes.blank)(window)
        if name == "hardness":
            return stage(np.ascontiguousarray)(piece(self.land, name))
        if name == "wear":
            return stage(attributes.wear, cost)(
                s.size, self.recipe.without_erosion.unsculpted(window), self.recipe.unsculpted(window)
            )
        field = stage(attributes.deposit, cost)(s.size, self.recipe.worn, self.land)
        return field if (mask := self.recipe.mask(window)) is None else stage(attributes.outside)(mask, field)


def _scaled(field: Field, datum: float, factor: float) -> Field:
    if not field.strides[0]:  # no water anywhere
        return field
    return (field + datum if datum else field) * factor

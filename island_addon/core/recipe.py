"""The steps from a source to a finished place, in order. Nothing is computed until one of the results is run.

source → features → erosion → finishing and sculpting → water → surface

Each method gives the land of any window after one step. Whatever needs to see far, such as a river, is decided
once for each domain on its coarse survey, and so is the same in every window. Costs are rough nanoseconds.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache, wraps
from typing import Any, TypeVar, cast

from .engine.stages import piece, slow_stage, stage
from .erosion import alluvium, gullies, valleys, wear
from .features import river_valley, site
from .finishing import shore, terraces
from .handwork import sculpting, sparing
from .hydrology import drainage, silt
from .inputs import Data
from .mosaic import mosaic
from .raster.grid import Field
from .raster.window import Layer, Window
from .sources.source import Source
from .state import Domain, Land, resized
from .surface import climate
from .tuning import Lakes, Valleys

T = TypeVar("T")


def _step(method: Callable[["Recipe", Window], T]) -> Callable[["Recipe", Window], T]:
    """Remembers its calls, since later steps ask for the same ones many times."""

    @wraps(method)
    def remembered(recipe: "Recipe", window: Window) -> T:
        if (key := (method, window)) not in recipe.calls:
            recipe.calls[key] = method(recipe, window)
        return cast("T", recipe.calls[key])

    return remembered


def _surveyed(method: Callable[["Recipe"], T]) -> "cached_property[T]":
    """Where a window lies in several domains, their surveys are joined."""

    def joined(recipe: "Recipe") -> T:
        if not recipe.neighbours:
            return method(recipe)
        surveys = (getattr(each, method.__name__) for each in recipe.neighbours)
        return cast("T", stage(mosaic)(recipe.extent, tuple(each.domain for each in recipe.neighbours), *surveys))

    return cached_property(joined)


class Recipe:
    def __init__(self, source: Source, domains: tuple[Domain, ...], extent: Window) -> None:
        self.source, self.settings, self.inputs, self.extent = source, source.settings, source.inputs, extent
        self.domain, self.survey = domains[0], domains[0].window
        self.neighbours = [_of_domain(source, each) for each in domains] if len(domains) > 1 else []
        self.calls: dict[Any, Any] = {}

    @staticmethod
    def of(source: Source, window: Window) -> "Recipe":
        domains = source.domains(window)
        return Recipe(source, domains, window) if len(domains) > 1 else _of_domain(source, domains[0])

    # Source and features

    @_step
    def _sourced(self, window: Window) -> Land:
        land = stage(Land.bare)(window, self.source.relief, self.source.ground(window))
        for layer in self.inputs.uplift:
            land = self._lifted(layer, window, land)
        return land

    @_step
    def uneroded(self, window: Window) -> Land:
        land = self._sourced(window)
        return self._with_valleys(river_valley.BEFORE_EROSION, self._sourced(self.survey), window, land)

    def _with_valleys(self, reach: float, survey: Land, window: Window, land: Land) -> Land:
        if not self.inputs.rivers:
            return land
        return stage(river_valley.with_valleys, 6 * window.samples)(self.inputs.rivers, reach, survey, land)

    @property
    def _has_features(self) -> bool:
        return bool(self.inputs.uplift or self.inputs.rivers)

    @cached_property
    def _featureless(self) -> "Recipe":
        return _of_domain(replace(self.source, inputs=replace(self.inputs, uplift=(), rivers=())), self.domain)

    def _bare_ground(self, window: Window) -> Field:
        """The same as `uneroded`, but where it can be, without the relief, so that Height does not plan anew."""
        return piece(self.uneroded(window), "ground") if self._has_features else self.source.ground(window)

    # Erosion

    @_surveyed
    def plan(self) -> valleys.Valleys:
        seed, ground, cost = self.settings.seed, self._bare_ground(self.survey), 350 * self.survey.samples
        if self._has_features:
            own = slow_stage(valleys.plan_valleys, cost)(seed, self.domain, True, ground)
            return stage(valleys.patched)(self.domain.edges, self._featureless.plan, own)
        if (planned := self.source.for_planning()) != self.source:
            return stage(valleys.regraded)(self.domain, _of_domain(planned, self.domain).plan, ground)
        return slow_stage(valleys.plan_valleys, cost)(seed, self.domain, self.source.keeps_layout, ground)

    @property
    def _first_plan(self) -> valleys.Valleys:
        """Before features and drawn heights, so that those move no lake."""
        return _of_domain(self._featureless.source.for_planning(), self.domain).plan

    @_surveyed
    def prospect(self) -> gullies.Prospect:
        return stage(gullies.prospect)(self.domain, self.plan)

    @_surveyed
    def worn(self) -> wear.Wear:
        s = self.settings
        return stage(wear.wear, 120 * self.survey.samples)(
            s.seed, s.erosion, s.rock, self.source.relief, self.domain, self.plan
        )

    def _is_surveyed(self, window: Window) -> bool:
        return window.cells <= self.survey.cells

    @_step
    def _detail(self, window: Window) -> Field | None:
        if window.cells > self.source.finest:
            return None
        coarser = self.source.coarser(window)
        return stage(gullies.source_detail, 5 * window.samples)(
            window, self._bare_ground(window), coarser, self._bare_ground(coarser)
        )

    @_step
    def _gullies(self, window: Window) -> gullies.Gullies:
        coarser = self.source.coarser(window)
        planned = self.plan if self._is_surveyed(coarser) else self._gullies(coarser)
        return slow_stage(gullies.cut_gullies, 60 * window.samples)(
            self.settings.seed, window, self.source.edges, planned, self._detail(window), self.prospect
        )

    @_step
    def _bedrock(self, window: Window) -> Layer:
        if self._is_surveyed(window):
            return stage(wear.bedrock)(self.worn)
        return stage(gullies.refined, 6 * window.samples)(
            self.settings.erosion.gullies,
            self._bedrock(self.source.coarser(window)),
            self._gullies(window),
            self._detail(window),
            self.worn,
        )

    @_step
    def eroded(self, window: Window) -> Land:
        if not self.settings.erosion.enabled:
            return self.uneroded(window)
        ceiling = self._bare_ground(window) if self.source.is_given else None
        return stage(alluvium.eroded, 12 * window.samples)(
            self.source.relief, self._bedrock(window), self.worn, ceiling
        )

    # Finishing and sculpting

    @_surveyed
    def coastal(self) -> shore.Coastal:
        land = self.uneroded(self.survey) if self.source.is_finished else self.eroded(self.survey)
        noise = self.source.variation("shelf", self.survey.halved())
        offing = stage(shore.survey_offing)(
            self.settings.shore.shelf, self.domain, noise, self._bare_ground(self.survey)
        )
        return self.source.sandiness(stage(shore.survey_coast)(self.settings.shore, self.domain, offing, land))

    @_step
    def _shaped(self, window: Window) -> Land:
        s = self.settings
        working = self.source.working(window) if s.erosion.enabled or not self.source.is_given else window
        land = self.eroded(working)
        if s.terraces.strength or s.terraces.plateau:
            land = stage(terraces.terraced, 6 * working.samples)(s.terraces, land)
        land = self.source.coast(working, land, self.coastal)
        return land if working == window else stage(resized)(window, land)

    @_step
    def _finished(self, window: Window) -> Land:
        """What the user has built or cut away has no say in how high the rest is."""
        land = self._shaped(window)
        return self.source.with_summit(self._featureless._shaped(self.survey) if self._has_features else land, land)

    @_step
    def _levelled(self, window: Window) -> Land:
        """Erosion may have dammed a drawn river, so its bed is cut again."""
        survey, sites = self._finished(self.survey), self.inputs.sites
        land = self._with_valleys(river_valley.AFTER_EROSION, survey, window, self._finished(window))
        if not sites:
            return land
        return stage(site.levelled, 4 * window.samples)(
            self.settings.sites.blend, self.source.datum, sites, self._site_depths, survey, land
        )

    @cached_property
    def _site_depths(self) -> tuple[Field, ...]:
        return stage(site.site_depths)(self.inputs.sites, self.survey)

    def _on_sites(self, window: Window) -> Field | None:
        return (
            stage(site.on_sites, 4 * window.samples)(self._site_depths, self.survey, window)
            if self.inputs.sites
            else None
        )

    def mask(self, window: Window) -> Field | None:
        return stage(sparing.mask_on)(self.inputs.erosion_mask, window) if self.inputs.erosion_mask else None

    @cached_property
    def _basins(self) -> Field:
        s, plan, sites = self.settings, self._first_plan, self._on_sites(self.survey)
        ground, area = piece(plan, "ground"), piece(plan, "area")
        return stage(silt.choose_basins)(s.seed, s.water.lakes, s.water.lake_size, self.domain, ground, area, sites)

    def _silt_in(self, domain: Domain) -> silt.Silt:
        land = self._levelled(domain.window)
        return stage(silt.survey_silt, 50 * domain.window.samples)(self.settings.seed, domain, self._basins, land)

    @_surveyed
    def _surveyed_silt(self) -> silt.Silt:
        return self._silt_in(self.domain)

    def _silt(self, window: Window) -> silt.Silt:
        """Where the survey's water slips between two corners, a finer grid has a dam."""
        finer = self.source.closer_look(window)
        return self._silt_in(Domain(finer, self.source.edges)) if finer else self._surveyed_silt

    @_step
    def unsculpted(self, window: Window) -> Land:
        if self.source.is_finished:
            return self._sourced(window)
        land = self._levelled(window)
        if not self.settings.erosion.enabled:
            return land
        deepest = (
            Lakes.IMPORT_SILT if self.source.is_given else Valleys.DEEP_HOLLOW if self.source.keeps_layout else math.inf
        )
        silted = stage(silt.silted, 5 * window.samples)(deepest, self._silt(window), land)
        if (sites := self._on_sites(window)) is not None:
            silted = stage(sparing.spared, 2 * window.samples)(sites, land, silted)
        if (mask := self.mask(window)) is None:
            return silted
        return stage(sparing.spared, 5 * window.samples)(mask, self.without_erosion.unsculpted(window), silted)

    @cached_property
    def without_erosion(self) -> "Recipe":
        return _of_domain(self.source.without_erosion(), self.domain)

    def lift(self, layer: Data, window: Window) -> Field:
        fixed_size = self.settings.size if self.source.has_fixed_heights else 0
        return stage(sculpting.lift_of, 3 * window.samples)(layer, fixed_size, self.source.edges, window.shape)

    def _lifted(self, layer: Data, window: Window, land: Land) -> Land:
        return stage(sculpting.lifted, window.samples)(self.lift(layer, window), land)

    def sculpted(self, window: Window, count: int | None = None) -> Land:
        """With so many of the layers, or all."""
        land = self.unsculpted(window)
        for number, layer in enumerate(self.inputs.sculpting[:count]):
            own = self.source.window(max(layer.values.shape[:2]))
            if own != window and sculpting.smooths(layer) and not self.source.is_finished:
                land = stage(sculpting.smoothed, 4 * window.samples)(layer, self.sculpted(own, number), land)
            land = self._lifted(layer, window, land)
        return land

    # Water

    def _with_beds(self, window: Window) -> Land:
        land = self.sculpted(window)
        return land if (beds := self.source.lake_beds(window)) is None else stage(silt.deepened)(beds, land)

    @cached_property
    def drainages(self) -> tuple[drainage.Drainage, ...]:
        s, survey = self.settings, self.survey
        if self.neighbours or not s.erosion.enabled:
            return tuple(found for each in self.neighbours for found in each.drainages)
        buried, springs = None, cast("tuple[complex, ...]", ())
        if not self.source.is_finished:
            buried = stage(silt.buried)(self._finished(survey), self.unsculpted(survey))
        if self.inputs.rivers:
            springs = stage(river_valley.springs)(
                self.inputs.rivers, self.unsculpted(survey) if self.source.is_finished else self._finished(survey)
            )
        return (
            slow_stage(drainage.survey_drainage, 130 * survey.samples)(
                s.seed, s.water, self.domain, springs, buried, self._with_beds(survey)
            ),
        )

    def _held(self, window: Window) -> list[Field]:
        """Masks of the ground that is the user's, which rivers run over and do not cut."""
        if self.source.is_finished:
            return [stage(sparing.everywhere)(window)]
        lifts = [self.lift(each, window) for each in self.inputs.sculpting]
        masks = self.mask(window), self._on_sites(window), stage(sculpting.touched)(*lifts) if lifts else None
        return [each for each in masks if each is not None]

    @_step
    def watered(self, window: Window) -> drainage.Watered:
        land = self.sculpted(window)
        if not self.drainages:
            return stage(drainage.dry)(land)
        wet = slow_stage(drainage.watered, 10 * window.samples + 1e6)(
            self.source.edges, self._with_beds(window), *self.drainages
        )
        for held in self._held(window):
            wet = stage(drainage.uncut, 3 * window.samples)(held, land, wet)
        return wet

    # Climate; `outputs.py` goes on from here

    @_surveyed
    def moisture(self) -> Layer:
        biomes, noise = self.settings.biomes, self.source.variation("moisture", self.survey.halved())
        return stage(climate.moisture_pattern)(
            biomes.wind_direction, biomes.rain_shadow, self.domain, noise, self.sculpted(self.survey)
        )


def _new(source: Source, domain: Domain) -> Recipe:
    return Recipe(source, (domain,), domain.window)


# A world needs many at a time. Those with the user's arrays would keep them all in memory.
_many, _few = lru_cache(maxsize=64)(_new), lru_cache(maxsize=8)(_new)


def _of_domain(source: Source, domain: Domain) -> Recipe:
    return (_few if any(vars(source.inputs).values()) else _many)(source, domain)

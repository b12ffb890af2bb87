"""Wears a domain down by the sliders' amounts, along the valleys that were planned for it."""

import math
from typing import NamedTuple

import numpy as np

from ..params.settings import Erosion, Rock
from ..raster.arithmetic import clamp, mix, positive, ramp, smoothstep
from ..raster.edges import Edges
from ..raster.filters import dilate, soften, softened, steepness
from ..raster.grid import Field
from ..raster.window import Layer, Window
from ..state import Domain
from ..tuning import Floors
from ..tuning import Rock as RockTuning
from . import hardness
from .glaciers import troughs
from .valleys import Valleys
from .weathering import weather


class Wear(NamedTuple):
    """What finer grids need to know of the worn land."""

    window: Window
    bedrock: Field
    floor: Field  # the surface of the alluvium, which goes on under the hills
    scree: Field  # thickness
    worn: Field  # the most that ground nearby has changed
    bedding: Field
    exposure: Field  # how far the beds stand out
    patches: Field


def wear(seed: int, erosion: Erosion, rock: Rock, relief: float, domain: Domain, plan: Valleys) -> Wear:
    source, edges = plan.uneroded, domain.edges
    strength = hardness.rock_strength(seed, domain)
    patches = smoothstep(*RockTuning.PATCHES, strength) * ramp(0.03, 0.15, source) * rock.patches
    planned = source - plan.ground
    cut = _scaled(planned, source, 2 * erosion.valleys)
    cut += (planned - softened(edges, planned)) * (erosion.gullies - erosion.valleys)  # those of this grid's scale
    bedrock = source - np.minimum(cut, 0.97 * positive(source))
    rounding = ramp(*Floors.ROUNDED, source) * ramp(0, 0.02, source) * min(1, 2 * erosion.valleys)
    bedrock = mix(bedrock, softened(edges, positive(bedrock), 2), rounding)

    # Hard rock keeps some of what soft rock loses. A river still cuts through it, in a gorge with a step.
    spared = positive(cut) * RockTuning.MOST_SPARED / (positive(cut) + RockTuning.MOST_SPARED) * patches
    channel = smoothstep(0.3 * Floors.CHANNEL_AREA[0], 2 * Floors.CHANNEL_AREA[0], plan.area)
    bedrock, floor = _with_floors(erosion.floors, domain, plan, bedrock + spared * RockTuning.CHANNEL_HARDNESS)
    bedrock += spared * (1 - channel) * (1 - RockTuning.CHANNEL_HARDNESS)
    bedrock, scree = weather(seed, erosion, relief, domain, bedrock)
    if source.min() < 0:
        bedrock, floor = _with_coast(erosion, domain, plan, bedrock, floor)

    exposure = np.maximum(_exposure(erosion.valleys, rock.beds, domain, plan, strength), spared * (12 * rock.beds))
    # Where a slider moves the ground fast, ledges would make it jump.
    exposure = clamp(np.minimum(exposure, 0.66 / (np.abs(planned) + 1e-3) - 1))
    bedding = hardness.bedding(seed, rock.dip, relief, domain)
    fields = bedrock, floor, scree, worn_nearby(edges, source, bedrock), bedding, exposure, patches
    return Wear(domain.window, *map(edges.joined, fields))


def _with_floors(amount: float, domain: Domain, plan: Valleys, bedrock: Field) -> tuple[Field, Field]:
    """The bedrock, planed at the foot of its slopes, and the floors."""
    edges, is_land = domain.edges, plan.uneroded > 0
    # Each floor takes its level from the lowest ground nearby.
    nearness = is_land / np.square(positive(plan.ground - plan.bed) + 0.01) + 1e-3
    total = softened(edges, nearness, 4)
    thickness = np.minimum(np.sqrt(plan.bed_area) * Floors.THICKNESS[0], np.float32(Floors.THICKNESS[1]))
    level = positive(plan.bed + bedrock - plan.ground)
    level += np.minimum(2 * thickness, 1.2 * level) * amount
    floor = softened(edges, level * nearness, 4) / total - 0.002 - 0.03 * (1 - amount) ** 6
    thickness = softened(edges, thickness * nearness, 4) / total
    floor = np.minimum(floor, softened(edges, bedrock) + thickness * (2 * amount))  # nor does it spill over a divide
    reach = thickness * (Floors.PLANATION * amount) + 1e-5
    above = positive(bedrock - floor)
    planed = bedrock - above * np.exp(-np.square(above / reach)) * (is_land * np.float32(0.85))
    # Sediment does not stay on a steep bed.
    return planed, floor - positive(
        steepness(softened(edges, plan.ground, 4)) * domain.window.cells - Floors.STEEPEST
    ) * 0.025


def _with_coast(erosion: Erosion, domain: Domain, plan: Valleys, bedrock: Field, floor: Field) -> tuple[Field, Field]:
    source, edges = plan.uneroded, domain.edges
    # The shallows are worn like the land beside them, or on finer grids the coast would follow this one's cells.
    left = (softened(edges, positive(bedrock), 3) + 2e-4) / (softened(edges, positive(source), 3) + 2e-4)
    across = source * np.minimum(left, np.float32(1))
    bedrock, floor = np.where(source > 0, bedrock, across), np.minimum(floor, 2.5 * across)
    is_large = smoothstep(0.5 * Floors.CHANNEL_AREA[0], 1.5 * Floors.CHANNEL_AREA[1], plan.bed_area)
    drowned = softened(edges, is_large * ramp(0.06, 0, plan.ground - plan.bed), 2) * ramp(0.3, 0.05, source)
    sinking = drowned * (Floors.INLET_DEPTH[0] * math.pow(erosion.inlets, Floors.INLET_DEPTH[1]))
    if erosion.fjords:
        sinking += troughs(erosion.fjords, domain, plan) * (positive(bedrock) + 0.07)
    return bedrock - sinking, floor - 1.1 * sinking


def _exposure(valleys: float, beds: float, domain: Domain, plan: Valleys, strength: Field) -> Field:
    """Beds show on slopes that erosion has cut, and at middling settings only where the rock is strong."""
    slope = softened(domain.edges, steepness(plan.ground), 2) * domain.window.cells
    exposure = ramp(*RockTuning.EXPOSURE, slope) * ramp(0.02, 0.08, plan.ground) * ramp(1, 0.85, plan.uneroded)
    exposure *= mix(ramp(*RockTuning.OUTCROPS, strength) * 2, 1, beds**2) * beds
    return exposure * clamp(0.35 + 12 * np.abs(plan.uneroded - plan.ground) * min(1, 2 * valleys))


def worn_nearby(edges: Edges, source: Field, ground: Field) -> Field:
    return edges.filtered(lambda each: soften(dilate(each, 2)), np.abs(source - ground), 3)


def bedrock(worn: Wear) -> Layer:
    return Layer(worn.window, worn.bedrock)


def _scaled(cut: Field, source: Field, amount: float) -> Field:
    """Beyond the plan, each further share is taken from what is left, so valleys never reach the sea's level."""
    if amount <= 1:
        return cut * amount
    left = 1 - positive(cut) / (positive(source) + 1e-6)
    result: Field = cut + (source - cut) * (1 - positive(left) ** (0.7 * (amount - 1))) * (source > 0)
    return result

"""Wears a domain down by the sliders' amounts, along the valleys that were planned for it."""

from typing import NamedTuple

import numpy as np

from ..params.settings import Erosion, Rock
from ..raster.arithmetic import clamp, mix, positive, ramp, smoothstep
from ..raster.edges import Edges
from ..raster.filters import dilate, soften, steepness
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
    source = plan.uneroded

    def softened(field: Field, passes: int = 1) -> Field:
        return domain.edges.filtered(lambda each: soften(each, passes), field, passes)

    channel = smoothstep(0.3 * Floors.CHANNEL_AREA[0], 2 * Floors.CHANNEL_AREA[0], plan.area)
    strength = hardness.rock_strength(seed, domain)
    patches = smoothstep(*RockTuning.PATCHES, strength) * ramp(0.03, 0.15, source)
    planned = source - plan.ground
    cut = _scaled(planned, source, 2 * erosion.valleys)
    cut += (planned - softened(planned)) * (erosion.gullies - erosion.valleys)  # the gullies of this grid's own scale
    spared = positive(cut) * RockTuning.MOST_SPARED / (positive(cut) + RockTuning.MOST_SPARED)
    cut -= spared * patches * (1 - channel * (1 - RockTuning.CHANNEL_HARDNESS)) * rock.patches
    bedrock = source - np.minimum(cut, 0.97 * positive(source))
    rounding = ramp(*Floors.ROUNDED, source) * ramp(0, 0.02, source) * min(1, 2 * erosion.valleys)
    bedrock = mix(bedrock, softened(bedrock, 2), rounding * (1 - patches * rock.patches))
    bedrock, scree = weather(seed, erosion, relief, domain, bedrock)

    # Each floor takes its level from the lowest ground nearby.
    nearness = (source > 0) / np.square(positive(plan.ground - plan.bed) + 0.01) + 1e-3
    thickness = np.minimum(np.sqrt(plan.bed_area) * Floors.THICKNESS[0], np.float32(Floors.THICKNESS[1]))
    level = positive(plan.bed + bedrock - plan.ground)
    floor = level + np.minimum(thickness * (2 * erosion.floors), 1.2 * erosion.floors * level)
    floor = softened(floor * nearness, 4) / softened(nearness, 4) - 0.002 - 0.03 * (1 - erosion.floors) ** 6
    floor = np.minimum(floor, 3 * source)
    # A river also planes the foot of the slopes beside it.
    above = positive(bedrock - floor)
    reach = softened(thickness * nearness, 4) / softened(nearness, 4) * (Floors.PLANATION * erosion.floors) + 1e-5
    bedrock = bedrock - above * np.exp(-np.square(above / reach)) * (0.85 * (source > 0))

    if source.min() < 0:
        drowned = softened(
            smoothstep(0.5 * Floors.CHANNEL_AREA[0], 1.5 * Floors.CHANNEL_AREA[1], plan.bed_area)
            * ramp(0.06, 0, plan.ground - plan.bed),
            2,
        )
        sinking = drowned * ramp(0.3, 0.05, source) * (Floors.INLET_DEPTH[0] * erosion.inlets ** Floors.INLET_DEPTH[1])
        if erosion.fjords:
            sinking = sinking + troughs(erosion.fjords, domain, plan) * (positive(bedrock) + 0.07)
        bedrock, floor = bedrock - sinking, floor - 1.1 * sinking

    slope = softened(steepness(plan.ground), 2) * domain.window.cells
    exposure = ramp(*RockTuning.EXPOSURE, slope) * ramp(0.02, 0.08, plan.ground) * ramp(1, 0.85, source) * rock.beds
    exposure *= mix(ramp(*RockTuning.OUTCROPS, strength) * 2, 1, rock.beds**2)
    exposure *= np.minimum(0.35 + 12 * np.abs(planned) * min(1, 2 * erosion.valleys), 1)  # erosion brings the beds out
    bedding = hardness.bedding(seed, rock.dip, relief, domain)
    fields = (
        bedrock,
        floor,
        scree,
        worn_nearby(domain.edges, source, bedrock),
        bedding,
        clamp(exposure),
        patches * rock.patches,
    )
    return Wear(domain.window, *map(domain.edges.joined, fields))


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

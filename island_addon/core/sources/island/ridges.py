"""The mountain skeleton: a branching walk, drawn as ridges combined by max. Lengths are in halves of the size."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...engine.seeds import stream
from ...fields.patterns import pattern
from ...params.settings import Ridges
from ...raster.edges import Edges
from ...raster.grid import Field, Points, Reals
from ...raster.resampling import interpolate
from ...raster.strokes import draw
from ...raster.window import Window
from ...tuning import Island as Tuning
from .layout import Layout

REACH = 3.2  # in widths; a ridge is down to one percent there


class Generation(NamedTuple):
    starts: Points
    ends: Points
    start_heights: Reals
    end_heights: Reals


def walk(
    seed: int,
    ridges: Ridges,
    layout: Layout,
    radius: float,
    plains: float,
    drawn: Generation | None = None,
    number: int = 0,
) -> Iterator[Generation]:
    """Breadth first, so a small budget drops twigs and never a main ridge. `number` is that of a drawn ridge."""
    random = stream(seed, "ridges", *[number] * bool(drawn))
    tips = np.array([-layout.lowland_side * radius * 0.3 * plains])
    headings, heights = random.uniform(0, math.tau, 1), np.ones(1)
    budget = ridges.node_budget
    if drawn:
        yield drawn
        # Side ridges leave a drawn one to the left and the right by turns.
        sides = np.where(np.arange(len(drawn.ends)) % 2, 0.5, -0.5) * math.pi
        tips, headings, heights = drawn.ends, np.angle(drawn.ends - drawn.starts) + sides, 0.85 * drawn.end_heights
    for depth in range(bool(drawn), ridges.depth + 1):
        branches = 1 if drawn and depth == 1 else ridges.branches
        count = min(len(tips) * branches, budget)
        if not count:
            return
        budget -= count
        fork, parent = np.divmod(np.arange(count), len(tips))
        turn, stride, rise = random.uniform(-1, 1, (count, 3)).T
        fan = math.tau if depth == 0 else 3.4
        headings = headings[parent] + (fork - (branches - 1) / 2 + 0.4 * turn) * (fan / ridges.branches)
        lengths = 0.48 * radius * ridges.decay**depth * (1 + 0.5 * layout.stray * stride)
        starts, start_heights = tips[parent], heights[parent]
        tips = starts + lengths * np.exp(1j * headings)
        # Main ridges may climb to summits of their own; side ridges always fall.
        fall = math.sqrt(ridges.decay) if depth == 0 else ridges.decay
        heights = start_heights * fall * (1 + (0.2 + 0.25 * rise if depth == 0 else 0.1 + 0.3 * rise) * layout.stray)
        yield Generation(starts, tips, start_heights, heights)


def ridge_field(
    seed: int,
    ridges: Ridges,
    layout: Layout,
    radius: float,
    plains: float,
    drawn: tuple[Generation, ...] | None,
    side: int,
) -> Field:
    """Heights near 1 at the root. The max is taken on logarithms, so one exp serves all."""
    window, log_height = Window.centred(side), np.full((side, side), -20, np.float32)
    # Each drawn ridge has a walk of its own, so that editing one leaves the others alone.
    share = ridges.updated({"node_budget": max(1, ridges.node_budget // len(drawn))}) if drawn else ridges
    for number, spine in enumerate(drawn or [None]):
        for depth, generation in enumerate(walk(seed, share, layout, radius, plains, spine, number)):
            width = (
                ridges.width * radius / 0.72 * ridges.decay ** (0.6 * depth) * (1.15 if drawn else Tuning.RIDGE_SPREAD)
            )
            saddle = 1.3 * layout.stray * (depth == 0 and not drawn)
            _draw_generation(log_height, window, generation, layout, max(width, 2 / side) / 2, saddle)
    if drawn:
        return np.exp(log_height)
    east, north = (
        pattern(seed, f"crests {each}", window, Edges.SEA, (3, 18, 7)) * Tuning.RIDGE_WANDER for each in "xy"
    )
    places = np.arange(side, dtype=np.float32)
    return np.exp(interpolate(log_height, places + east, places[:, None] + north))


def _draw_generation(
    log_height: Field, window: Window, generation: Generation, layout: Layout, width: float, saddle: float
) -> None:
    first, last = np.log(np.array(generation[2:], np.float32))[..., None, None]

    def profile(batch: slice, along: Field, distance2: Field) -> Field:
        """Straight flanks from a sharp crest, which flare out into foothills."""
        climb, distance = last[batch] - first[batch], np.sqrt(distance2) * (1 / width)
        crest = along * (climb - saddle * (1 - along)) if saddle else along * climb
        result: Field = first[batch] + crest - distance * (0.62 + 0.25 * distance)
        return result

    starts, ends = (layout.stretched(each) / 2 for each in generation[:2])
    draw(log_height, window, starts, ends, REACH * width, profile)

"""The mountain skeleton: a branching walk, drawn as Gaussian ridges combined by max."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...engine.seeds import stream
from ...params.settings import Ridges
from ...raster.grid import Field, Reals
from ...raster.strokes import Points, draw
from .layout import Layout

REACH = 2.3  # in widths; the Gaussian is down to half a percent there


class Generation(NamedTuple):
    starts: Points
    ends: Points
    start_heights: Reals
    end_heights: Reals


def walk(
    seed: int, ridges: Ridges, layout: Layout, radius: float, plains: float, drawn: Generation | None = None
) -> Iterator[Generation]:
    """Breadth first, so a small budget drops twigs and never a main ridge."""
    random = stream(seed, "ridges")
    tips = np.array([-layout.lowland_side * radius * 0.3 * plains])
    headings, heights = random.uniform(0, math.tau, 1), np.ones(1)
    budget = ridges.node_budget
    if drawn:
        yield drawn
        # Side ridges leave a drawn one to the left and the right by turns.
        sides = np.where(np.arange(len(drawn.ends)) % 2, 0.5, -0.5) * math.pi
        tips, headings, heights = drawn.ends, np.angle(drawn.ends - drawn.starts) + sides, drawn.end_heights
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
    seed: int, ridges: Ridges, layout: Layout, radius: float, plains: float, drawn: Generation | None, resolution: int
) -> Field:
    """Heights near 1 at the root. The max is taken on logarithms, so one exp serves all."""
    log_height = np.full((resolution, resolution), -20, np.float32)
    for depth, generation in enumerate(walk(seed, ridges, layout, radius, plains, drawn)):
        width = max(ridges.width * radius / 0.72 * ridges.decay ** (0.6 * depth), 2 / resolution)
        _draw_generation(log_height, generation, layout, width, saddle=1.3 * layout.stray * (depth == 0 and not drawn))
    return np.exp(log_height)


def _draw_generation(log_height: Field, generation: Generation, layout: Layout, width: float, saddle: float) -> None:
    first, last = np.log(np.array(generation[2:], np.float32))[..., None, None]

    def profile(batch: slice, along: Field, distance2: Field) -> Field:
        climb = last[batch] - first[batch]
        crest = along * (climb - saddle * (1 - along)) if saddle else along * climb
        result: Field = first[batch] + crest - distance2 * (1 / width**2)
        return result

    draw(log_height, layout.stretched(generation.starts), layout.stretched(generation.ends), REACH * width, profile)

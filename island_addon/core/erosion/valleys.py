"""Lays out the valleys of a domain: rivers graded to their steady state, between slopes at their limit.

No slider reaches this. The sliders only scale what it finds, so they morph the land and never reshuffle it.
"""

from typing import NamedTuple

import numpy as np

from ..engine.steps import Steps
from ..fields.patterns import pattern
from ..hydrology.flow import Flow
from ..raster.arithmetic import between, mix, positive, ramp, smoothstep
from ..raster.edges import Edges
from ..raster.filters import blurs, dilate, soften, softened, steepness
from ..raster.grid import Field, Mask
from ..raster.indexing import indices_of
from ..raster.resampling import interpolate, resample
from ..raster.window import Window
from ..state import Domain
from ..tuning import Floors
from ..tuning import Valleys as Tuning
from .landslides import slide
from .stream_power import graded_slopes


class Valleys(NamedTuple):
    window: Window
    uneroded: Field
    ground: Field
    area: Field  # that drains through each cell
    bed: Field  # the level of the channel that each cell drains to
    bed_area: Field  # and that channel's area


class _Setting(NamedTuple):
    """What every grid's grading needs. The fields are smooth."""

    domain: Domain
    fills_hollows: bool
    base: float  # the level that rivers grade to
    hillslope: Field
    channel_area: Field
    sinks: Field | None  # above 0.5 in hollows that stay


def plan_valleys(seed: int, domain: Domain, keeps_layout: bool, uneroded: Field) -> Steps[Valleys]:
    whole, edges = domain.window, domain.edges
    half = whole.halved()
    setting = _setting(seed, domain, keeps_layout, uneroded)
    source = uneroded - setting.base
    # The coarse grids are skewed, since streams on any grid favour its axes.
    skew = _skew(seed, half, edges)
    hillslope, channel_area = (_moved(each, skew, edges) for each in (setting.hillslope, setting.channel_area))
    sinks = None if setting.sinks is None else _moved(setting.sinks, skew, edges)
    skewed = setting._replace(hillslope=hillslope, channel_area=channel_area, sinks=sinks)
    coarse, share = _moved(resample(source, half.shape, cubic=False), skew, edges), np.ones((2, 2), np.float32)
    for window, rounds in zip((half.halved(), half), Tuning.ROUNDS, strict=False):
        base = resample(coarse, window.shape, cubic=False)
        ground, _ = yield from _graded(seed, skewed, window, base, share, rounds)
        share = _share(ground, base)
    undo = -skew
    for _ in range(2):
        undo = -np.array([_moved(each, undo, edges) for each in skew])
    share = _moved(
        resample(share, whole.shape), np.array([2 * resample(each, whole.shape, cubic=False) for each in undo]), edges
    )
    ground, flow = yield from _graded(seed, setting, whole, source, share, Tuning.ROUNDS[-1])
    ground = _with_summits(domain, source, ground) + setting.base
    if keeps_layout:
        # Its peaks stay, and so does its border, beyond which nothing is known.
        share = (1 - _around_summits(domain, uneroded)) * smoothstep(0, Tuning.BORDER, _inside(whole))
        ground = uneroded - positive(uneroded - ground) * share * Tuning.GIVEN_WEAR
    area = flow.counts * whole.cells**-2
    channel = smoothstep(*Floors.CHANNEL_AREA, np.minimum(area, flow.counts * (Floors.CHANNEL_AREA[0] / 3)))
    channel[flow.ends] = 1
    bed, bed_area = (flow.paths.solve(channel * each, 1 - channel) for each in (flow.take(ground), area))
    return Valleys(
        whole, uneroded, ground, flow.grid(area), flow.grid(bed, np.minimum(0.5 * ground, ground)), flow.grid(bed_area)
    )


def stretched(plan: Valleys, uneroded: Field) -> Valleys:
    """The same valleys, in land with the same coast and other heights."""
    gain = (np.abs(uneroded) + 1e-6) / (np.abs(plan.uneroded) + 1e-6)
    return plan._replace(uneroded=uneroded, ground=plan.ground * gain, bed=plan.bed * gain)


def regraded(domain: Domain, plan: Valleys, uneroded: Field) -> Valleys:
    """As `stretched`, and with the summits that the other heights have."""
    plan = stretched(plan, uneroded)
    return plan._replace(ground=_with_summits(domain, uneroded, _with_summits(domain, uneroded, plan.ground)))


def patched(edges: Edges, plain: Valleys, featured: Valleys) -> Valleys:
    """The featured land's valleys near its features, and further off those that were there without them."""
    changed = smoothstep(0.002, 0.02, np.abs(featured.uneroded - plain.uneroded))
    share = edges.filtered(lambda each: soften(dilate(each, 3), 4), changed, 7)
    plain = stretched(plain, featured.uneroded)
    return Valleys(plain.window, *(mix(old, new, share) for old, new in zip(plain[1:], featured[1:], strict=True)))


def _setting(seed: int, domain: Domain, keeps_layout: bool, uneroded: Field) -> _Setting:
    half, base = domain.window.halved(), 0.0
    sinks = None
    if keeps_layout:  # its heights are real, so the sea may lie far below all of it
        base = max(float(uneroded.min()), 0)
        flow = Flow(uneroded, uneroded > 0, domain, seed)
        depth = flow.grid(flow.levels - flow.take(uneroded))
        if depth.max() > Tuning.DEEP_HOLLOW:
            sinks = resample(dilate(depth, 1), half.shape, cubic=False) * (0.5 / Tuning.DEEP_HOLLOW)
    land = positive(resample(uneroded, half.shape, cubic=False) - base)
    (slope,), (height,) = (
        blurs(each, domain.edges, 0.03 * half.cells) for each in (steepness(land) * half.cells, land)
    )
    least, by_height, by_slope = Tuning.HILLSLOPE
    limit = least + by_height * height + by_slope * slope
    limit = limit / np.cbrt(1 + (limit / Tuning.STEEPEST) ** 3)
    limit = np.maximum(limit, slope) if keeps_layout else limit
    return _Setting(
        domain,
        not keeps_layout,
        base,
        limit,
        Tuning.CHANNEL_AREA[0] + Tuning.CHANNEL_AREA[1] * positive(height) ** Tuning.CHANNEL_POWER,
        sinks,
    )


def _graded(
    seed: int, setting: _Setting, window: Window, source: Field, share: Field, rounds: int
) -> Steps[tuple[Field, Flow]]:
    """`share` is how much of the source's height the coarser grid left."""
    domain, edges = setting.domain, setting.domain.edges
    hillslope = resample(setting.hillslope, window.shape, cubic=False) * (1 / window.cells)
    ground = np.where(source > 0, source * between(resample(share, window.shape).copy(), 0.02, 1), source)
    # Without bumps, streams run side by side and never join.
    spectrum, by_slope, by_limit = Tuning.BUMPS
    room = np.minimum(by_slope * steepness(ground) + by_limit * hillslope, 0.2 * positive(ground))
    ground = edges.joined(ground + pattern(seed, f"bumps {window.cells:.0f}", window, edges, spectrum) * room)
    dry: Mask = source > (-setting.base if setting.base else 0)
    if setting.sinks is not None:
        dry &= resample(setting.sinks, window.shape, cubic=False) < 0.5
    channel_cells = resample(setting.channel_area, window.shape, cubic=False) * window.cells**2
    walls = domain.walls(window.shape)
    for number in range(rounds):
        flow = Flow(
            ground, dry, domain, seed + number, drained=number == (rounds - 1 if window == domain.window else 0)
        )
        yield 0.5
        bound, ends = flow.take(source), indices_of(flow.ends)
        relative_area = 1 + (flow.counts - 0.5) / flow.take(channel_cells)
        rise = (
            flow.take(hillslope) * flow.distances() * graded_slopes(relative_area, Tuning.HEAD_SLOPE, Tuning.CONCAVITY)
        )
        below = positive(flow.heights_below(ends))
        if not setting.fills_hollows:  # where a river leaves the land that was given, that land is its base
            below = np.where(below > 0, bound[ends], below)
        elif edges is not Edges.SEA:
            depth, half_area = Tuning.EXIT_DEPTH
            counts = flow.counts[ends]
            below = np.minimum(below, bound[ends] * (1 - depth * counts / (counts + half_area * window.cells**2)))
        bound[ends] = np.minimum(bound[ends], below + rise[ends])
        target = flow.grid(levels := flow.paths.lowest(bound, rise), source)
        if setting.fills_hollows and window == domain.window:  # with plains that slope toward their outlets
            plains = flow.grid(-flow.paths.lowest(-levels, rise * -Tuning.AGGRADED_SLOPE), source)
            smooth = softened(edges, plains, 2)
            target = np.maximum(target, mix(target, smooth, ramp(0, 0.01, plains - target)))
        if walls is not None:  # the far side of a divide is worn like this one
            own = (~walls).astype(np.float32)
            worn = soften(_share(target, source) * own, 3) / (soften(own, 3) + 1e-6)
            target = np.where(walls & (source > 0), source * np.maximum(worn, np.float32(0.5)), target)
        limits = edges.padded(hillslope, 3)
        target = edges.cropped(slide(slide(edges.padded(target, 3), limits), limits), 3)
        ground = mix(ground, target, Tuning.RELAXATION)
    return ground, flow


def _share(ground: Field, source: Field) -> Field:
    """At the coast both are next to nothing, so there it eases to a usual value."""
    land = positive(source)
    result: Field = (ground * land + 0.7e-4) / (land * land + 1e-4)
    return result


def _with_summits(domain: Domain, source: Field, ground: Field) -> Field:
    """Uplift keeps pace with erosion, so that every summit has its source's height and owes nothing to any other."""
    reach = _summit_reach(domain)

    def tops(field: Field) -> Field:
        return domain.edges.filtered(lambda each: dilate(each, reach), positive(field), reach)

    wanted, found = tops(source), tops(ground)
    gain = 1 + ((wanted + 0.05) / (found + 0.05) - 1) * smoothstep(0.12, 0.5, wanted)
    gain = softened(domain.edges, np.minimum(gain, np.float32(3)), reach)
    gain = 1 + (gain - 1) * ramp(Tuning.CRAGS, 1, ground / (found + 1e-6))
    return np.where(source > 0, ground * gain, source)


def _around_summits(domain: Domain, ground: Field) -> Field:
    """1 on each peak. The rim of a plateau is none."""

    def find(ground: Field) -> Field:
        tops = (ground == dilate(ground, reach)).astype(np.float32)
        return soften(dilate(tops * (soften(tops) < 0.6) * (ground > 0.2), 2), 2)

    reach = _summit_reach(domain)
    return domain.edges.filtered(find, ground, reach + 5)


def _summit_reach(domain: Domain) -> int:
    return max(2, round(Tuning.SUMMIT_REACH * domain.window.cells))


def _skew(seed: int, window: Window, edges: Edges) -> Field:
    """East and north, in cells. It fades out toward the edges, so that the grid maps onto itself."""
    spectrum, cells = Tuning.SKEW
    fade = np.minimum(_inside(window) * (cells / 4), np.float32(cells))
    return np.array([pattern(seed, f"skew {each}", window, edges, spectrum) * fade for each in "xy"])


def _inside(window: Window) -> Field:
    """Cells from the nearest edge."""
    rows, columns = (np.minimum(np.arange(side), np.arange(side)[::-1]).astype(np.float32) for side in window.shape)
    return np.minimum(rows[:, None], columns)


def _moved(field: Field, shift: Field, edges: Edges) -> Field:
    rows, columns = (np.arange(side, dtype=np.float32) for side in field.shape)
    return edges.joined(interpolate(field, columns + shift[0], rows[:, None] + shift[1]))

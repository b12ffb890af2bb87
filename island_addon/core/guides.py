"""What each kind of guide does to the land."""

from collections.abc import Callable, Iterator

import numpy as np

from .inputs import Lines
from .raster.arithmetic import mix, positive, smoothstep
from .raster.curves import cells_under, depth_inside, evenly, flat
from .raster.grid import REFERENCE, Field, banded
from .raster.resampling import resample, resampled
from .raster.strokes import Points, draw
from .sources.island.ridges import Generation

BANK = 0.05  # width of the slope around a level site
APRONS = 0.06, 0.4  # what blending adds to that, below the site and above it


def drawn_coast(coasts: Lines) -> Field:
    """Like the Fourier coast's `inland`: 0 on the line, and near 1 furthest from it."""
    depth = depth_inside([line.values for line in coasts], REFERENCE)
    if depth[8:-8, 8:-8].max() < 0.01:
        raise ValueError(
            "The drawn coast encloses no land on the grid. Move it over the island, widen it, or delete it"
        )
    return depth * (1 / max(1.3 * float(depth.max()), 0.3))


def frayed(amplitude: float, inland: Field, detail: Field) -> Field:
    """The detail field moves the line a little, at every scale."""
    return banded(lambda detail, inland: inland + detail * (0.14 * amplitude), detail, resampled(inland, len(detail)))


def backbone(inland: Field, ridges: Field) -> Field:
    """The walk knows nothing of a drawn coast, so the land also rises toward its own middle."""
    return 0.45 * ridges + 1.1 * positive(resample(inland, len(ridges))) ** 2


def spines(ridges: Lines) -> Generation | None:
    """The drawn ridges as a generation of the walk. Only the ratios of their heights count."""
    lines = [evenly(line.values, 0.08) for line in ridges]
    starts, ends = np.concatenate([line[:-1] for line in lines]), np.concatenate([line[1:] for line in lines])
    seen = np.abs(starts[:, :2] + ends[:, :2]).max(1) < 2
    if not seen.any():
        raise ValueError("The drawn ridges lie outside the grid. Move them over the island, or delete them")
    starts, ends = starts[seen], ends[seen]
    top = max(starts[:, 2].max(), ends[:, 2].max())
    first, last = (np.maximum(each[:, 2] / top, 0.05) if top > 1e-4 else np.ones(len(each)) for each in (starts, ends))
    return Generation(flat(starts), flat(ends), first, last)


def _downhill(rivers: Lines, reference: Field) -> Iterator[tuple[Points, Field]]:
    """Each course from its higher end, with a bed that only ever falls."""
    for line in rivers:
        points = flat(evenly(line.values, 0.03))
        # A hand draws smoother lines than a river takes.
        station = np.arange(len(points))
        points = points + 1j * np.gradient(points) * (0.3 * np.sin(1.1 * station) + 0.3 * np.sin(0.47 * station))
        points = points[np.maximum(np.abs(points.real), np.abs(points.imag)) < 1]
        ground = reference.take(cells_under(points, len(reference)))
        if len(points) < 2 or ground.max() <= 0:
            continue
        if ground[0] < ground[-1]:
            points, ground = points[::-1], ground[::-1]
        land = np.flatnonzero(ground > 0)
        reach = slice(land[0], land[-1] + 2)
        bed = np.minimum.accumulate(positive(ground[reach]))
        yield points[reach], bed * np.linspace(0.85, 0.55, len(bed), dtype=np.float32)


def with_valleys(rivers: Lines, reach: float, reference: Field, heights: Field) -> Field:
    """Cuts a V down to each bed, out to `reach`, and banks it where the ground beside it is lower."""
    peak, floor = max(float(reference.max()), 1e-6), 1.5 / len(heights)

    def valley(bed: Field, distance: Field) -> Field:
        share = distance * distance * (1 / reach**2)
        return -(bed + (positive(distance - floor) * 2 + share * share * share) * peak)

    def banks(bed: Field, distance: Field) -> Field:
        return (
            bed * 1.1 + (0.025 - positive(distance - 0.03) * 1.5 - smoothstep(0.5 * reach, reach, distance) ** 2) * peak
        )

    lowered, raised = np.full((2, *heights.shape), -np.inf, np.float32)
    for points, bed in _downhill(rivers, reference):
        for canvas, section in (lowered, valley), (raised, banks):
            _sweep(canvas, points, bed[:, None, None] + 0.002 * peak, reach, section)
    result: Field = np.minimum(np.where(heights > 0, np.maximum(heights, raised), heights), -lowered)
    return result


def _sweep(canvas: Field, points: Points, beds: Field, reach: float, section: Callable[[Field, Field], Field]) -> None:
    def profile(batch: slice, along: Field, distance2: Field) -> Field:
        return section(mix(beds[:-1][batch], beds[1:][batch], along), np.sqrt(distance2))

    draw(canvas, points[:-1], points[1:], reach, profile)


def springs(rivers: Lines, reference: Field) -> tuple[complex, ...]:
    return tuple(complex(points[0]) for points, _ in _downhill(rivers, reference))


def site_depths(sites: Lines) -> tuple[Field, ...]:
    return tuple(depth_inside([line.values], REFERENCE) for line in sites)


def levelled(blend: float, sites: Lines, depths: tuple[Field, ...], reference: Field, heights: Field) -> Field:
    """A site lies at its curve's height if that is above the sea, and otherwise at the ground's own."""
    for line, depth in zip(sites, depths, strict=True):
        if depth.max() < -BANK:
            continue
        ground = reference[depth > min(0, 0.5 * float(depth.max()) - BANK / 2 - 1e-6)]
        repeats_start = np.array_equal(line.values[0], line.values[-1])
        level = float(line.values[int(repeats_start) :, 2].mean()) / 2
        if level < 1e-5:  # a hollow in a hillside looks natural, and a pedestal does not
            level = min(float(np.quantile(ground, max(0.1, 1 - 1.5 * blend))), float(ground.mean()))
            level = max(level, 0.04 * float(reference.max()))

        def formula(heights: Field, depth: Field, level: float = level) -> Field:
            above = positive(heights - level)
            fill, cut = (smoothstep(-0.004, -BANK - blend * apron, depth) for apron in APRONS)
            return level + (heights - level - above) * fill + above * cut

        heights = banded(formula, heights, resampled(depth, len(heights)))
    return heights


def without_sites(depths: tuple[Field, ...], heights: Field) -> Field:
    """Hides the sites from the search for lake basins, which would find them ideal."""
    return np.where(np.max(depths, 0) > -2 * BANK, np.float32(-1), heights)

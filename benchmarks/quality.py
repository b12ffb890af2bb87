"""How real and how steady the default island is, over many seeds. Run: python -m benchmarks.quality"""

import fastscapelib
import numpy as np

from island_addon import Settings, generate
from island_addon.core.params.schema import Kind, walk
from island_addon.core.raster.resampling import resample


def drainage(heights):
    """The share of land in hollows, and the concavity of channels, by fastscapelib's routing."""
    heights, land = heights.astype(float), heights > 0
    grid = fastscapelib.RasterGrid(list(heights.shape), [1.0, 1.0], fastscapelib.NodeStatus.FIXED_VALUE)
    graph = fastscapelib.FlowGraph(grid, [fastscapelib.PFloodSinkResolver(), fastscapelib.SingleFlowRouter()])
    graph.base_levels = np.flatnonzero(~land).tolist()
    filled = graph.update_routes(heights).copy()
    below, run = (each[:, 0].reshape(land.shape) for each in (graph.impl().receivers, graph.impl().receivers_distance))
    area, slope = graph.accumulate(1.0), (filled - filled.take(below.astype(int))) / np.maximum(run, 1)
    channel = land & (area >= 20) & (slope > 0) & (filled == heights)
    classes, slopes = np.log2(area[channel]).astype(int), slope[channel]
    common = np.flatnonzero(np.bincount(classes) >= 20)
    medians = [np.median(slopes[classes == each]) for each in common]
    return (filled - heights > 1e-3 * heights.max())[land].mean(), -np.polyfit(common, np.log2(medians), 1)[0]


def degrees(heights, size):
    return np.degrees(np.arctan(np.hypot(*np.gradient(heights, size / (len(heights) - 1)))))


def measures(seed):
    coarse, middle, fine = (generate(Settings(seed=seed, resolution=each, size=4000)) for each in (128, 512, 1024))
    slope, peak = degrees(fine.heights, 4000)[fine.heights > 0], coarse.heights.max()
    sampled = resample(fine.heights, 128, cubic=False)
    both, either = (coarse.heights > 0) & (sampled > 0), (coarse.heights > 0) | (sampled > 0)
    hollows, concavity = drainage(np.fmax(middle.heights, middle.water))
    water = degrees(fine.water, 4000) + 0 * fine.water
    steep = water > 10
    return {
        "median slope, degrees": np.median(slope),
        "under 10 degrees, %": 100 * (slope < 10).mean(),
        "over 45 degrees, %": 100 * (slope > 45).mean(),
        "RMS of 128 and 1024, %": 100 * np.sqrt(np.mean((sampled - coarse.heights)[both] ** 2)) / peak,
        "mean difference, %": 100 * np.mean((sampled - coarse.heights)[both]) / peak,
        "land overlap, %": 100 * both.sum() / either.sum(),
        "hollows, %": 100 * hollows,
        "concavity": concavity,
        "water over 10 degrees, %": 100 * steep.sum() / np.isfinite(water).sum(),
        "of that, unmarked, %": 100 * (steep & (fine.rapids == 0)).sum() / max(steep.sum(), 1),
    }


def slider_steps(seed, resolution):
    """The most that any ground moves when an erosion slider moves by 0.01, in % of the peak."""
    base, moves = Settings(seed=seed, resolution=resolution), {}
    for path, parameter in walk(Settings):
        if path.startswith(("erosion.", "rock.")) and parameter.kind is Kind.REAL:
            value = np.random.default_rng([seed, len(moves)]).uniform(parameter.low, parameter.high - 0.01)
            before, after = (generate(base.updated({path: value + each})).heights for each in (0, 0.01))
            moves[f"{path} at {resolution}"] = 100 * np.abs(after - before).max() / base.height
    return moves


def table(rows):
    for name in rows[0]:
        least, median, most = np.quantile([row[name] for row in rows], [0, 0.5, 1])
        print(f"{name:32} least {least:7.2f}  median {median:7.2f}  most {most:7.2f}")


if __name__ == "__main__":
    table([measures(seed) for seed in range(42_000, 42_060)])
    for resolution in 128, 512:
        table([slider_steps(seed, resolution) for seed in range(42_000, 42_030)])

"""How real and how steady the default island is, over many seeds. Run: python -m benchmarks.quality"""

import fastscapelib
import numpy as np

from island_addon import Settings, generate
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


def measures(seed):
    coarse, middle, fine = (generate(Settings(seed=seed, resolution=each)).heights for each in (128, 512, 1024))
    fine = resample(fine, 128, cubic=False)
    overlap = ((coarse > 0) & (fine > 0)).sum() / ((coarse > 0) | (fine > 0)).sum()
    return np.sqrt(np.mean((fine - coarse) ** 2)) / coarse.max(), overlap, *drainage(middle)


if __name__ == "__main__":
    table = np.array([measures(seed) for seed in range(42_000, 42_060)])
    for name, column in zip(("RMS difference", "land overlap", "hollows", "concavity"), table.T, strict=True):
        print(f"{name:15} least {column.min():.4f}  median {np.median(column):.4f}  most {column.max():.4f}")

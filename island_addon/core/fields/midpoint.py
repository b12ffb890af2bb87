"""Midpoint displacement in 1D, and diamond-square in 2D.

With `voss`, every step perturbs the old points as well as the new ones (successive random
additions). Without it, early points stay fixed and show as creases. In 2D the old points are
also averaged with their new neighbours first: noise alone would leave them standing out more.
"""

import math

import numpy as np

from ..raster.grid import Field


def _check_power_of_two(cells: int, least: int) -> None:
    if cells < least or cells & (cells - 1):
        raise ValueError(f"cells must be a power of two from {least}, not {cells}")


def midpoint_line(cells: int, hurst: float, random: np.random.Generator, voss: bool = False) -> Field:
    """A profile of cells + 1 points, whose ends differ with a variance near 1."""
    _check_power_of_two(cells, 1)
    line = np.array([0, random.standard_normal()], np.float32)
    # What a midpoint lacks, for its steps to have the variance of fractional Brownian motion.
    deviation = math.sqrt(max(1 - 2 ** (2 * hurst - 2), 0) / (2 if voss else 1))
    while len(line) <= cells:
        deviation *= 2**-hurst
        finer = np.empty(2 * len(line) - 1, np.float32)
        finer[::2], finer[1::2] = line, (line[:-1] + line[1:]) / 2
        moved = finer if voss else finer[1::2]
        moved += deviation * random.standard_normal(len(moved), np.float32)
        line = finer
    return line


def diamond_square(cells: int, hurst: float, random: np.random.Generator, voss: bool = True, start: int = 2) -> Field:
    """One period on cells + 1 samples, grown from a lattice of start × start independent points."""
    _check_power_of_two(start, 1)
    _check_power_of_two(cells, start)

    def displace(*point_sets: Field) -> None:
        for points in point_sets:
            noise = random.standard_normal(points.shape, np.float32)
            noise *= deviation
            points += noise

    corners = random.standard_normal((start, start), np.float32)
    deviation, shrink = 1.0, 2 ** (-hurst / 2)  # each half step shortens distances by √2
    while (size := len(corners)) < cells:
        east_pairs = corners + np.roll(corners, -1, 1)
        centres = (east_pairs + np.roll(east_pairs, -1, 0)) * 0.25
        deviation *= shrink
        if not voss:
            displace(centres)
        east_sides = (corners + np.roll(corners, -1, 1) + centres + np.roll(centres, 1, 0)) * 0.25
        north_sides = (corners + np.roll(corners, -1, 0) + centres + np.roll(centres, 1, 1)) * 0.25
        deviation *= shrink
        if voss:
            corners = (
                east_sides + np.roll(east_sides, 1, 1) + north_sides + np.roll(north_sides, 1, 0)
            ) * 0.2 + corners * 0.2
            displace(corners, centres)
        displace(east_sides, north_sides)
        finer = np.empty((2 * size, 2 * size), np.float32)
        finer[::2, ::2], finer[::2, 1::2], finer[1::2, ::2], finer[1::2, 1::2] = (
            corners,
            east_sides,
            north_sides,
            centres,
        )
        corners = finer
    return np.pad(corners, (0, 1), "wrap")

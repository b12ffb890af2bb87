"""Covariance models, and exact fields at scattered points. Distances are in widths of the grid."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..raster.grid import Reals

MODELS = ("POWERED_EXPONENTIAL", "EXPONENTIAL", "GAUSSIAN", "FRACTIONAL_BROWNIAN")
MOST_POINTS = 4096


@dataclass(frozen=True)
class Covariance:
    """exp(-(r / length)^power), or fractional Brownian motion, whose steps have the variance r^power."""

    model: str
    hurst: float = 0.5
    length: float = 0.12

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise ValueError(f"covariance must be one of {', '.join(MODELS)}, not {self.model!r}")
        if not 0 < self.hurst <= 1:
            raise ValueError(f"hurst must be over 0 and at most 1, not {self.hurst}")
        if not 0 < self.length < np.inf:
            raise ValueError(f"length must be over 0, not {self.length}")

    @property
    def power(self) -> float:
        return {"EXPONENTIAL": 1, "GAUSSIAN": 2}.get(self.model, 2 * self.hurst)

    @property
    def stationary(self) -> bool:
        return self.model != "FRACTIONAL_BROWNIAN"

    def at_distance(self, distance: Reals) -> Reals:
        """For the stationary models."""
        return np.exp(-((distance / self.length) ** self.power))

    def matrix(self, points: Reals) -> Reals:
        """Between all pairs of points. Brownian motion is 0 at the origin."""
        distances = np.linalg.norm(points[:, None] - points, axis=-1)
        if self.stationary:
            return self.at_distance(distances)
        from_origin = np.linalg.norm(points, axis=1) ** self.power
        return (from_origin[:, None] + from_origin - distances**self.power) / 2


def cholesky_field(points: ArrayLike, covariance: Covariance, random: np.random.Generator) -> Reals:
    """One value for each of the points, given as [point, coordinate]."""
    places = np.asarray(points, np.float64)
    if places.ndim != 2 or not np.isfinite(places).all():
        raise ValueError("points must be finite, and have the shape [point, coordinate]")
    if len(places) > MOST_POINTS:
        raise ValueError(
            f"Cholesky takes at most {MOST_POINTS} points, not {len(places)}; use circulant_field on a grid"
        )
    matrix = covariance.matrix(places)
    # Repeated points and smooth models make the matrix singular to rounding; this adds 1e-5 of a deviation.
    matrix[np.diag_indices_from(matrix)] += 1e-10 * (matrix.max(initial=0) or 1)
    result: Reals = np.linalg.cholesky(matrix) @ random.standard_normal(len(places))
    return result

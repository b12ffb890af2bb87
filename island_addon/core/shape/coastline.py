"""The outline r(θ) = R (1 + A Σ cos(mθ + φ_m) / m^p), and how far inside it each cell lies."""

import math

import numpy as np

from ..grid import Field, banded, resample
from ..seeds import stream
from ..settings import Coast
from .layout import Layout

SAMPLES = 4096
WIDEST = 0.84  # leaves room for the shelf inside the grid
NARROWEST = 0.15  # of the mean radius; the bare series can go negative
_COMPASS = np.exp(1j * np.linspace(-math.pi, math.pi, SAMPLES // 16, endpoint=False))


def outline(seed: int, coast: Coast, layout: Layout) -> Field:
    """The radius at SAMPLES angles, from θ = -π."""
    orders = np.arange(1, coast.harmonics + 1)
    phases = stream(seed, "coast").uniform(0, math.tau, coast.harmonics)
    coefficients = np.append(0, np.exp(1j * phases) * orders**-coast.exponent)
    waves = np.fft.irfft(coefficients, SAMPLES) * (SAMPLES / 2)
    radii = coast.radius * np.maximum(1 + coast.amplitude * waves, NARROWEST)
    points = layout.stretched(radii[::16] * _COMPASS)
    extent = ((points.real**2) ** 2 + (points.imag**2) ** 2).max() ** 0.25
    return (radii * min(1, WIDEST / extent)).astype(np.float32)


def inland(radii: Field, frame: tuple[Field, Field], resolution: int) -> Field:
    """1 at the centre, 0 on the outline, and negative at sea."""
    mean = float(radii.mean())

    def formula(x: Field, y: Field) -> Field:
        angle = (np.arctan2(y, x) + math.pi) * (SAMPLES / math.tau)
        distance = np.sqrt(x * x + y * y)
        share = distance / radii.take(angle.astype(np.intp), mode="wrap")
        # Away from the outline its fine waves would show as spokes, so they fade there.
        away = np.minimum(np.abs(1 - share) * 1.5, 0.85)
        return 1 - share - (distance * (1 / mean) - share) * away * away

    return banded(formula, *(resample(each, resolution) for each in frame))

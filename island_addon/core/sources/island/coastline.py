"""The outline r(θ) = R (1 + A Σ cos(mθ + φ_m) / m^p), and how far inside it each cell lies."""

import math

import numpy as np

from ...engine.seeds import stream
from ...params.settings import Coast
from ...raster.arithmetic import clamp
from ...raster.grid import COARSE, Field, Index, banded
from ...raster.indexing import gather
from ...raster.resampling import resampled
from ...raster.rim import rim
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
    result: Field = (radii * min(1, WIDEST / extent)).astype(np.float32)
    return result


def inland(radii: Field, frame: tuple[Field, Field], resolution: int) -> Field:
    """1 at the centre, 0 on the outline, and negative at sea."""
    inverse_mean, inverses = 1 / float(radii.mean()), gather(1 / radii, _DIAMOND)

    def formula(x: Field, y: Field) -> Field:
        # The way round a diamond orders directions as arctan2 does, at a tenth of the cost.
        quarter = SAMPLES / 4
        turn = quarter - x * quarter / (np.abs(x) + np.abs(y) + 1e-12)
        place = (turn.astype(np.int32) << 1) + (y < 0)
        distance = np.sqrt(x * x + y * y)
        share = distance * inverses.take(place, mode="clip")
        # Away from the outline its fine waves would show as spokes, so they fade there.
        inside = 1 - share
        result: Field = inside - (distance * inverse_mean - share) * clamp(inside * inside * 5) * 0.8
        return result

    return banded(formula, *(resampled(each, resolution) for each in frame))


def clear_of_the_rim(lagoon: float, radii: Field, frame: tuple[Field, Field]) -> Field:
    """Shrinks an outline that the grid's edge would cut straight. A reef shows that, where a coast does not."""
    nearness = np.add(*rim(COARSE))
    overshoot = float(inland(radii, frame, COARSE)[nearness > 0.45].max())
    return radii * (1 - min(max(overshoot, 0), 0.4) * min(1, lagoon / 0.1))


def _diamond_samples() -> Index:
    """The outline's sample for each place on the diamond, north and south of the X axis by turns."""
    x = 1 - (np.arange(SAMPLES // 2) + 0.5) * (4 / SAMPLES)
    angles = np.arctan2(1 - np.abs(x), x)[:, None] * [1, -1]
    return np.rint((angles.ravel() + math.pi) * (SAMPLES / math.tau)).astype(np.intp) % SAMPLES


_DIAMOND = _diamond_samples()

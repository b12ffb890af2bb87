"""The smooth random fields that bend the coast and vary uplift, shelf and moisture."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..engine.seeds import stream
from ..raster.grid import COARSE, Field
from ..raster.resampling import whole
from ..raster.window import Window
from .spectral import complex_noise, unit_amplitudes

WAVES = 18  # along each axis


class Variation(NamedTuple):
    """Gaussian fields of variance 1 on the coarse grid."""

    east: Field
    north: Field
    swell: Field
    uplift: Field
    shelf: Field
    moisture: Field


SPECTRA = (3.7, 2), (3.7, 2), (3.5, 2), (5, 2), (3.2, 2), (2.5, 2)  # beta and lowest frequency of each


@cache
def _amplitudes() -> Field:
    return np.array([unit_amplitudes(2 * WAVES, beta, lowest) for beta, lowest in SPECTRA])


def variation(seed: int) -> Variation:
    amplitudes = _amplitudes()
    noise = complex_noise(stream(seed, "variation"), amplitudes.shape) * amplitudes
    spectra = np.zeros((len(SPECTRA), COARSE, WAVES), np.complex128)
    spectra[:, :WAVES], spectra[:, -WAVES:] = noise[:, :WAVES], noise[:, WAVES:]
    fields = np.fft.irfft(np.fft.ifft(spectra, axis=1, norm="forward"), COARSE, norm="forward")
    return Variation(*fields.astype(np.float32))


def seen_in(field: Field, window: Window) -> Field:
    return whole(window.view(field, Window.centred(COARSE), cubic=False))

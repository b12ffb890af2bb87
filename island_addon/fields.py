"""The random field constructions, as functions on plain arrays."""

from .core.fields.circulant import circulant_field
from .core.fields.covariance import Covariance, cholesky_field
from .core.fields.midpoint import diamond_square, midpoint_line
from .core.fields.octaves import OctaveNoise
from .core.fields.spectral import spectral_tile

__all__ = [
    "Covariance",
    "OctaveNoise",
    "cholesky_field",
    "circulant_field",
    "diamond_square",
    "midpoint_line",
    "spectral_tile",
]

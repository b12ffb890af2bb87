"""Land without an island's outline: a random field, or a heightmap, from edge to edge."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..raster.arithmetic import positive
from ..raster.grid import Field
from ..raster.resampling import resample


def landscape(sea_level: float, reference: Field, field: Field) -> Field:
    """The peak is near 1. Low ground is flattened, as it is wherever sediment gathers."""
    low, high = float(reference.min()), float(reference.max())
    share = (field - low) * (1 / max(high - low, 1e-6))
    if sea_level:
        share = (share - sea_level) * (1 / (1 - sea_level))
    else:
        share = 0.04 + 0.96 * np.maximum(share, np.float32(-0.03))
    return 0.45 * share + 0.55 * positive(share) * share


def squared(values: Field, aspect: float, resolution: int) -> Field:
    """A heightmap of any shape on a square grid, mirrored to fill the north or east."""
    if aspect:
        values = resample(values, shape_at(values.shape, aspect, resolution), cubic=False)
    side = max(values.shape)
    if min(values.shape) < side:
        values = np.pad(values, [(0, side - each) for each in values.shape], "reflect")
    return resample(values, resolution, cubic=False)


def shape_at(shape: tuple[int, ...], aspect: float, resolution: int) -> tuple[int, int]:
    """The rows and columns that the heightmap itself covers on that grid."""
    if aspect:
        rows, columns = (max(2, round(each / max(aspect, 1) * (resolution - 1)) + 1) for each in (aspect, 1))
    else:
        rows, columns = (max(2, (each - 1) * (resolution - 1) // (max(shape) - 1) + 1) for each in shape)
    return rows, columns


def cropped(field: NDArray[Any], shape: tuple[int, int]) -> NDArray[Any]:
    return np.ascontiguousarray(field[: shape[0], : shape[1]])


def rescaled(field: Field, scale: float, offset: float = 0) -> Field:
    return field * scale + offset

"""Keeps steps off the ground that the user has protected."""

from ..inputs import Data
from ..raster.arithmetic import clamp
from ..raster.grid import Field, banded, uniform
from ..raster.resampling import resample
from ..raster.window import Window
from ..state import Land


def mask_on(mask: Data, window: Window) -> Field:
    return clamp(resample(mask.values, window.shape, cubic=False).copy())


def spared(mask: Field, before: Land, after: Land) -> Land:
    """Exactly `before` wherever the mask is 1."""

    def blend(old: Field, new: Field) -> Field:
        return new if new is old else banded(lambda old, new, mask: old + (new - old) * (1 - mask), old, new, mask)

    return after._replace(
        ground=blend(before.ground, after.ground),
        sediment=blend(before.sediment, after.sediment),
        hardness=blend(before.hardness, after.hardness),
    )


def everywhere(window: Window) -> Field:
    return uniform(1, window.shape)

"""Arrays that shape a terrain beside its settings."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .grid import Field

LARGEST_SIDE = 8193


class Data:
    """A read-only float32 array that is compared by content, so that stages can be cached on it."""

    def __init__(self, values: ArrayLike, name: str) -> None:
        self.values: Field = np.array(values, np.float32, order="C")
        if not np.isfinite(self.values).all():
            raise ValueError(f"{name} holds values that are not finite")
        self.values.flags.writeable = False
        self._key = self.values.shape, hashlib.sha256(self.values.ravel().data).digest()

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Data) and self._key == other._key


def check_sides(name: str, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or not 2 <= min(shape) <= max(shape) <= LARGEST_SIDE:
        sides = " × ".join(map(str, shape[::-1]))
        raise ValueError(f"{name} must have two sides of 2 to {LARGEST_SIDE} samples, not {sides}")


def grid_data(values: ArrayLike, name: str) -> Data:
    check_sides(name, np.shape(values))
    return Data(values, name)


@dataclass(frozen=True)
class Inputs:
    heightmap: Data | None = None  # 0 at heightmap.low and 1 at heightmap.high

"""Arrays that shape a terrain beside its settings."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .params.settings import GENERATOR
from .raster.grid import Field, Reals

LARGEST_SIDE = 8193


class Data:
    """A read-only float32 array that is compared by content, so that stages can be cached on it."""

    def __init__(self, values: ArrayLike, name: str) -> None:
        self.values: Field = np.array(values, np.float32, order="C")
        if not np.isfinite(self.values).all():
            raise ValueError(f"{name} holds values that are not finite")
        self.values.flags.writeable = False
        self.key = self.values.shape, hashlib.sha256(self.values.ravel().data).digest()

    @cached_property
    def extremes(self) -> tuple[float, float]:
        return float(self.values.min()), float(self.values.max())

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Data) and self.key == other.key


def check_sides(name: str, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or not 2 <= min(shape) <= max(shape) <= LARGEST_SIDE:
        sides = " × ".join(map(str, shape[::-1]))
        raise ValueError(f"{name} must have two sides of 2 to {LARGEST_SIDE} samples, not {sides}")


def grid_data(values: ArrayLike, name: str) -> Data:
    check_sides(name, np.shape(values))
    return Data(values, name)


Lines = tuple[Data, ...]  # each is [point, x y z], in sizes
FEWEST_POINTS = {"coasts": 3, "ridges": 2, "rivers": 2, "sites": 3}


@dataclass(frozen=True, kw_only=True)
class Guides:
    """Curves as [point, x y] or [point, x y z], in metres from the centre. Coasts and sites close themselves."""

    coasts: Sequence[ArrayLike] = ()
    ridges: Sequence[ArrayLike] = ()
    rivers: Sequence[ArrayLike] = ()
    sites: Sequence[ArrayLike] = ()

    def lines(self, size: float) -> dict[str, Any]:
        """Curves with too few points to mean anything are left out."""
        found = {name: [curve_points(name, curve) for curve in curves] for name, curves in vars(self).items()}
        return {name: tuple(_line(name, each, size) for each in found[name] if is_whole(name, each)) for name in found}


def curve_points(name: str, curve: ArrayLike) -> Reals:
    try:
        points = np.asarray(curve).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError):
        raise ValueError(f"each of the {name} must be a list of points, all of two numbers or all of three") from None
    if not points.size:
        return np.empty((0, 3))
    if points.ndim != 2 or points.shape[1] not in {2, 3}:
        raise ValueError(f"each of the {name} must have the shape [point, 2] or [point, 3], not {list(points.shape)}")
    return points


def is_whole(name: str, points: Reals) -> bool:
    return len(set((points[:, 0] + 1j * points[:, 1]).tolist())) >= FEWEST_POINTS[name]


def _line(name: str, points: Reals, size: float) -> Data:
    # Rounded, so that the last bits of a rescaled curve do not make another island.
    return Data(
        np.pad(points * (2 / size), [(0, 0), (0, 3 - points.shape[1])]).round(5) / 2 + 0.0, f"a curve of the {name}"
    )


class StoredLand(NamedTuple):
    """Land that an earlier generator made, which takes the place of source and erosion."""

    ground: Data  # in heights
    lakes: Data  # 1 where the ground is a lake's surface
    relief: float
    generator: int


@dataclass(frozen=True)
class Inputs:
    heightmap: Data | None = None  # 0 at heightmap.low and 1 at heightmap.high
    coasts: Lines = ()
    ridges: Lines = ()
    rivers: Lines = ()
    sites: Lines = ()
    erosion_mask: Data | None = None  # 1 where the land is spared
    uplift: tuple[Data, ...] = ()  # sculpt layers that go in before erosion
    sculpting: tuple[Data, ...] = ()  # see handwork/layers.py
    painting: tuple[Data, ...] = ()  # premultiplied RGBA
    stored: StoredLand | None = None

    @property
    def generator(self) -> int:
        """The one whose land they give."""
        return self.stored.generator if self.stored else GENERATOR

    @property
    def drawn(self) -> tuple[str, ...]:
        """The kinds of guide that there are."""
        return tuple(name for name in FEWEST_POINTS if getattr(self, name))

    def digest(self) -> str:
        """The same in every run, and empty for no inputs."""
        given = {name: each if isinstance(each, tuple) else (each,) for name, each in vars(self).items() if each}
        keys = [(name, [getattr(data, "key", data) for data in each]) for name, each in given.items()]
        return hashlib.sha256(repr(keys).encode()).hexdigest() if keys else ""

"""What each engine wants of a heightmap, and the numbers to type into it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..inputs import LARGEST_SIDE


class Extent(NamedTuple):
    width: float  # metres from the first column to the last
    resolution: int
    low: float  # metres at the value 0
    high: float  # and at 65535

    @property
    def spacing(self) -> float:
        return self.width / (self.resolution - 1)

    @property
    def span(self) -> float:
        """Unreal and Unity divide by 65536, so their range is one step more than ours."""
        return (self.high - self.low) * 65536 / 65535


@dataclass(frozen=True)
class Target:
    tip: str
    suffixes: tuple[str, ...]  # the first is the default
    sizes: Sequence[int] = range(8, LARGEST_SIDE + 1)
    numbers: Callable[[Extent], dict[str, Any]] | None = None
    south_first: bool = False
    green_down: bool = False


def _unreal(extent: Extent) -> dict[str, Any]:
    return {
        "scale_x": 100 * extent.spacing,
        "scale_y": 100 * extent.spacing,
        "scale_z": 100 * extent.span / 512,
        "location_z": 100 * (extent.low + extent.span / 2),
    }


def _unity(extent: Extent) -> dict[str, Any]:
    return {
        "depth": "16 bit",
        "resolution": extent.resolution,
        "byte_order": "Windows",
        "flip_vertically": False,
        "terrain_width": extent.width,
        "terrain_length": extent.width,
        "terrain_height": extent.span,
        "position_y": extent.low,
    }


def _godot(extent: Extent) -> dict[str, Any]:
    return {
        "vertex_spacing": extent.spacing,
        "import_scale": 1,
        "height_offset": 0,
        "r16_range": [extent.low, extent.high],
        "r16_size": [extent.resolution] * 2,
    }


TARGETS = {
    "UNREAL": Target(
        "Unreal Landscape", (".png", ".r16"), (127, 253, 505, 1009, 2017, 4033, 8129), _unreal, green_down=True
    ),
    "UNITY": Target("Unity Terrain", (".raw",), [2**n + 1 for n in range(5, 13)], _unity, south_first=True),
    "GODOT": Target("Godot Terrain3D", (".exr", ".r16"), range(256, LARGEST_SIDE, 256), _godot),
    "PNG": Target("Plain 16-bit PNG of any size", (".png",)),
    "EXR": Target("Plain EXR of any size, in metres", (".exr",)),
}


def nearest_size(sizes: Sequence[int], resolution: int, purpose: str) -> int:
    if not 8 <= resolution <= 1.01 * sizes[-1] or resolution > LARGEST_SIDE:
        raise ValueError(f"resolution must be from 8 to {sizes[-1]} for {purpose}, not {resolution}")
    return min(sizes, key=lambda size: abs(size - resolution))

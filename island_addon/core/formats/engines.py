"""What each engine wants of a heightmap, and the numbers to type into it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..inputs import LARGEST_SIDE

# Terrain3D's limits.
LEAST_SPACING, MOST_SPACING = 0.25, 100
FARTHEST_POSITION = 8192  # in metres
REGION_SIZES, REGIONS_EACH_WAY = (256, 512, 1024, 2048), 16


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
    keeps_alpha: bool = False  # its importer leaves a picture's colours alone where alpha is low
    abuts_tiles: bool = False  # neighbours share no row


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
    """Centred where Terrain3D lets it be, on a whole number of regions."""
    spacing, side = legal_spacing(extent.spacing), extent.resolution
    position = math.ceil(-(side // 512) * 256 * spacing)
    if not (region_size := region_size_for(position, side, spacing)) or region_size > REGION_SIZES[0]:
        position, region_size = 0, region_size_for(0, side, spacing)
    return terrain3d_numbers(extent, spacing, (position, position), region_size)


def terrain3d_numbers(extent: Extent, spacing: float, position: tuple[int, int], region_size: int) -> dict[str, Any]:
    """Where the spacing cannot be the true one, heights are scaled alike, so that the land keeps its form."""
    return {
        "vertex_spacing": spacing,
        "region_size": region_size,
        "import_position": list(position),
        "import_scale": float(f"{spacing / extent.spacing:.12g}"),
        "height_offset": 0,
        "r16_range": [extent.low, extent.high],
        "r16_size": [extent.resolution] * 2,
    }


def legal_spacing(spacing: float) -> float:
    return min(max(spacing, LEAST_SPACING), MOST_SPACING)


def region_size_for(position: int, samples: int, spacing: float) -> int:
    """The least at which so many samples from that position lie within Terrain3D's world, or 0."""
    reach = max(-position / spacing, position / spacing + samples) if abs(position) <= FARTHEST_POSITION else math.inf
    return next((size for size in REGION_SIZES if reach <= REGIONS_EACH_WAY * size), 0)


UNREAL_SIZES = 127, 253, 505, 1009, 2017, 4033, 8129
TARGETS = {
    "UNREAL": Target(
        "Unreal Landscape", (".png", ".r16"), UNREAL_SIZES, _unreal, green_down=True, keeps_alpha=True, abuts_tiles=True
    ),
    "UNITY": Target(
        "Unity Terrain", (".raw",), [2**n + 1 for n in range(5, 13)], _unity, south_first=True, keeps_alpha=True
    ),
    "GODOT": Target("Godot Terrain3D", (".exr", ".r16"), range(256, LARGEST_SIDE, 256), _godot, abuts_tiles=True),
    "PNG": Target("Plain 16-bit PNG of any size", (".png",)),
    "EXR": Target("Plain EXR of any size, in metres", (".exr",)),
    "GEOTIFF": Target("GeoTIFF in metres, with the coordinates of an imported place", (".tif", ".tiff")),
}
TARGETS_BY_SUFFIX = {
    ".png": "PNG",
    ".r16": "UNREAL",
    ".raw": "UNITY",
    ".exr": "EXR",
    ".tif": "GEOTIFF",
    ".tiff": "GEOTIFF",
}


def nearest_size(target: str, resolution: int, width: float = 0) -> int:
    """Given the width in metres, Godot gets a size at which Terrain3D can keep that width, if there is one."""
    sizes = TARGETS[target].sizes
    if not 8 <= resolution <= 1.01 * sizes[-1] or resolution > LARGEST_SIDE:
        raise ValueError(f"resolution must be from 8 to {sizes[-1]} for {target}, not {resolution}")
    if target == "GODOT":
        sizes = [size for size in sizes if LEAST_SPACING <= width / (size - 1) <= MOST_SPACING] or sizes
    return min(sizes, key=lambda size: abs(size - resolution))

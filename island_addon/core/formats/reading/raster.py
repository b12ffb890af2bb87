"""A file whose header has been read. Samples are decoded on demand, so one that is too large costs nothing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ...raster.grid import Field
from ..place import Place

Samples = NDArray[Any]
Reader = Callable[[slice, slice], Samples]  # of some rows and columns
Decoder = Callable[[Path], Field]  # RGBA as stored in a picture, bottom row first


@dataclass
class Raster:
    name: str
    shape: tuple[int, int]
    read: Reader  # [row, column, band], in the file's own order and number type
    south_first: bool = False  # for a file without a place
    east_first: bool = False
    white: int = 0  # the largest value, where whole numbers may be shades of grey
    is_color: bool = False
    has_alpha: bool = False  # in the last band
    valid: Reader | None = None  # a mask, 0 where there is no height
    place: Place | None = None
    is_survey: bool = False  # it holds heights, even if it does not say where they are
    no_data: float | None = None
    scale: float = 1
    offset: float = 0
    metres_per_unit: float | None = None  # of the heights; negative for depths
    assumed: list[str] = field(default_factory=list)


def damaged(path: Path, detail: str = "") -> ValueError:
    return ValueError(f"{path.name} is truncated or damaged{detail and ': '}{detail}")


def oriented(raster: Raster, orientation: int) -> Raster:
    """The way up that a viewer shows a picture, by TIFF's and Exif's tag."""
    if orientation in {5, 6, 7, 8}:
        read, raster.shape = raster.read, raster.shape[::-1]
        raster.read = lambda rows, columns: read(columns, rows).swapaxes(0, 1)
    raster.south_first, raster.east_first = orientation in {3, 4, 7, 8}, orientation in {2, 3, 6, 7}
    return raster

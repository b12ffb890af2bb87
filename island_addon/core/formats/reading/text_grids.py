"""Heights as text: Esri's ASCII grid, and lists of x, y and z on a grid."""

import io
import re
import warnings
from itertools import islice
from pathlib import Path

import numpy as np

from ...engine import memory
from ...raster.grid import Index, Reals
from ..place import Place
from .raster import Raster, Samples
from .sidecars import located

NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
ASC_KEY = re.compile(r"\s*(ncols|nrows|[xy]llcorner|[xy]llcenter|cellsize|dx|dy|nodata_value)\s+(\S+)", re.IGNORECASE)
MEMORY_PER_BYTE = 6
LEAST_FILLED = 0.05  # share of a grid's points


def open_asc(path: Path) -> Raster:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        head = file.read(2000)
    fields, start = {}, 0
    try:
        while match := ASC_KEY.match(head, start):
            fields[match[1].lower()], start = float(match[2].replace(",", ".")), match.end()
        shape = int(fields["nrows"]), int(fields["ncols"])
        cell = complex(*(fields.get(key) or fields["cellsize"] for key in ("dx", "dy")))
        west, south = (
            fields[f"{axis}llcenter"] if f"{axis}llcenter" in fields else fields[f"{axis}llcorner"] + size / 2
            for axis, size in (("x", cell.real), ("y", cell.imag))
        )
    except (KeyError, ValueError, OverflowError) as error:
        raise ValueError(
            f"{path.name} is no Esri ASCII grid: its header lacks or misstates a value ({error})"
        ) from None

    def read(rows: slice, columns: slice) -> Samples:
        with warnings.catch_warnings(action="error", category=DeprecationWarning):
            try:
                values = np.fromstring(_text(path)[start:].replace(",", ".").rstrip("\x1a"), np.float64, sep=" ")
            except (ValueError, DeprecationWarning):
                raise ValueError(f"{path.name} has something other than a number among its heights") from None
        if len(values) != shape[0] * shape[1]:
            raise ValueError(
                f"{path.name} is truncated or damaged: it has {len(values):,} heights, not {shape[1]} × {shape[0]}"
            )
        return values.reshape(*shape, 1)[rows, columns]

    raster = Raster(path.name, shape, read, no_data=fields.get("nodata_value"))
    located(raster, Place(complex(west, south + (shape[0] - 1) * cell.imag), cell.real, -1j * cell.imag), None)
    return raster


def open_xyz(path: Path) -> Raster:
    x, y, z = _points(path)
    (columns, west, across), (rows, south, up) = (_indices(path, each) for each in (x, y))
    shape = int(rows.max()) + 1, int(columns.max()) + 1
    if len(z) < LEAST_FILLED * shape[0] * shape[1]:
        raise _not_a_grid(path)
    heights = np.full((*shape, 1), np.nan)
    heights[rows, columns, 0] = z
    raster = Raster(path.name, shape, lambda rows, columns: heights[rows, columns])
    located(raster, Place(complex(west, south), across, 1j * up), None)
    return raster


def _text(path: Path) -> str:
    memory.require(MEMORY_PER_BYTE * path.stat().st_size, f"Reading {path.name}", "Convert it to a GeoTIFF")
    return path.read_text("utf-8-sig", "replace")


def _points(path: Path) -> Reals:
    """[x y z, point]. Titles before the first point are passed over, but column names set the order."""
    text = _text(path).replace('"', "")
    lines = list(islice(io.StringIO(text[:20_000]), 100))
    row = re.compile(rf"\s*{NUMBER}[\s,;]+{NUMBER}[\s,;]+({NUMBER}|nan)[\s,;]*(\s|$|[,;])", re.IGNORECASE)
    if (first := next((number for number, line in enumerate(lines) if row.match(line)), None)) is None:
        raise ValueError(f"{path.name} has no line of three numbers, x y z")
    # Where something else parts the numbers, a comma is a decimal one.
    if len(re.split(r"[\s;]+", lines[first].strip())) >= 3 and not re.search(r",\s", lines[first].strip()):
        text = text.replace(",", ".")
    names = next((line for line in lines[:first][::-1] if line.strip(" ,;\t\n")), "")
    swapped = re.match(r"\W*(y|lat\w*|north\w*)\W+(x|lon\w*|east\w*)\b", names, re.IGNORECASE)
    text = text.translate(str.maketrans(",;\x1a", "   "))
    try:
        points = np.loadtxt(io.StringIO(text), skiprows=first, usecols=(1, 0, 2) if swapped else (0, 1, 2), ndmin=2)
    except ValueError as error:
        raise ValueError(f"{path.name} is truncated or damaged: {error}") from None
    return np.asarray(points.T)


def _indices(path: Path, coordinates: Reals) -> tuple[Index, float, float]:
    """Each point's number along one axis, the first coordinate, and the spacing. The coordinates may be rounded."""
    distinct = np.unique(coordinates)
    if len(distinct) < 2 or not np.isfinite(distinct).all():
        raise _not_a_grid(path)
    gaps = np.diff(distinct)
    spacing = (distinct[-1] - distinct[0]) / np.rint(gaps / np.quantile(gaps, 0.5, method="lower")).sum()
    places = (coordinates - distinct[0]) / spacing
    if np.abs(places - np.rint(places)).max() > 0.2:
        raise _not_a_grid(path)
    return np.rint(places).astype(np.intp), float(distinct[0]), float(spacing)


def _not_a_grid(path: Path) -> ValueError:
    return ValueError(f"The points of {path.name} are not on a grid. Make a raster of them first, as with gdal_grid")

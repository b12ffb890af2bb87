"""Turns elevation files into a normalised array, and the settings that give it its true size."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..params.schema import parameters
from ..params.settings import Settings
from ..raster.grid import Field
from .options import HeightmapImport
from .place import Projection
from .reading import exr, headerless, mending, pictures, text_grids, tiff
from .reading.mosaic import Mosaic, read_mosaic
from .reading.raster import Decoder, Raster
from .reading.sidecars import read_sidecars
from .side_file import Scale, read_scale, side_path

PICTURE_SUFFIXES = ".png", ".tif", ".tiff", ".exr", ".jpg", ".jpeg", ".bmp", ".tga"
SUFFIXES = *PICTURE_SUFFIXES, ".hgt", ".asc", ".xyz", *headerless.TYPES_BY_SUFFIX
SIGNATURES = {
    **dict.fromkeys((b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"), "TIFF"),
    **{b"v/1\x01": "EXR", b"\x89PNG": "PNG", b"\xff\xd8\xff": "JPEG", b"BM": "BMP"},
}
LIVE_RESOLUTION = 1025  # a larger mesh would no longer follow the sliders
# Real land has its valleys, coasts and lakes already.
GENTLE = {
    "erosion": {"enabled": False, "valleys": 0.05, "gullies": 0.35, "inlets": 0},
    "water": {"lakes": 0, "rivers": 0.4, "river_width": 0.1},
}


class Imported(NamedTuple):
    settings: Settings
    values: Field  # from 0 to 1, south row first
    scale: float  # for its object, where Size cannot be large enough
    place: str  # as JSON, or empty
    report: str


class _Measures(NamedTuple):
    """In metres."""

    size: float
    aspect: float
    low: float  # at the value 0
    high: float


def read_heightmap(paths: Sequence[Path], options: HeightmapImport, decode: Decoder, unit: float = 1) -> Imported:
    """Several files must be georeferenced neighbours. `unit` is the metres in one unit of Size, and of the result."""
    exported = read_scale(paths[0]) if len(paths) == 1 and paths[0].suffix.lower() not in {".tif", ".tiff"} else None
    rasters = [_opened(path, options, decode, exported) for path in paths]
    mosaic = read_mosaic(rasters, options, is_exported=bool(exported))
    name = paths[0].name if len(paths) == 1 else f"{len(paths)} files"
    values, assumed = mosaic.heights.values, list(dict.fromkeys(note for each in rasters for note in each.assumed))
    if (voids := int(np.isnan(values).sum())) == values.size:
        raise ValueError(f"{name} holds no heights: every cell is marked as no data")
    values = mending.filled(values) if voids else np.ascontiguousarray(values)
    if mosaic.heights.has_byte_steps:
        values = mending.without_terraces(values, 1 / 255)
    values, place = values[::-1] if options.flip else values, mosaic.place
    if place and options.height_unit == "AUTO" and not options.terrain_rgb and not rasters[0].metres_per_unit:
        doubt = ", though its coordinates are not (if they are feet, set Height Unit)"
        assumed.append(
            "heights in metres" + doubt * (place.system.projection is Projection.TRUE and place.system.unit != 1)
        )
    is_survey = any(raster.is_survey for raster in rasters)
    measures, values = _measured(values, mosaic, options, exported, is_survey, unit, assumed)
    report = _report(name, measures, values, voids, assumed)

    largest = max(abs(each) for each in (measures.size, measures.low, measures.high)) / unit
    scale = 10 ** max(math.ceil(math.log10(largest / parameters(Settings)["size"].high)), 0)
    size, low, high = (each / (unit * scale) for each in (measures.size, measures.low, measures.high))
    changes = {"mode": "HEIGHTMAP", "size": size, "resolution": _resolution(values.shape, measures.aspect), **GENTLE}
    settings = Settings().updated(changes | {"heightmap": {"low": low, "high": high, "aspect": measures.aspect}})
    return Imported(
        settings, values, scale, replace(place, height_unit=unit * scale).as_json() if place else "", report
    )


def _opened(path: Path, options: HeightmapImport, decode: Decoder, exported: Scale | None) -> Raster:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise ValueError(f"{path.name} is not a heightmap: use {', '.join(SUFFIXES)}")
    if not path.is_file():
        raise FileNotFoundError(f"{path} does not exist")
    if not path.stat().st_size:
        raise ValueError(f"{path.name} is empty")
    with path.open("rb") as file:
        head = file.read(4)
    kind = next((kind for start, kind in SIGNATURES.items() if head.startswith(start)), "TGA" * (suffix == ".tga"))
    if suffix in PICTURE_SUFFIXES:  # whatever it is called
        if not kind:
            raise ValueError(f"{path.name} is not a {suffix[1:].upper()} picture, or it is damaged")
        opener = {"TIFF": tiff.open_tiff, "EXR": exr.open_exr}.get(kind)
        raster = opener(path, decode) if opener else pictures.open_picture(path, kind, decode)
    elif kind in {"TIFF", "EXR", "PNG"} and not exported:
        raise ValueError(f"{path.name} is a {kind} picture. Give it that suffix")
    elif suffix == ".hgt":
        raster = headerless.open_hgt(path, options)
    elif suffix in headerless.TYPES_BY_SUFFIX:
        raster = headerless.open_raw(path, options, exported.shape if exported else None)
    else:
        raster = (text_grids.open_asc if suffix == ".asc" else text_grids.open_xyz)(path)
    if exported:
        _as_exported(path, raster, exported)
    else:
        read_sidecars(path, raster, options.coordinates)
    return raster


def _as_exported(path: Path, raster: Raster, scale: Scale) -> None:
    """Without the padding that made it square."""
    if raster.shape != scale.shape:
        raise ValueError(f"{path.name} is not the size that {side_path(path).name} says; remove that file to import it")
    read, padding = raster.read, 0 if scale.south_first else scale.shape[0] - scale.covered[0]
    raster.read = lambda rows, columns: read(slice(rows.start + padding, rows.stop + padding, rows.step), columns)
    raster.shape, raster.south_first = scale.covered, scale.south_first


def _measured(
    values: Field,
    mosaic: Mosaic,
    options: HeightmapImport,
    exported: Scale | None,
    is_survey: bool,
    unit: float,
    assumed: list[str],
) -> tuple[_Measures, Field]:
    """With the values from 0 to 1."""
    width, depth = mosaic.place.ground_lengths(values.shape) if mosaic.place else (values.shape[1] - 1, len(values) - 1)
    size = options.size * unit or (
        max(width, depth) if mosaic.place else exported.size * mosaic.share if exported else 0
    )
    low, high, guess = float(values.min()), float(values.max()), Settings.size * unit
    says_metres = is_survey or exported or options.terrain_rgb or options.height_unit != "AUTO"
    if mosaic.heights.in_metres and (says_metres or low < -0.01 or high > 1.01):
        values = (values - low) / ((high - low) or 1)
        guess = max(float(f"{(high - low) / Settings.relief:.2g}"), 0.01 * unit) if high > low else guess
    elif exported:
        low, high = exported.low, exported.high
    else:
        low, high = 0, Settings.relief * (size or guess)
        assumed.append("the heights' range (set Lowest and Highest)")
    assumed += ["the width (set Size)"] * (not size)
    return _Measures(size or guess, depth / width, low, high), values


def samples_along(shape: tuple[int, ...], aspect: float) -> int:
    """The resolution at which square cells are as fine as the heightmap's both ways."""
    return round(max((shape[0] - 1) / aspect, shape[1] - 1) * max(aspect, 1)) + 1


def _resolution(shape: tuple[int, ...], aspect: float) -> int:
    """The nearest that also gives the shorter side its true length, in whole cells."""
    wanted = max(samples_along(shape, aspect), 8)
    cells = (
        np.arange(wanted - 1, wanted + 255)
        if wanted < LIVE_RESOLUTION - 255
        else min(wanted, LIVE_RESOLUTION) - 1 - np.arange(256)
    )
    shorter = cells * min(aspect, 1 / aspect)
    return int(cells[np.maximum(np.abs(np.rint(shorter) / shorter - 1), 3e-4).argmin()]) + 1


def _report(name: str, measures: _Measures, values: Field, voids: int, assumed: list[str]) -> str:
    width = measures.size / max(measures.aspect, 1)
    low, high = (measures.low + (measures.high - measures.low) * float(each) for each in (values.min(), values.max()))
    ground = f"{_rounded(width)} × {_rounded(width * measures.aspect)} m, from {_rounded(low)} to {_rounded(high)} m"
    text = f"Read {name}: {values.shape[1]} × {len(values)} samples, {ground} high"
    text += f", with {voids:,} cells of no data filled" * bool(voids)
    return text + f". Assumed {'; '.join(assumed)}" * bool(assumed)


def _rounded(metres: float) -> str:
    return f"{metres:,.0f}" if abs(metres) >= 1000 else f"{metres:.4g}"

"""Files that are nothing but samples: RAW, R16, R32 and SRTM's tiles."""

import math
import re
from pathlib import Path

import numpy as np

from ..geokeys import WGS_84
from ..options import HeightmapImport
from ..place import Place
from .raster import Raster, Samples
from .sidecars import located

TYPES = {"UINT16": "u2", "FLOAT32": "f4", "UINT8": "u1"}
TYPES_BY_SUFFIX = {".raw": list(TYPES), ".r16": ["UINT16"], ".r32": ["FLOAT32"], ".r8": ["UINT8"]}
NAMES = {"u1": "8-bit samples", "u2": "16-bit samples", "f4": "32-bit floats"}
NOISE = 0.6  # the roughness above which samples are not land; random ones have about 1.1
CLEARLY = 0.7  # how much smoother another reading must be to replace the usual one


def open_raw(path: Path, options: HeightmapImport, shape: tuple[int, int] | None) -> Raster:
    """`shape` comes from our own side file. Otherwise the reading that gives the smoothest land is taken."""
    kinds = TYPES_BY_SUFFIX[path.suffix.lower()] if options.raw_type == "AUTO" else [options.raw_type]
    orders = ">" if options.big_endian else "<" if shape else "<>"
    types = [np.dtype(order + TYPES[kind]) for kind in (["UINT16"] if shape else kinds) for order in orders]
    width = shape[1] if shape else options.raw_width
    readings = [each for number in dict.fromkeys(types) if (each := _mapped(path, number, width)) is not None]
    roughness = [_roughness(each) for each in readings]
    usual = readings[0] if readings and readings[0].dtype == types[0] else None
    if readings and min(roughness) < (min(NOISE, CLEARLY * roughness[0]) if usual is not None else NOISE):
        usual = readings[int(np.argmin(roughness))]
    if usual is None or (shape and usual.shape != shape):
        expected = f"whole rows of {width}" if width else "a square of"
        raise ValueError(
            f"{path.name} has {path.stat().st_size:,} bytes, which is not {expected} heights:"
            " it is truncated, or it is not square and needs its RAW Width"
        )
    raster = _raster(path, usual)
    raster.white = np.iinfo(usual.dtype).max if usual.dtype.kind == "u" else 0
    raster.south_first = path.suffix.lower() == ".raw"  # as Unity writes it
    if not shape:
        order = "" if usual.itemsize == 1 else ", big-endian" if usual.dtype.str[0] == ">" else ", little-endian"
        raster.assumed.append(
            f"{NAMES[usual.dtype.str[1:]]}{order}, {'south' if raster.south_first else 'north'} row first"
        )
        if _roughness(usual) > NOISE:
            raster.assumed.append("that noise is meant (if not, check RAW Width, RAW Type and Big Endian)")
    return raster


def open_hgt(path: Path, options: HeightmapImport) -> Raster:
    """A tile of one degree, named after its south-west corner."""
    # North of 50°, some tiles have half as many columns.
    samples = _mapped(path, np.dtype(">i2"), 1801 if path.stat().st_size == 2 * 1801 * 3601 else 0)
    if samples is None:
        raise ValueError(
            f"{path.name} is truncated: it has {path.stat().st_size:,} bytes, which is no square of samples"
        )
    raster = _raster(path, samples)
    raster.is_survey, raster.no_data, raster.metres_per_unit = True, -32768, 1
    if corner := re.search(r"([NS])(\d\d)_?([EW])(\d{3})", path.stem.upper()):
        west, south = int(corner[4]) * (1 if corner[3] == "E" else -1), int(corner[2]) * (1 if corner[1] == "N" else -1)
        rows, columns = samples.shape
        located(raster, Place(complex(west, south + 1), 1 / (columns - 1), -1j / (rows - 1)), WGS_84)
    elif not options.size:
        raise ValueError(f"{path.name} needs its name back, such as N45E007.hgt, which says where it is; or set Size")
    return raster


def _raster(path: Path, samples: Samples) -> Raster:
    return Raster(path.name, (len(samples), samples.shape[1]), lambda rows, columns: samples[rows, columns, None])


def _mapped(path: Path, number: np.dtype, width: int) -> Samples | None:
    """None unless the file is whole rows of that width, or without one a square."""
    count, rest = divmod(path.stat().st_size, number.itemsize)
    columns = width or math.isqrt(count)
    if rest or count < 4 or count % columns or (not width and columns**2 != count):
        return None
    return np.memmap(path, number, "r", shape=(count // columns, columns))


def _roughness(samples: Samples) -> float:
    """The mean step between neighbours against the samples' spread, along some whole rows."""
    rows = np.unique(np.linspace(0, max(len(samples) - 2, 0), 48).astype(int))
    with np.errstate(invalid="ignore"):
        pairs = samples[np.minimum([rows, rows + 1], len(samples) - 1)].astype(np.float64)
    sizes = np.abs(pairs)
    plausible = (sizes < 1e6) & ((sizes > 1e-12) | (sizes == 0))
    if (plausible | np.isnan(pairs) | (pairs < -3e38)).mean() < 0.99 or not plausible.any():
        return math.inf
    pairs = np.where(plausible, pairs, np.median(pairs[plausible]))
    steps = np.abs(np.diff(pairs, axis=0)).mean() + np.abs(np.diff(pairs, axis=2, append=pairs[..., -1:])).mean()
    return float(steps / 2 / (pairs.std() or 1))

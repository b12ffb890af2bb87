"""Turns a raster's samples into heights, with NaN where there are none."""

from typing import NamedTuple

import numpy as np

from ...raster.grid import Field, Mask
from ..options import HeightmapImport
from ..place import FOOT
from .raster import Raster, Samples

UNITS = {"METRES": 1, "FEET": FOOT}
DEEPEST, HIGHEST = -11_500, 9_000  # metres, on Earth
NEARLY_GREY = 0.035  # the most that a grey pixel's channels differ, against the brightest value, as after JPEG


class Heights(NamedTuple):
    values: Field
    in_metres: bool  # otherwise from 0 to 1
    has_byte_steps: bool = False


def read_heights(raster: Raster, rows: slice, columns: slice, options: HeightmapImport, is_exported: bool) -> Heights:
    """`is_exported` says that the file is our own, in which every number is a height."""
    samples = raster.read(rows, columns)
    missing: Mask | bool = False if raster.valid is None else raster.valid(rows, columns)[..., 0] == 0
    if raster.has_alpha and (alpha := samples[..., -1]).any():
        missing = missing | (alpha == 0)
    if raster.no_data is not None:
        missing = missing | _equal(samples[..., : 3 if raster.is_color else 1], raster.no_data).all(-1)
    if raster.is_color and options.terrain_rgb:
        return Heights(_masked(_rgb_tile(raster, samples, missing), missing), True)
    band = _grey(raster, samples, missing) if raster.is_color else samples[..., 0]
    if not raster.is_color and samples.shape[-1] > 1 + raster.has_alpha:
        raster.assumed.append("heights in the first band")
    if not is_exported:
        missing = missing | _equal(band, options.no_data)
    is_scaled = (raster.scale, raster.offset) != (1, 0)
    if raster.white and not raster.is_survey and not is_scaled and options.height_unit == "AUTO":
        has_byte_steps = raster.white == 255 or (raster.white == 65535 and not (band[::7] % 257).any())
        return Heights(_masked(band / np.float32(raster.white), missing), False, has_byte_steps and not is_exported)
    unit = UNITS.get(options.height_unit) or raster.metres_per_unit or 1
    with np.errstate(over="ignore", invalid="ignore"):
        values = band * np.float64(raster.scale * unit) + raster.offset * unit if is_scaled else band
        values = values.astype(np.float32) * np.float32(1 if is_scaled else unit)
    if not is_exported:
        missing = missing | _usual_marks(band) | (values <= -32767) | (values > 1e6)
    return Heights(_masked(values, missing | ~np.isfinite(values)), True)


def _equal(samples: Samples, mark: float) -> Mask:
    with np.errstate(over="ignore"):
        return np.asarray(samples == (samples.dtype.type(mark) if samples.dtype.kind == "f" else mark))


def _usual_marks(band: Samples) -> Mask | bool:
    """Those that files use without saying so. With heights just beside it, a mark is a height too."""
    marked: Mask | bool = False
    marks = [-99999, -32768, -32767, *([np.iinfo(band.dtype).max] if band.dtype.kind != "f" else [])]
    for mark in marks if band.itemsize > 1 else []:
        if (found := _equal(band, mark)).any() and not _has_any(band, mark + 2, mark + 300) | _has_any(
            band, mark - 300, mark - 2
        ):
            marked = marked | found
    return marked


def _has_any(band: Samples, low: float, high: float) -> bool:
    return bool(((band >= np.float64(low)) & (band <= np.float64(high))).any())


def _masked(values: Field, missing: Mask | bool) -> Field:
    np.copyto(values, np.float32(np.nan), where=missing)
    return values


def _grey(raster: Raster, samples: Samples, missing: Mask | bool) -> Samples:
    step = 1 + max(samples.shape) // 700
    seen = samples[::step, ::step, :3][~np.broadcast_to(missing, samples.shape[:2])[::step, ::step]].astype(np.float32)
    seen = seen[np.isfinite(seen).all(1)]
    if not len(seen) or np.quantile(np.ptp(seen, axis=1), 0.995) <= NEARLY_GREY * (raster.white or np.ptp(seen)):
        return samples[..., 1]
    if (used := seen.any(0)).sum() == 1 and (used[0] or not _tile_kind(samples, missing)):
        return samples[..., int(used.argmax())]
    if kind := _tile_kind(samples, missing):
        raise ValueError(
            f"{raster.name} is in colour, so its heights are ambiguous. If it is a {kind} tile, turn Terrain-RGB on"
        )
    raise ValueError(f"{raster.name} is in colour, so its heights are ambiguous. Use a grey picture of the heights")


def _decodings(samples: Samples) -> dict[str, Field]:
    code = (samples[..., 0].astype(np.int32) << 16) + (samples[..., 1].astype(np.int32) << 8) + samples[..., 2]
    metres = {"Terrain-RGB": (code - 100_000) / np.float64(10), "Terrarium": code / np.float64(256) - 32768}
    return {kind: _masked(each.astype(np.float32), code == 0) for kind, each in metres.items()}


def _tile_kind(samples: Samples, missing: Mask | bool) -> str | None:
    """The two codes put the Earth's heights in ranges of red that are far apart."""
    if samples.dtype != np.uint8:
        return None
    step = 1 + max(samples.shape) // 700
    known = ~np.broadcast_to(missing, samples.shape[:2])[::step, ::step]
    for kind, metres in _decodings(samples[::step, ::step]).items():
        if not ((metres[known] < DEEPEST) | (metres[known] > HIGHEST)).any():
            return kind
    return None


def _rgb_tile(raster: Raster, samples: Samples, missing: Mask | bool) -> Field:
    if not (kind := _tile_kind(samples, missing)):
        raise ValueError(f"{raster.name} gives no earthly heights as Terrain-RGB or as Terrarium. Turn Terrain-RGB off")
    raster.assumed.append(f"the {kind} code")
    return _decodings(samples)[kind]

"""Turns a raster's samples into heights, with NaN where there are none."""

from typing import NamedTuple

import numpy as np

from ...grid import Field, Mask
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


def read_heights(raster: Raster, rows: slice, columns: slice, options: HeightmapImport, is_ours: bool) -> Heights:
    """`is_ours` says that every number is a height."""
    samples = raster.read(rows, columns)
    missing: Mask | bool = False if raster.valid is None else raster.valid(rows, columns)[..., 0] == 0
    if raster.has_alpha and (alpha := samples[..., -1]).any():
        missing = missing | (alpha == 0)
    if raster.is_color and options.terrain_rgb:
        return Heights(_masked(_rgb_tile(raster, samples, missing), missing), True)
    band = _grey(raster, samples, missing) if raster.is_color else samples[..., 0]
    if not raster.is_color and samples.shape[-1] > 1 + raster.has_alpha:
        raster.assumed.append("heights in the first band")
    if raster.no_data is not None:
        with np.errstate(over="ignore"):
            missing = missing | (
                band == (band.dtype.type(raster.no_data) if band.dtype.kind == "f" else raster.no_data)
            )
    is_scaled = (raster.scale, raster.offset) != (1, 0)
    if raster.white and not raster.is_survey and not is_scaled:
        has_byte_steps = not is_ours and (raster.white == 255 or not (band[::7] % 257).any())
        return Heights(_masked(band / np.float32(raster.white), missing), False, has_byte_steps)
    unit = UNITS.get(options.height_unit) or raster.metres_per_unit or 1
    with np.errstate(over="ignore", invalid="ignore"):
        values = band * np.float64(raster.scale * unit) + raster.offset * unit if is_scaled else band
        values = values.astype(np.float32) * np.float32(1 if is_scaled else unit)
    if not is_ours:
        missing = missing | _marks_no_data(band, options.no_data, is_scaled) | (np.abs(values) > 1e6)
    return Heights(_masked(values, missing | ~np.isfinite(values)), True)


def _marks_no_data(band: Samples, mark: float, is_scaled: bool) -> Mask | bool:
    """The marks that files often use without saying so. Scaled whole numbers may need their whole range."""
    if band.dtype.kind == "f":
        return np.asarray((band == band.dtype.type(mark)) | (band <= -32767))
    if is_scaled or band.itemsize == 1:
        return False
    return np.asarray((band == mark) | (band <= -32767) | (band == np.iinfo(band.dtype).max))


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

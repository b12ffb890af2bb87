"""What a TIFF or GeoTIFF declares about its samples."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from .. import geokeys
from .. import tiff_tags as tag
from ..place import Place, length_named
from ..tiff_tags import Tags
from .pictures import decoded_picture
from .raster import Decoder, Raster, damaged
from .sidecars import located
from .tiff_samples import TiffSamples, number

WHITE_IS_ZERO, RGB, PALETTE = 0, 2, 3
JPEG = 7
MASK = 4  # the subfile type of a mask at full size


def open_tiff(path: Path, decode: Decoder) -> Raster:
    try:
        tags, *others = tag.directories(path)
        samples, keys = TiffSamples(path, tags), tag.keys_in(tags)
        masks = [TiffSamples(path, each) for each in others if number(each, tag.SUBFILE, 0) == MASK]
        if (beside := path.with_name(f"{path.name}.msk")).is_file():
            masks.append(TiffSamples(beside, next(tag.directories(beside))))
        place = _place(tags, keys)
    except (IndexError, KeyError, ValueError, OverflowError, ZeroDivisionError):
        raise damaged(path, "its TIFF header is not whole") from None
    photometric, is_survey = number(tags, tag.PHOTOMETRIC, 1), bool(tags.keys() & {tag.TIE_POINTS, tag.TRANSFORM})
    if not is_survey and (samples.compression == JPEG or photometric == PALETTE):
        samples.compression = 1 if samples.compression == JPEG else samples.compression
        samples.check()
        return decoded_picture(path, samples.shape, decode, white=255)
    samples.check()
    raster = Raster(path.name, samples.shape, samples.read, is_survey=is_survey, is_color=photometric == RGB)
    raster.white = 2**samples.bits - 1 if samples.kind == "u" else 0
    raster.has_alpha = tag.EXTRA_BANDS in tags and tags[tag.EXTRA_BANDS][-1] in {1, 2}
    raster.metres_per_unit = geokeys.height_unit_of_keys(keys)
    _read_gdal_tags(raster, tags)
    samples.blank = raster.no_data or 0
    for mask in masks[:1]:
        mask.check()
        raster.valid = mask.read if mask.shape == samples.shape else None
    if place:
        located(raster, place, geokeys.system_of_keys(keys))
    elif not is_survey:
        orientation = number(tags, tag.ORIENTATION, 1)
        raster.south_first, raster.east_first = orientation in {3, 4}, orientation in {2, 3}
        if photometric == WHITE_IS_ZERO and raster.white:
            raster.read = lambda rows, columns: _inverted(samples.read(rows, columns), raster.white)
    return raster


def _inverted(values: np.ndarray, white: int) -> np.ndarray:
    values[..., 0] = white - values[..., 0]
    return values


def _place(tags: Tags, keys: Tags) -> Place | None:
    if tag.TRANSFORM in tags:
        across, down, _, corner = (complex(*each) for each in tags[tag.TRANSFORM].reshape(4, 4)[:2].T)
    elif tag.PIXEL_SCALE in tags and tag.TIE_POINTS in tags:
        column, row, _, x, y = tags[tag.TIE_POINTS][:5].tolist()
        across, down = complex(tags[tag.PIXEL_SCALE][0]), complex(0, -tags[tag.PIXEL_SCALE][1])
        corner = complex(x, y) - column * across - row * down
    else:
        return None
    return Place(corner + (keys.get(geokeys.RASTER) != geokeys.IS_POINT) * (across + down) / 2, across, down)


def _read_gdal_tags(raster: Raster, tags: Tags) -> None:
    with suppress(KeyError, ValueError):
        raster.no_data = float(tags[tag.GDAL_NO_DATA].replace(",", "."))
    items = dict(
        re.findall(r'<Item[^>]*sample="0"[^>]*role="(\w+)"[^>]*>([^<]*)<', str(tags.get(tag.GDAL_METADATA, "")))
    )
    raster.scale, raster.offset = float(items.get("scale", 1)), float(items.get("offset", 0))
    if unit := length_named(items.get("unittype", "")):
        raster.metres_per_unit = float(np.copysign(unit, raster.metres_per_unit or 1))

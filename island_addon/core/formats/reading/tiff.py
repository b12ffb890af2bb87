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
from .raster import Decoder, Raster, Samples, damaged, oriented
from .sidecars import located
from .tiff_samples import TiffSamples, number

WHITE_IS_ZERO, RGB, PALETTE, CMYK = 0, 2, 3, 5
JPEG = 7
MASK = 4  # the subfile type of a mask at full size


def open_tiff(path: Path, decode: Decoder) -> Raster:
    try:
        tags, *others = tag.directories(np.memmap(path, np.uint8, "r"))
        samples, keys = TiffSamples(path, tags), tag.keys_in(tags)
        masks = [TiffSamples(path, each) for each in others if number(each, tag.SUBFILE, 0) == MASK]
        if (beside := path.with_name(f"{path.name}.msk")).is_file():
            masks.append(TiffSamples(beside, next(tag.directories(np.memmap(beside, np.uint8, "r")))))
        place = _place(tags, keys)
    except (IndexError, KeyError, ValueError, OverflowError, ZeroDivisionError):
        raise damaged(path, "its TIFF header is not whole") from None
    photometric, is_survey = number(tags, tag.PHOTOMETRIC, 1), bool(tags.keys() & {tag.TIE_POINTS, tag.TRANSFORM})
    samples.check_whole()
    if samples.compression == JPEG and not is_survey:
        return oriented(decoded_picture(path, samples.shape, decode, white=255), number(tags, tag.ORIENTATION, 1))
    samples.check_readable()
    raster = Raster(path.name, samples.shape, samples.read, is_survey=is_survey, is_color=photometric == RGB)
    raster.white = 2**samples.bits - 1 if samples.kind == "u" else 0
    raster.has_alpha = tag.EXTRA_BANDS in tags and tags[tag.EXTRA_BANDS][-1] in {1, 2}
    raster.metres_per_unit = geokeys.height_unit_of_keys(keys)
    _read_gdal_tags(raster, tags)
    samples.blank = raster.no_data or 0
    for mask in masks[:1]:
        mask.check_whole()
        mask.check_readable()
        raster.valid = mask.read if mask.shape == samples.shape else None
    if place:
        located(raster, place, geokeys.system_of_keys(keys))
    if is_survey:
        return raster
    if photometric in {WHITE_IS_ZERO, PALETTE, CMYK} and raster.white:
        white, raster.is_color = raster.white, photometric != WHITE_IS_ZERO
        raster.read = lambda rows, columns: _as_shown(samples.read(rows, columns), photometric, white, tags)
        raster.white = 255 if photometric == PALETTE else white
    return oriented(raster, number(tags, tag.ORIENTATION, 1))


def _as_shown(values: Samples, photometric: int, white: int, tags: Tags) -> Samples:
    """Grey or RGB, with any alpha still last."""
    if photometric == WHITE_IS_ZERO:
        shown, used = white - values[..., :1], 1
    elif photometric == PALETTE:
        shown, used = (tags[tag.COLOR_MAP].reshape(3, -1).T >> 8)[values[..., 0]], 1
    else:
        shown, used = (white - values[..., :3]) * (1 - values[..., 3:4] / white) + 0.5, 4
    return np.concatenate([shown.astype(np.uint8 if photometric == PALETTE else values.dtype), values[..., used:]], -1)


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

"""Writes heights as a GeoTIFF of 32-bit floats."""

import struct
import zlib
from typing import BinaryIO

import numpy as np

from ..engine.steps import Steps
from ..raster.grid import Field, bands
from . import geokeys
from . import tiff_tags as tag
from .place import Place

DEFLATE, BLACK_IS_ZERO, FLOAT = 8, 1, 3
IN_METRES = '<GDALMetadata><Item name="UNITTYPE" sample="0" role="unittype">metre</Item></GDALMetadata>'


def write_geotiff(file: BinaryIO, heights: Field, place: Place) -> Steps[None]:
    """The place is that of the rows as they are given, and as they are written."""
    strips, offsets = list(bands(len(heights), heights.shape[1] // 4 + 1)), [8]
    file.write(bytes(8))
    for rows in strips:
        offsets.append(offsets[-1] + file.write(zlib.compress(heights[rows].astype("<f4").tobytes(), 1)))
        yield rows.stop / len(heights)
    shorts = {
        tag.BITS: 32,
        tag.COMPRESSION: DEFLATE,
        tag.PHOTOMETRIC: BLACK_IS_ZERO,
        tag.BANDS: 1,
        tag.SAMPLE_FORMAT: FLOAT,
    }
    longs = {tag.WIDTH: heights.shape[1], tag.HEIGHT: len(heights), tag.STRIP_ROWS: strips[0].stop}
    tags: tag.Tags = {key: np.array([each], "u2") for key, each in shorts.items()}
    tags |= {key: np.array([each], "u4") for key, each in longs.items()}
    tags |= {tag.STRIP_OFFSETS: np.array(offsets[:-1], "u4"), tag.STRIP_LENGTHS: np.diff(offsets).astype("u4")}
    start = offsets[-1] + file.write(bytes(offsets[-1] % 2))
    file.write(tag.directory_bytes(tags | _place_tags(place) | {tag.GDAL_METADATA: IN_METRES}, start))
    file.seek(0)
    file.write(struct.pack("<4sI", b"II*\0", start))


def _place_tags(place: Place) -> tag.Tags:
    keys = place.system.keys | {geokeys.RASTER: geokeys.IS_AREA}
    if geokeys.height_unit_of_keys(keys) not in {None, 1}:  # they are metres now
        keys = {key: each for key, each in keys.items() if key < geokeys.VERTICAL and key != geokeys.CITATION} | (
            {geokeys.LINEAR_UNIT: geokeys.length_code(place.system.unit)} if geokeys.PROJECTED in keys else {}
        )
    across, down = complex(place.across), complex(place.down)
    corner = place.origin - (across + down) / 2
    if across.imag or down.real or across.real < 0 or down.imag > 0:
        matrix = np.eye(4)
        matrix[:2] = [[across.real, down.real, 0, corner.real], [across.imag, down.imag, 0, corner.imag]]
        return tag.key_tags(keys) | {tag.TRANSFORM: matrix.ravel()}
    return tag.key_tags(keys) | {
        tag.PIXEL_SCALE: np.array([across.real, -down.imag, 0], "f8"),
        tag.TIE_POINTS: np.array([0, 0, 0, corner.real, corner.imag, 0], "f8"),
    }

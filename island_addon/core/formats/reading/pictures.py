"""PNG, JPEG, BMP and TGA. Blender decodes them, but may take a broken one for whole, and says nothing before it has."""

import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from ...engine import memory
from .. import tiff_tags
from .raster import Decoder, Raster, Samples, damaged, oriented

BYTES_PER_PIXEL = 40  # while Blender and numpy each hold it as floats
JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
Header = tuple[int, int, int]  # rows, columns, and the value of white


def open_picture(path: Path, kind: str, decode: Decoder) -> Raster:
    try:
        rows, columns, white = HEADERS[kind](data := memoryview(np.memmap(path, np.uint8, "r").data))
    except (struct.error, IndexError):
        raise damaged(path) from None

    def checked(path: Path) -> Samples:
        if kind == "PNG" and not _png_is_whole(data):
            raise damaged(path)
        return decode(path)

    return oriented(decoded_picture(path, (rows, columns), checked, white), _orientation(data) if kind == "JPEG" else 1)


def _orientation(jpeg: memoryview) -> int:
    """Exif data that cannot be read is no reason to refuse the picture."""
    with suppress(ValueError, IndexError, KeyError):
        exif = bytes(jpeg[:140_000]).split(b"Exif\0\0", 1)[1]
        return int(next(tiff_tags.directories(np.frombuffer(exif, np.uint8)))[tiff_tags.ORIENTATION][0])
    return 1


def decoded_picture(path: Path, shape: tuple[int, int], decode: Decoder, white: int) -> Raster:
    """`white` is 0 for floats."""

    def read(rows: slice, columns: slice) -> Samples:
        memory.require(BYTES_PER_PIXEL * shape[0] * shape[1], f"Decoding {path.name}", "Save it as a GeoTIFF")
        if (pixels := decode(path)).shape[:2] != shape:
            raise damaged(path)
        pixels = pixels[::-1][rows, columns]
        if not white:
            return pixels
        pixels *= white
        pixels += 0.5
        return pixels.astype(np.uint8 if white == 255 else np.uint16)

    return Raster(path.name, shape, read, white=white, is_color=True, has_alpha=True)


def _png(data: memoryview) -> Header:
    columns, rows = struct.unpack_from(">II", data, 16)
    return rows, columns, 65535 if bytes(data[24:25]) == b"\x10" else 255


def _png_is_whole(data: memoryview) -> bool:
    at = 8
    while at + 12 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        end = at + 8 + length
        if kind == b"IEND" or (kind == b"IDAT" and zlib.crc32(data[at + 4 : end]).to_bytes(4) != data[end : end + 4]):
            return bool(kind == b"IEND")
        at = end + 4
    return False


def _jpeg(data: memoryview) -> Header:
    at = 2
    while data[at + 1] not in JPEG_FRAMES:
        at += 1 if data[at + 1] == 0xFF else 2 + struct.unpack_from(">H", data, at + 2)[0]
    if b"\xff\xd9" not in bytes(data[at:]):  # the decoder would fill the rest with grey
        raise IndexError
    rows, columns = struct.unpack_from(">HH", data, at + 5)
    return rows, columns, 255


def _bmp(data: memoryview) -> Header:
    start, header = struct.unpack_from("<II", data, 10)
    columns, rows, bits = struct.unpack_from("<HH2xH" if header == 12 else "<ii2xH", data, 18)
    compression, packed = (0, 0) if header == 12 else struct.unpack_from("<II", data, 30)
    if len(data) < start + (packed if compression in {1, 2} else abs(rows) * ((columns * bits + 31) // 32 * 4)):
        raise IndexError
    return abs(rows), columns, 255


def _tga(data: memoryview) -> Header:
    label, kind, colors, color_bits, columns, rows, bits = struct.unpack_from("<BxB2xHB4xHHB", data)
    is_packed = kind > 8
    if kind % 8 not in {1, 2, 3} or (
        not is_packed and len(data) < 18 + label + (colors * color_bits + rows * columns * bits) // 8
    ):
        raise IndexError
    return rows, columns, 255


HEADERS: dict[str, Callable[[memoryview], Header]] = {"PNG": _png, "JPEG": _jpeg, "BMP": _bmp, "TGA": _tga}

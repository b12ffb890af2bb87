"""PNG, EXR and headerless 16-bit files. Rows are written in the order given."""

import struct
import zlib
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..engine.steps import Steps
from ..raster.arithmetic import clamp, srgb_encoded
from ..raster.grid import Field, bands

Bytes = NDArray[np.uint8]


def to_bytes(values: Field) -> Bytes:
    """0..1 as 0..255."""
    levels = clamp(values.copy())
    levels *= 255
    levels += 0.5
    return levels.astype(np.uint8)


def to_srgb(colors: Field) -> Bytes:
    levels = np.linspace(0, 1, 8192, dtype=np.float32)
    table = to_bytes(srgb_encoded(levels))
    result = np.empty((*colors.shape[:2], 3), np.uint8)
    for rows in bands(len(colors), colors[0].size):
        result[rows] = table.take((colors[rows, :, :3] * 8191 + 0.5).astype(np.int32), mode="clip")
    return result


def write_png(file: BinaryIO, pixels: NDArray[Any]) -> Steps[None]:
    """Grey, RGB or RGBA, in uint8 or uint16."""

    def chunk(kind: bytes, body: bytes) -> None:
        file.write(struct.pack(">I4s", len(body), kind) + body + struct.pack(">I", zlib.crc32(body, zlib.crc32(kind))))

    height, width = pixels.shape[:2]
    color_type = {1: 0, 3: 2, 4: 6}[pixels[0, 0].size]
    file.write(b"\x89PNG\r\n\x1a\n")
    chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8 * pixels.itemsize, color_type, 0, 0, 0))
    # Terrain repeats little, so searching for more than runs costs time and saves nothing.
    packer = zlib.compressobj(1, strategy=zlib.Z_RLE)
    above = np.zeros(pixels[0].nbytes, np.uint8)
    for rows in bands(height, width // 8 + 1):
        lines = (
            np.ascontiguousarray(pixels[rows], pixels.dtype.newbyteorder(">")).view(np.uint8).reshape(-1, len(above))
        )
        filtered = np.full((len(lines), 1 + len(above)), 2, np.uint8)  # filter 2: the difference from the row above
        filtered[0, 1:], filtered[1:, 1:], above = lines[0] - above, lines[1:] - lines[:-1], lines[-1]
        if packed := packer.compress(filtered.data):
            chunk(b"IDAT", packed)
        yield rows.stop / height
    chunk(b"IDAT", packer.flush())
    chunk(b"IEND", b"")


def write_exr(file: BinaryIO, values: Field) -> Steps[None]:
    """Uncompressed 32-bit floats, the same in R, G and B."""
    height, width = values.shape
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    channels = b"".join(name + struct.pack("<xi4x2i", 2, 1, 1) for name in (b"B", b"G", b"R")) + b"\0"
    attributes = (
        (b"channels", b"chlist", channels),
        (b"compression", b"compression", b"\0"),
        (b"dataWindow", b"box2i", window),
        (b"displayWindow", b"box2i", window),
        (b"lineOrder", b"lineOrder", b"\0"),
        (b"pixelAspectRatio", b"float", struct.pack("<f", 1)),
        (b"screenWindowCenter", b"v2f", bytes(8)),
        (b"screenWindowWidth", b"float", struct.pack("<f", 1)),
    )
    header = struct.pack("<2i", 20000630, 2)
    header += b"".join(
        b"%s\0%s\0%s%s" % (name, kind, struct.pack("<i", len(body)), body) for name, kind, body in attributes
    )
    line = np.dtype([("row", "<i4"), ("bytes", "<i4"), ("values", "<f4", (3, width))])
    offsets = len(header) + 1 + 8 * height + line.itemsize * np.arange(height, dtype=np.int64)
    file.write(header + b"\0" + offsets.astype("<u8").tobytes())
    for rows in bands(height, width // 8 + 1):
        lines = np.empty(rows.stop - rows.start, line)
        lines["row"], lines["bytes"], lines["values"] = np.arange(rows.start, rows.stop), 12 * width, values[rows, None]
        file.write(lines.tobytes())
        yield rows.stop / height


def write_raw(file: BinaryIO, values: NDArray[np.uint16]) -> Steps[None]:
    for rows in bands(len(values), values.shape[1] // 8 + 1):
        file.write(values[rows].astype("<u2").tobytes())
        yield rows.stop / len(values)

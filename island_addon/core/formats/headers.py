"""What a picture's header says and Blender does not: its size before decoding, and what its numbers are."""

import mmap
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

WIDTH, HEIGHT, BITS, SAMPLE_FORMAT = 256, 257, 258, 339
DATA_TAGS = (273, 279), (324, 325)  # offsets and lengths, of strips and of tiles
EXR_MAGIC = b"v/1\x01"
TILED, MULTIPART = 0x200, 0x1000
NUMBER_TYPES = {3: "u2", 4: "u4", 16: "u8"}


class Header(NamedTuple):
    shape: tuple[int, ...] | None = None
    metres_per_unit: float | None = None  # Blender decodes whole numbers as fractions of their largest value


def read_header(path: Path) -> Header:
    """Unsigned samples span a range that the user sets; signed and float samples are metres."""
    with path.open("rb") as file:
        head = file.read(24)
    if head.startswith(b"\x89PNG") and len(head) == 24:
        return Header(struct.unpack(">II", head[16:])[::-1])
    if head.startswith(EXR_MAGIC):
        return _exr_header(path)
    if head[:2] not in {b"II", b"MM"}:
        return Header()
    try:
        tags = _tiff_tags(path, "<" if head[:2] == b"II" else ">", big=43 in head[2:4])
        shape, bits, kind = (tags[HEIGHT][0], tags[WIDTH][0]), tags[BITS][0], tags.get(SAMPLE_FORMAT, [1])[0]
        end = max(
            sum(piece)
            for starts, lengths in DATA_TAGS
            if starts in tags
            for piece in zip(tags[starts], tags[lengths], strict=True)
        )
    except (IndexError, KeyError, ValueError, OverflowError, OSError):
        raise ValueError(f"{path.name} has no whole TIFF header: it is truncated or damaged") from None
    if end > path.stat().st_size:
        raise ValueError(f"{path.name} is truncated: it should have {end:,} bytes")
    if kind == 2 and bits <= 8:
        raise ValueError(f"{path.name} has signed 8-bit samples; save it with 16 bits or as floats")
    return Header(shape, {2: 2 ** (bits - 1) - 1, 3: 1}.get(kind))


def _exr_header(path: Path) -> Header:
    """Blender 5.0 crashes on a truncated EXR, so the last block of pixels must be seen to be whole."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        try:
            (flags,), place, shape = struct.unpack_from("<I", data, 4), 8, None
            while data[place]:
                name_end = data.find(b"\0", place)
                start = data.find(b"\0", name_end + 1) + 5
                (length,) = struct.unpack_from("<I", data, start - 4)
                if min(name_end, start - 5) < place:
                    raise IndexError
                if data[place:name_end] == b"dataWindow":
                    west, north, east, south = struct.unpack_from("<4i", data, start)
                    shape = south - north + 1, east - west + 1
                place = start + length
                place += bool(flags & MULTIPART and not data[place])  # on to the next part's header
            # The table of blocks ends where the earliest of them begins.
            place, first, last = place + 1, len(data), 0
            while place < first:
                (offset,) = struct.unpack_from("<Q", data, place)
                place, first, last = place + 8, min(first, offset), max(last, offset)
            last += 4 * bool(flags & MULTIPART) + (16 if flags & TILED else 4)
            whole = bool(first) and (
                bool(flags & MULTIPART) or last + 4 + struct.unpack_from("<I", data, last)[0] <= len(data)
            )
            whole &= last < len(data)
        except (IndexError, struct.error, OverflowError):
            whole = False
    if not whole:
        raise ValueError(f"{path.name} is truncated or damaged")
    return Header(shape, 1)


def _tiff_tags(path: Path, order: str, big: bool) -> dict[int, list[int]]:
    def numbers(kind: str | np.dtype, count: int, offset: int) -> np.ndarray:
        return np.fromfile(path, kind, min(count, 1 << 20), offset=offset)

    pointer, counter = np.dtype(order + ("u8" if big else "u4")), np.dtype(order + ("u8" if big else "u2"))
    entry = np.dtype([("tag", f"{order}u2"), ("type", f"{order}u2"), ("count", pointer), ("value", pointer)])
    start = int(numbers(pointer, 1, pointer.itemsize)[0])
    entries = numbers(entry, int(numbers(counter, 1, start)[0]), start + counter.itemsize)
    tags = {}
    for place, (tag, kind, count, value) in enumerate(entries.tolist()):
        if kind in NUMBER_TYPES:
            number = np.dtype(order + NUMBER_TYPES[kind])
            inline = start + counter.itemsize + (place + 1) * entry.itemsize - pointer.itemsize
            tags[tag] = numbers(
                number, count, inline if count * number.itemsize <= pointer.itemsize else value
            ).tolist()
    return tags

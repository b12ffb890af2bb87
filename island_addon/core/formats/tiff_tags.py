"""TIFF's directories of tags, with GeoTIFF's keys inside them: read and written."""

import struct
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

SUBFILE, WIDTH, HEIGHT, BITS, COMPRESSION, PHOTOMETRIC = 254, 256, 257, 258, 259, 262
STRIP_OFFSETS, ORIENTATION, BANDS, STRIP_ROWS, STRIP_LENGTHS, PLANAR, PREDICTOR = 273, 274, 277, 278, 279, 284, 317
TILE_WIDTH, TILE_ROWS, TILE_OFFSETS, TILE_LENGTHS, EXTRA_BANDS, SAMPLE_FORMAT = 322, 323, 324, 325, 338, 339
COLOR_MAP = 320
PIXEL_SCALE, TIE_POINTS, TRANSFORM = 33550, 33922, 34264
KEYS, KEY_NUMBERS, KEY_TEXT = 34735, 34736, 34737
GDAL_METADATA, GDAL_NO_DATA = 42112, 42113

TEXT = 2
TYPES = {1: "u1", TEXT: "u1", 3: "u2", 4: "u4", 11: "f4", 12: "f8", 16: "u8"}
MOST_DIRECTORIES = 64

Tags = dict[int, Any]  # text, or an array of numbers


def directories(data: NDArray[np.uint8]) -> Iterator[Tags]:
    """Raises ValueError or IndexError where one reaches past the end of the file."""
    order, is_big = "<" if data[0] == ord("I") else ">", 43 in data[2:4]

    def numbers(kind: str | np.dtype, count: int, offset: int) -> NDArray[Any]:
        return np.frombuffer(data, kind, count, offset).copy()

    pointer, counter = np.dtype(order + ("u8" if is_big else "u4")), np.dtype(order + ("u8" if is_big else "u2"))
    entry = np.dtype([("tag", f"{order}u2"), ("type", f"{order}u2"), ("count", pointer), ("value", pointer)])
    start = int(numbers(pointer, 1, pointer.itemsize)[0])
    for _ in range(MOST_DIRECTORIES):
        tags: Tags = {}
        end = start + counter.itemsize
        for tag, kind, count, value in numbers(entry, int(numbers(counter, 1, start)[0]), end).tolist():
            end += entry.itemsize
            if kind in TYPES:
                number = np.dtype(order + TYPES[kind])
                values = numbers(
                    number, count, end - pointer.itemsize if count * number.itemsize <= pointer.itemsize else value
                )
                tags[tag] = values.tobytes().rstrip(b"\0").decode("latin-1") if kind == TEXT else values
        yield tags
        if not (start := int(numbers(pointer, 1, end)[0])):
            return


def keys_in(tags: Tags) -> dict[int, Any]:
    keys: dict[int, Any] = {}
    for key, tag, count, at in np.reshape(tags.get(KEYS, ()), (-1, 4))[1:].tolist():
        if tag == KEY_TEXT:
            keys[key] = tags[tag][at : at + count].rstrip("|\0")
        elif tag == KEY_NUMBERS:
            keys[key] = float(tags[tag][at]) if count == 1 else tags[tag][at : at + count].tolist()
        elif key and not tag:
            keys[key] = at
    return keys


def key_tags(keys: Mapping[int, Any]) -> Tags:
    rows, numbers, text = [(1, 1, 0, len(keys))], list[float](), ""
    for key, value in sorted(keys.items()):
        if isinstance(value, int):
            rows.append((key, 0, 1, value))
        elif isinstance(value, str):
            rows.append((key, KEY_TEXT, len(value) + 1, len(text)))
            text += f"{value}|"
        else:
            rows.append((key, KEY_NUMBERS, int(np.size(value)), len(numbers)))
            numbers += np.ravel(value).tolist()
    tags: Tags = {KEYS: np.array(rows, "u2").ravel(), KEY_NUMBERS: np.array(numbers, "f8"), KEY_TEXT: text}
    return {tag: each for tag, each in tags.items() if len(each)}


def directory_bytes(tags: Tags, start: int) -> bytes:
    """A file's only directory, little-endian, for the offset `start`."""
    entries, overflow, end = b"", b"", start + 6 + 12 * len(tags)
    for tag, value in sorted(tags.items()):
        if isinstance(value, str):
            kind, body, count = TEXT, value.encode("latin-1", "replace") + b"\0", len(value) + 1
        else:
            kind = next(kind for kind, name in TYPES.items() if value.dtype == name)
            body, count = value.astype(f"<{TYPES[kind]}").tobytes(), value.size
        if len(body) > 4:
            body, overflow = struct.pack("<I", end + len(overflow)), overflow + body + bytes(len(body) % 2)
        entries += struct.pack("<HHI4s", tag, kind, count, body)
    return struct.pack("<H", len(tags)) + entries + bytes(4) + overflow

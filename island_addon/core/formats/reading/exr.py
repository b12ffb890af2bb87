"""OpenEXR. Blender decodes it, but gives zeros or stale memory for a damaged block or an unknown channel."""

import struct
import tempfile
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...raster.grid import Field
from .pictures import decoded_picture
from .raster import Decoder, Raster, damaged

TILED, DEEP, MULTIPART = 0x200, 0x800, 0x1000
ZIPPED, BY_CHANNEL_NAME = {2, 3}, {8, 9}  # compressions
CHANNEL_BYTES = 16  # after each name


class _Layout(NamedTuple):
    flags: int
    attributes: dict[bytes, tuple[int, bytes]]  # of the first part: where each value starts, and the value
    table: int  # where the blocks' offsets start
    offsets: list[int]


def open_exr(path: Path, decode: Decoder) -> Raster:
    data = path.read_bytes()
    try:
        layout = _layout(data)
        west, north, east, south = struct.unpack("<4i", layout.attributes[b"dataWindow"][1])
        channels, compression = _channels(layout.attributes[b"channels"][1]), layout.attributes[b"compression"][1][0]
        blocks = _blocks(data, layout)
    except (IndexError, KeyError, ValueError, struct.error, OverflowError):
        raise damaged(path) from None
    known = _known_names(path, list(channels))
    if layout.flags & DEEP or (
        known != list(channels) and (compression in BY_CHANNEL_NAME or layout.flags & MULTIPART)
    ):
        raise ValueError(f"{path.name} is a kind of EXR that cannot be read. Save it as plain RGB with ZIP compression")

    def checked(path: Path) -> Field:
        if compression in ZIPPED and not all(map(_is_sound, blocks)):
            raise damaged(path, "a block of its samples cannot be decoded")
        if known == list(channels):
            return decode(path)
        with tempfile.TemporaryDirectory() as folder:
            (copy := Path(folder, path.name)).write_bytes(
                _renamed(data, layout, dict(zip(known, channels.values(), strict=True)))
            )
            return decode(copy)

    return decoded_picture(path, (south - north + 1, east - west + 1), checked, white=0)


def _layout(data: bytes) -> _Layout:
    (flags,), at = struct.unpack_from("<I", data, 4), 8
    attributes: dict[bytes, tuple[int, bytes]] = {}
    while data[at]:
        name_end = data.index(b"\0", at)
        start = data.index(b"\0", name_end + 1) + 5
        end = start + struct.unpack_from("<I", data, start - 4)[0]
        attributes.setdefault(data[at:name_end], (start, data[start:end]))
        at = end + bool(flags & MULTIPART and not data[end])  # on to the next part's header
    # The table ends where the earliest block begins.
    table, offsets, first = at + 1, list[int](), len(data)
    while table + 8 * len(offsets) < first:
        offsets.append(struct.unpack_from("<Q", data, table + 8 * len(offsets))[0])
        first = min(first, offsets[-1])
    if first < table or not offsets:
        raise ValueError
    return _Layout(flags, attributes, table, offsets)


def _blocks(data: bytes, layout: _Layout) -> list[memoryview]:
    """Blender 5.0 crashes on one that is cut short."""
    if layout.flags & (MULTIPART | DEEP):  # their blocks have headers of several kinds
        struct.unpack_from("<3I", data, max(layout.offsets))
        return []
    starts = [each + (20 if layout.flags & TILED else 8) for each in layout.offsets]
    ends = [start + struct.unpack_from("<I", data, start - 4)[0] for start in starts]
    if max(ends) > len(data):
        raise IndexError
    return [memoryview(data)[start:end] for start, end in zip(starts, ends, strict=True)]


def _is_sound(block: memoryview) -> bool:
    """A block that would not shrink is stored as it is, without zlib's header."""
    try:
        zlib.decompress(block)
    except zlib.error:
        return block[:2] not in {b"\x78\x01", b"\x78\x5e", b"\x78\x9c", b"\x78\xda"}
    return True


def _channels(listing: bytes) -> dict[str, bytes]:
    channels, at = {}, 0
    while listing[at]:
        end = listing.index(b"\0", at) + 1
        channels[listing[at : end - 1].decode("latin-1")], at = listing[end : end + CHANNEL_BYTES], end + CHANNEL_BYTES
    return channels


def _known_names(path: Path, names: list[str]) -> list[str]:
    """The channels as Blender would know them. The data follows their sorted order, which must therefore stay."""
    if {"R", "Y"} & set(names) and not any("." in name for name in names):
        return names
    bare = [name.rpartition(".")[2].upper() for name in names]
    if len(names) == 1 or (len(names) == 2 and bare[0] == "A"):
        return [*bare[:-1], "Y"]
    if bare in (["B", "G", "R"], ["A", "B", "G", "R"]):
        return bare
    raise ValueError(f"{path.name} has the channels {', '.join(names)}, so its heights are ambiguous. Save one alone")


def _renamed(data: bytes, layout: _Layout, channels: dict[str, bytes]) -> bytes:
    start, old = layout.attributes[b"channels"]
    new = b"".join(name.encode() + b"\0" + rest for name, rest in channels.items()) + b"\0"
    # Blender looks for layers, and finds none, in a file that it wrote with some.
    rest = data[start + len(old) : layout.table].replace(b"BlenderMultiChannel", b"BlenderOnlyOneLayer")
    head = (
        data[: start - 4].replace(b"BlenderMultiChannel", b"BlenderOnlyOneLayer")
        + struct.pack("<I", len(new))
        + new
        + rest
    )
    offsets = (np.array(layout.offsets) + len(new) - len(old)).astype("<u8")
    return head + offsets.tobytes() + data[layout.table + offsets.nbytes :]

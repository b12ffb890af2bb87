"""The samples of one TIFF directory, exactly as stored. Only the strips or tiles that are asked for are decoded."""

import lzma
import zlib
from collections.abc import Callable
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np

from ...engine import memory
from .. import tiff_tags as tag
from ..tiff_tags import Tags
from . import lzw
from .raster import Samples, damaged

NAMES = {6: "JPEG", 7: "JPEG", 34712: "JPEG 2000", 34887: "LERC", 50000: "ZSTD", 50001: "WebP", 50002: "JPEG XL"}
ZSTD = 50000


def _unpack_bits(block: bytes) -> bytes:
    pieces, at = [], 0
    while at < len(block):
        count = block[at]
        pieces.append(
            block[at + 1 : at + 2 + count] if count < 128 else block[at + 1 : at + 2] * (257 - count) * (count > 128)
        )
        at += 2 + count if count < 128 else 1 + (count > 128)
    return b"".join(pieces)


def _unpack_zstd(block: bytes) -> bytes:
    import zstandard

    try:
        return bytes(zstandard.ZstdDecompressor().decompressobj().decompress(block))
    except zstandard.ZstdError as error:
        raise ValueError(str(error)) from None


CODECS: dict[int, Callable[[bytes], bytes]] = {
    1: bytes,
    5: lzw.decompress,
    8: zlib.decompress,
    32773: _unpack_bits,
    32946: zlib.decompress,
    34925: lzma.decompress,
    ZSTD: _unpack_zstd,
}


def number(tags: Tags, key: int, default: int | None = None) -> int:
    return int(tags[key][0] if key in tags or default is None else default)


class TiffSamples:
    def __init__(self, path: Path, tags: Tags) -> None:
        """Raises KeyError or IndexError for a directory that is not whole."""
        self.path, self.shape = path, (number(tags, tag.HEIGHT), number(tags, tag.WIDTH))
        self.bands, self.bits = number(tags, tag.BANDS, 1), number(tags, tag.BITS, 1)
        self.kind = {1: "u", 2: "i", 3: "f"}.get(number(tags, tag.SAMPLE_FORMAT, 1), "")
        self.compression, self.predictor = number(tags, tag.COMPRESSION, 1), number(tags, tag.PREDICTOR, 1)
        self.planes = self.bands if number(tags, tag.PLANAR, 1) == 2 else 1
        self.is_tiled, self.blank = tag.TILE_WIDTH in tags, 0.0
        if self.is_tiled:
            self.block = number(tags, tag.TILE_ROWS), number(tags, tag.TILE_WIDTH)
            self.offsets, self.lengths = tags[tag.TILE_OFFSETS], tags[tag.TILE_LENGTHS]
        else:
            self.block = min(number(tags, tag.STRIP_ROWS, self.shape[0]), self.shape[0]), self.shape[1]
            self.offsets, self.lengths = tags[tag.STRIP_OFFSETS], tags[tag.STRIP_LENGTHS]
        self.grid = self.planes, *(-(-side // each) for side, each in zip(self.shape, self.block, strict=True))
        self.order = ">" if tags[tag.WIDTH].dtype.str[0] == ">" else "<"
        if not len(self.offsets) == len(self.lengths) == np.prod(self.grid):
            raise IndexError

    def check_whole(self) -> None:
        if (end := int((self.offsets.astype(np.uint64) + self.lengths).max())) > self.path.stat().st_size:
            raise ValueError(f"{self.path.name} is truncated: it should have {end:,} bytes")

    def check_readable(self) -> None:
        if self.compression not in CODECS or (self.compression == ZSTD and not find_spec("zstandard")):
            name = NAMES.get(self.compression, f"type {self.compression}")
            raise ValueError(
                f"{self.path.name} has {name} compression, which cannot be read here."
                " Save it again with Deflate, as by: gdal_translate -co COMPRESS=DEFLATE in.tif out.tif"
            )
        if not self.kind or (
            self.bits not in {16, 32, 64}
            and (self.kind == "f" or self.bits > 32 or (self.kind == "i" and self.bits != 8))
        ):
            raise ValueError(f"{self.path.name} has samples of a kind that cannot be read. Save it as 32-bit floats")

    @property
    def dtype(self) -> np.dtype:
        return np.dtype(f"{self.kind}{next(size for size in (1, 2, 4, 8) if 8 * size >= self.bits)}")

    def read(self, rows: slice, columns: slice) -> Samples:
        wanted = [np.arange(side)[each] for side, each in zip(self.shape, (rows, columns), strict=True)]
        block_bytes = self.block[0] * self.block[1] * self.bands * self.dtype.itemsize
        memory.require(4 * block_bytes, f"One block of {self.path.name}", "Save it again with tiles")
        result = np.empty((*map(len, wanted), self.bands), self.dtype)
        pieces = [
            _pieces(each, size, step.step or 1)
            for each, size, step in zip(wanted, self.block, (rows, columns), strict=True)
        ]
        with self.path.open("rb") as file:
            for plane, (row, into_rows, own_rows), (column, into_columns, own_columns) in product(
                range(self.planes), *pieces
            ):
                index = (plane * self.grid[1] + row) * self.grid[2] + column
                into = result[into_rows, into_columns, plane : plane + self.bands // self.planes]
                if not self.lengths[index]:  # a sparse file leaves out what is blank
                    into[:] = self.blank
                    continue
                file.seek(int(self.offsets[index]))
                into[:] = self._decoded(file.read(int(self.lengths[index])), row)[own_rows, own_columns]
        return result

    def _decoded(self, block: bytes, row: int) -> Samples:
        rows = self.block[0] if self.is_tiled else min(self.block[0], self.shape[0] - row * self.block[0])
        bands, size = self.bands // self.planes, self.dtype.itemsize
        count = self.block[1] * bands
        try:
            lines = np.frombuffer(CODECS[self.compression](block), np.uint8, rows * -(-count * self.bits // 8)).reshape(
                rows, -1
            )
        except (ValueError, zlib.error, lzma.LZMAError, EOFError):
            raise damaged(self.path, "a block of its samples cannot be decoded") from None
        if self.bits != 8 * size:
            bits = np.unpackbits(lines, 1, count * self.bits).reshape(rows, -1, bands, self.bits)
            return np.asarray(np.einsum("...b,b", bits, 1 << np.arange(self.bits, dtype=self.dtype)[::-1]))
        if self.predictor == 3:  # differences of bytes, which each row has sorted by their rank in the number
            ranked = lines.reshape(rows, -1, bands).cumsum(1, np.uint8).reshape(rows, size, count)
            return np.stack(list(ranked.swapaxes(0, 1)), -1).view(self.dtype.newbyteorder(">")).reshape(rows, -1, bands)
        values = lines.view(f"{self.order}u{size}").reshape(rows, -1, bands)
        if self.predictor == 2:
            return values.cumsum(1, f"u{size}").view(self.dtype)
        return values.view(f"{self.order}{self.kind}{size}")


def _pieces(wanted: Samples, size: int, step: int) -> list[tuple[int, slice, slice]]:
    """Along one axis: each block that is needed, where its samples go, and which they are."""
    blocks, starts, counts = (
        each.tolist() for each in np.unique(wanted // size, return_index=True, return_counts=True)
    )
    return [
        (
            block,
            slice(start, start + count),
            slice(first := int(wanted[start]) % size, first + step * (count - 1) + 1, step),
        )
        for block, start, count in zip(blocks, starts, counts, strict=True)
    ]

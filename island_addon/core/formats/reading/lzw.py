"""TIFF's LZW (TIFF 6.0, section 13) in array passes. Nothing that Blender ships decodes it to exact samples."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...raster.grid import Index

CLEAR, END, FIRST_FREE = 256, 257, 258
LONGEST_RUN = 4096  # of codes from one CLEAR to the next
# A code's width depends only on how many came since the last CLEAR.
WIDTHS = 9 + np.searchsorted(np.array([511, 1023, 2047]) - END, np.arange(LONGEST_RUN), "right")
ENDS = np.cumsum(WIDTHS)
# For each of the eight bits that a run may start at: the byte that each code starts in, and the shift that aligns it.
BYTES = [(ENDS - WIDTHS + bit) >> 3 for bit in range(8)]
SHIFTS = [(32 - WIDTHS - (ENDS - WIDTHS + bit) % 8).astype(np.uint32) for bit in range(8)]
MASKS = ((1 << WIDTHS) - 1).astype(np.uint32)
BATCH = 30_000  # codes that are expanded together


def decompress(block: bytes) -> bytes:
    pieces, runs, count = [], [], 0
    for run in _runs(block):
        runs.append(run)
        if (count := count + len(run)) > BATCH:
            pieces.append(_expanded(runs))
            runs, count = [], 0
    return b"".join([*pieces, _expanded(runs) if count else b""])


def _runs(block: bytes) -> Iterator[Index]:
    words = np.ndarray(len(block), ">u4", block + bytes(3), strides=(1,)).astype(np.uint32)
    bit = 0
    while count := int(ENDS.searchsorted(8 * len(block) - bit, "right")):
        count = count if bit else 1  # the opening CLEAR
        codes = words[bit >> 3 :][BYTES[bit % 8][:count]] >> SHIFTS[bit % 8][:count] & MASKS[:count]
        stops = codes >> 1 == CLEAR >> 1
        stop = int(stops.argmax()) if stops.any() else count
        yield codes[:stop].astype(np.intp)
        if stop == count or codes[stop] == END:
            return
        bit += int(ENDS[stop])


def _expanded(runs: Sequence[Index]) -> bytes:
    """A code from FIRST_FREE on stands for what an earlier code of its run did, and the first byte of the one after."""
    codes, sizes = np.concatenate(runs), list(map(len, runs))
    own = np.arange(len(codes))
    prefix = codes + np.repeat(np.cumsum([-FIRST_FREE, *sizes[:-1]]), sizes)
    longer = np.flatnonzero(codes >= FIRST_FREE)
    prefixes = prefix[longer]
    if (prefixes >= longer).any():
        raise ValueError("a code is not in the table")
    # Pointer doubling finds each string's length, and the single byte that it starts with.
    root, lengths, going = own.copy(), np.zeros(len(codes), np.intp), longer
    root[longer], lengths[longer] = prefixes, 1
    while len(going := going[codes[root[going]] >= FIRST_FREE]):
        above = root[going]
        lengths[going] += lengths[above]
        root[going] = root[above]
    first = codes[root].astype(np.uint8)
    last = first.copy()
    last[longer] = first[prefixes + 1]
    # Each string is written backwards, one prefix at a time.
    at = np.cumsum(lengths + 1) - 1
    result = np.empty(at[-1] + 1, np.uint8)
    result[at] = last
    at, going = at[longer] - 1, prefixes
    while len(going):
        result[at] = last[going]
        more = np.flatnonzero(lengths[going])
        at, going = at[more] - 1, prefix[going[more]]
    return result.tobytes()

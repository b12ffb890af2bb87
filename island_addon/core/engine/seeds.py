"""One random stream per purpose, so that no slider reshuffles another stage."""

import zlib

import numpy as np
from numpy.typing import NDArray


def stream(seed: int, purpose: str, *keys: int) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64([seed, zlib.crc32(purpose.encode()), *keys]))


def lattice_hash(key: int, columns: NDArray[np.int64], rows: NDArray[np.int64]) -> NDArray[np.uint32]:
    """32 well-mixed bits for each lattice point. The arguments broadcast."""
    # Each coordinate is scrambled in 64 bits first, so that no pattern repeats along an axis.
    mixed = _scrambled(columns, key) + _scrambled(rows, key ^ 0x5BD1E995)
    mixed ^= mixed >> 15
    mixed *= np.uint32(0x2C1B3C6D)
    return mixed


def _scrambled(values: NDArray[np.int64], key: int) -> NDArray[np.uint32]:
    bits = (values + (key << 30)).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits ^= bits >> np.uint64(32)
    return (bits * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(32)).astype(np.uint32)

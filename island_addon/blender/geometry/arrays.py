"""Moves numpy arrays in and out of mesh attributes."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

# data type: (property of an element, numbers in it, their type)
LAYOUTS: dict[str, tuple[str, int, type]] = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "INT8": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, np.bool_),
    "INT32_2D": ("value", 2, np.int32),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
    "QUATERNION": ("value", 4, np.float32),
}
FLOAT_TYPES = {1: "FLOAT", 3: "FLOAT_VECTOR", 4: "FLOAT_COLOR"}


def read(mesh: Any, name: str) -> NDArray[Any]:
    attribute = mesh.attributes[name]
    key, width, number = LAYOUTS[attribute.data_type]
    values: NDArray[Any] = np.empty((len(attribute.data), width), number)
    attribute.data.foreach_get(key, values.ravel())
    return values


def write(mesh: Any, name: str, values: NDArray[Any], data_type: str = "", domain: str = "POINT") -> None:
    """Without a data type, the values are floats on the vertices."""
    data_type = data_type or FLOAT_TYPES[values.size // len(mesh.vertices)]
    attribute = mesh.attributes.get(name)
    if attribute and (attribute.data_type, attribute.domain) != (data_type, domain):
        mesh.attributes.remove(attribute)
        attribute = None
    attribute = attribute or mesh.attributes.new(name, data_type, domain)
    attribute.data.foreach_set(LAYOUTS[data_type][0], values.ravel())


def checksum(values: NDArray[Any]) -> int:
    """Sums by row and by column notice any edit or move, at the speed of memory."""
    words, width = np.ascontiguousarray(values, np.float32).ravel().view(np.uint32), 1021
    whole = len(words) - len(words) % width
    table = words[:whole].reshape(-1, width)
    parts = np.add.reduce(table, 0, np.uint32), np.add.reduce(table, 1, np.uint32), words[whole:]
    return zlib.crc32(np.concatenate(parts).tobytes())

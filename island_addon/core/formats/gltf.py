"""A small writer of binary glTF 2.0. It takes Blender's axes, with Z up."""

import io
import json
import struct
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..engine.steps import Steps
from ..meshing.facets import key_vertices
from ..meshing.normals import face_normals
from ..raster.grid import Field
from .images import Bytes, write_png

FLOAT, UNSIGNED_INT = 5126, 5125
VERTEX_DATA, INDEX_DATA = 34962, 34963
CLAMP_TO_EDGE = 33071
UP = np.array([[0, 0, 1]], np.float32)


class Document:
    def __init__(self) -> None:
        self._lists: dict[str, list[Any]] = {}
        self._chunks: list[bytes] = []
        self._unseen: set[int] = set()

    def _add(self, kind: str, item: Any) -> int:
        self._lists.setdefault(kind, []).append(item)
        return len(self._lists[kind]) - 1

    def _view(self, data: bytes, **extra: int) -> int:
        offset = sum(map(len, self._chunks))
        self._chunks += [data, bytes(-len(data) % 4)]
        return self._add("bufferViews", {"buffer": 0, "byteOffset": offset, "byteLength": len(data), **extra})

    def _accessor(self, values: NDArray[Any], **extra: Any) -> int:
        indices = values.ndim == 1
        view = self._view(
            values.astype("<u4" if indices else "<f4").tobytes(), target=INDEX_DATA if indices else VERTEX_DATA
        )
        kind = (
            {"componentType": UNSIGNED_INT, "type": "SCALAR"}
            if indices
            else {"componentType": FLOAT, "type": f"VEC{values.shape[1]}"}
        )
        return self._add("accessors", {"bufferView": view, "count": len(values), **kind, **extra})

    def texture(self, pixels: Bytes) -> Steps[dict[str, int]]:
        """The pixels' south row comes first, and gets v = 1."""
        yield from write_png(picture := io.BytesIO(), pixels[::-1])
        self._lists["samplers"] = [{"wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE}]
        image = self._add("images", {"bufferView": self._view(picture.getvalue()), "mimeType": "image/png"})
        return {"index": self._add("textures", {"source": image, "sampler": 0})}

    def material(self, name: str, roughness: float, color: Any = None, normal: Any = None) -> int:
        surface = {"metallicFactor": 0, "roughnessFactor": roughness} | ({"baseColorTexture": color} if color else {})
        return self._add(
            "materials", {"name": name, "pbrMetallicRoughness": surface} | ({"normalTexture": normal} if normal else {})
        )

    def mesh(
        self,
        name: str,
        material: int,
        triangles: NDArray[Any],
        vertices: dict[str, Field],
        extras: Any = None,
        faceted: bool = False,
        sea_level: float = 0,
    ) -> int:
        """Facets get vertices of their own: for one colour each, and as some importers need normals."""
        attributes, triangles = {}, triangles.reshape(-1, 3)
        if faceted:
            normals = face_normals(vertices["POSITION"], triangles).repeat(3, 0)
            keys = key_vertices(triangles, vertices["POSITION"][:, 2], sea_level).repeat(3)
            vertices = {key: each[keys if key == "COLOR_0" else triangles.ravel()] for key, each in vertices.items()}
            vertices["NORMAL"] = normals
            triangles = np.arange(triangles.size)
        for key, values in vertices.items():
            if key in {"POSITION", "NORMAL", "TANGENT"}:
                values = values[:, [0, 2, 1]] * np.array([1, 1, -1], np.float32)
            if key == "TANGENT":  # the last number says that the bitangent is to its left
                values = np.pad(values, [(0, 0), (0, 1)], constant_values=1)
            bounds = {"min": values.min(0).tolist(), "max": values.max(0).tolist()} if key == "POSITION" else {}
            attributes[key] = self._accessor(values, **bounds)
        primitive = {"attributes": attributes, "indices": self._accessor(triangles.ravel()), "material": material}
        node = {"name": name, "mesh": self._add("meshes", {"name": name, "primitives": [primitive]})}
        return self._add("nodes", node | ({"extras": extras} if extras else {}))

    def as_levels(self, finest: int, coarser: list[int]) -> None:
        """The coarser nodes leave the scene, so that they are drawn only by a viewer that switches between them."""
        self._lists["nodes"][finest]["extensions"] = {"MSFT_lod": {"ids": coarser}}
        for node in coarser:  # for importers that make every node, in the scene or not
            self._lists["nodes"][node]["extensions"] = {"KHR_node_visibility": {"visible": False}}
        self._lists["extensionsUsed"] = ["MSFT_lod", "KHR_node_visibility"]
        self._unseen.update(coarser)

    def write(self, file: BinaryIO) -> None:
        length = sum(map(len, self._chunks))
        head = {
            "asset": {"version": "2.0", "generator": "Island Generator"},
            "scene": 0,
            "scenes": [{"nodes": [node for node in range(len(self._lists["nodes"])) if node not in self._unseen]}],
            "buffers": [{"byteLength": length}],
        }
        text = json.dumps(head | self._lists).encode()
        text += b" " * (-len(text) % 4)
        file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + length, len(text), b"JSON") + text)
        file.write(struct.pack("<I4s", length, b"BIN\0"))
        file.writelines(self._chunks)

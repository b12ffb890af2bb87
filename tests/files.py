"""Reads what the exports write, by other means than wrote it."""

import io
import json
import os
import struct
import subprocess
import warnings

import numpy as np
from PIL import Image


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.nodes = {node["name"]: node for node in self.json["nodes"]}

    def primitive(self, name):
        return self.json["meshes"][self.nodes[name]["mesh"]]["primitives"][0]

    def values(self, name, attribute):
        primitive = self.primitive(name)
        accessor = self.json["accessors"][primitive.get(attribute, primitive["attributes"].get(attribute))]
        number = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        offset = self.json["bufferViews"][accessor["bufferView"]].get("byteOffset", 0) + accessor.get("byteOffset", 0)
        values = np.frombuffer(self.binary, number, accessor["count"] * width, offset).reshape(-1, width)
        return values / np.iinfo(number).max if accessor.get("normalized") else values

    def texture(self, name, kind):
        material = self.json["materials"][self.primitive(name)["material"]]
        image = self.json["images"][self.json["textures"][material[kind]["index"]]["source"]]
        view = self.json["bufferViews"][image["bufferView"]]
        return np.asarray(Image.open(io.BytesIO(self.binary[view["byteOffset"] :][: view["byteLength"]])))

    def cells(self, name, size, resolution):
        """The grid's row and column of each vertex."""
        x, _, z = self.values(name, "POSITION").T
        return tuple(np.rint((along / size + 0.5) * (resolution - 1)).astype(int) for along in (-z, x))


def assert_valid_gltf(path):
    """By the Khronos validator, where NODE_PATH leads to npm's gltf-validator."""
    if "NODE_PATH" not in os.environ:
        warnings.warn("the Khronos validator was not run: NODE_PATH is not set", stacklevel=1)
        return
    script = """require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[1])))
        .then(report => console.log(JSON.stringify(report.issues.messages.filter(each => each.severity < 2))))"""
    assert json.loads(subprocess.check_output(["node", "-e", script, str(path)])) == []

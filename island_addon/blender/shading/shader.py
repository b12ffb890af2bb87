"""What the land, water and sky shaders are made of. Lengths in them are real metres."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

import bpy

from ..parts import blocks
from .nodes import Outputs, Tree, Wire

PIXEL = 0.0007  # radians that a pixel spans, at a usual lens and width


def node_group(name: str) -> Callable[[Callable[["Shader"], None]], Callable[[], Any]]:
    """Turns a function that fills a tree into one that returns the file's one group of that name."""

    def decorate(fill: Callable[["Shader"], None]) -> Callable[[], Any]:
        def make(name: str) -> Any:
            group = blocks.new("node_groups", name, "ShaderNodeTree")
            group.description = fill.__doc__
            fill(Shader(group))
            return group

        return wraps(fill)(lambda: blocks.shared(bpy.data.node_groups, name, make))

    return decorate


class Shader(Tree):
    @cached_property
    def geometry(self) -> Outputs:
        return self.add("ShaderNodeNewGeometry")

    def attribute(self, name: str, kind: str = "GEOMETRY") -> Outputs:
        return self.add("ShaderNodeAttribute", attribute_type=kind, attribute_name=name)

    def turned(self, vector: Any, source: str, target: str, kind: str = "NORMAL") -> Wire:
        return self.add(
            "ShaderNodeVectorTransform", {0: vector}, vector_type=kind, convert_from=source, convert_to=target
        )[0]

    def octaves(self, metres: float, pixel: Wire, most: float, lacunarity: float = 2) -> Wire:
        """How many octaves below a length a pixel can still show. Finer ones would only cost time, and shimmer."""
        return self.math("LOGARITHM", (0.4 * metres) / pixel, lacunarity).ramp(0, most, 0, most)

    def noise(self, at: Wire, metres: Any, detail: Any = 0, roughness: float = 0.5, dimensions: int = 3) -> Wire:
        """Around 0, and mostly within 1 of it. Added octaves leave the coarser ones as they are."""
        inputs = {"W" if dimensions == 1 else "Vector": at, "Scale": 1 / metres, "Detail": detail}
        return self.add(
            "ShaderNodeTexNoise", inputs | {"Roughness": roughness}, noise_dimensions=f"{dimensions}D", normalize=False
        )[0]

    def cells(self, at: Wire, metres: float, dimensions: int = 2) -> tuple[Wire, Wire, Wire]:
        """Of the nearest of scattered points: the distance and the way from it, in cells, and a random colour."""
        found = self.add(
            "ShaderNodeTexVoronoi", {"Vector": at, "Scale": 1 / metres}, voronoi_dimensions=f"{dimensions}D"
        )
        way = (at - found["Position"]) * (1 / metres, 1 / metres, (dimensions - 2) / metres)
        return found["Distance"], way, found["Color"]

    def diffuse(self, color: Any, normal: Wire | None = None) -> Wire:
        """`normal` is in the object's space, and of any length."""
        normals = {"Normal": self.turned(normal, "OBJECT", "WORLD")} if normal else {}
        return self.add("ShaderNodeBsdfDiffuse", {"Color": color, **normals})[0]

    def glossy(self, roughness: Any, normal: Wire) -> Wire:
        """`normal` is in the world's space."""
        inputs = {"Color": 1, "Roughness": roughness, "Normal": normal}
        return self.add("ShaderNodeBsdfAnisotropic", inputs, distribution="GGX")[0]

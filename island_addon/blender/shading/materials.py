"""The land and sea materials.

The colour attribute goes straight into Base Color: through any other node glTF gets white.
Finer effects are therefore mixed in after the Principled shader, where the exporter ignores them.
"""

from collections.abc import Iterable
from typing import Any

import bpy

from ..geometry.colors import COLOR
from ..geometry.grid import FACETED, SCALE
from ..parts import blocks
from .nodes import Tree

LAND = "Island Land"
SHORE_DISTANCE = "shore_distance"
OFFSET = "island_offset"  # of a chunk in its world, so that textures run on across borders
SURF = "island_surf"
RIPPLES = "island_ripples"


def land() -> Any:
    return blocks.shared(bpy.data.materials, LAND, _make_land, LAND_STEPS)


def sea() -> Any:
    return blocks.shared(bpy.data.materials, "Island Sea", _make_sea)


def upgrade(materials: Iterable[Any]) -> None:
    """Those among them that are ours, or the user's copies of ours."""
    for material in materials:
        if material and material.get(blocks.ROLE) == LAND and not material.library:
            blocks.upgrade(material, LAND_STEPS)


class _Surface(Tree):
    """A material whose textures are measured in island sizes."""

    def __init__(self, material: Any) -> None:
        super().__init__(Tree.of(material)._tree)
        self.size = self.math("MAXIMUM", self.setting(SCALE), 0.01)
        position = self.add("ShaderNodeTexCoord")["Object"]
        self.position = self.add("ShaderNodeVectorMath", {0: position, 1: self.size}, operation="DIVIDE")[0]
        offset = self.add("ShaderNodeAttribute", attribute_type="OBJECT", attribute_name=OFFSET)[1]
        self.position = self.add("ShaderNodeVectorMath", {0: self.position, 1: offset})[0]

    def setting(self, name: str) -> Any:
        return self.add("ShaderNodeAttribute", attribute_type="OBJECT", attribute_name=name)[2]

    def attribute(self, name: str) -> Any:
        return self.add("ShaderNodeAttribute", attribute_name=name)[2]

    def noise(self, scale: float, detail: float, roughness: float, dimensions: str) -> Any:
        inputs = {"Vector": self.position, "Scale": scale, "Detail": detail, "Roughness": roughness}
        return self.add("ShaderNodeTexNoise", inputs, noise_dimensions=dimensions)[0]

    def bumped(self, height: Any, distance: float, strength: Any) -> Any:
        inputs = {"Height": height, "Distance": self.math("MULTIPLY", self.size, distance), "Strength": strength}
        return self.add("ShaderNodeBump", inputs)[0]

    def tilted(self, noise: Any, amount: Any) -> Any:
        """Leans the normal by the noise's colour. On water, EEVEE turns a Bump node into speckle."""
        lean = self.add("ShaderNodeVectorMath", {0: noise.node.outputs["Color"], 1: (0.5,) * 3}, operation="SUBTRACT")[
            0
        ]
        inputs = {0: lean, 1: amount, 2: self.add("ShaderNodeNewGeometry")["Normal"]}
        leaning = self.add("ShaderNodeVectorMath", inputs, operation="MULTIPLY_ADD")[0]
        return self.add("ShaderNodeVectorMath", {0: leaning}, operation="NORMALIZE")[0]

    def principled(self, normal: Any, inputs: dict[str, Any]) -> Any:
        color = self.add("ShaderNodeVertexColor", layer_name=COLOR)[0]
        return self.add("ShaderNodeBsdfPrincipled", {"Base Color": color, "Normal": normal, **inputs})[0]

    def finish_with(self, shader: Any, share: Any, color: tuple[float, ...]) -> None:
        overlay = self.add("ShaderNodeBsdfDiffuse", {"Color": color})[0]
        self.finish("ShaderNodeOutputMaterial", self.add("ShaderNodeMixShader", {0: share, 1: shader, 2: overlay})[0])


def _make_land(name: str) -> Any:
    material = blocks.new("materials", name)
    material.diffuse_color, material.roughness = (0.12, 0.2, 0.05, 1), 0.9
    tree = _Surface(material)
    grit = tree.noise(75, 5, 0.72, "3D")
    wetness = tree.attribute("wetness")
    # Dark ground is forest and rock, which are rough; sand and snow are smooth.
    color = tree.add("ShaderNodeVertexColor", layer_name=COLOR)[0]
    rough = tree.math("MULTIPLY", tree.map_range(color, (0.1, 0.6), (1, 0.15)), tree.map_range(wetness, (0.6, 0.1)))
    rough = tree.math("MULTIPLY", rough, tree.map_range(tree.setting(FACETED), (1, 0)))
    gloss = {"Roughness": tree.map_range(wetness, (0.5, 1), (0.9, 0.2)), "Specular IOR Level": 0.15}
    shader = tree.principled(tree.bumped(grit, 0.006, rough), gloss)
    tree.finish_with(shader, tree.math("MULTIPLY", tree.map_range(grit, (0.55, 0.3), (0, 0.4)), rough), (0, 0, 0, 1))
    return material


def _make_sea(name: str) -> Any:
    material = blocks.new("materials", name)
    material.diffuse_color, material.roughness = (0.01, 0.06, 0.15, 1), 0.3
    tree = _Surface(material)
    ripples = tree.tilted(tree.noise(90, 3, 0.6, "2D"), tree.math("MULTIPLY", tree.setting(RIPPLES), 0.8))
    shader = tree.principled(ripples, {"Roughness": 0.22, "IOR": 1.25})
    # Crests run parallel to the shore, and noise breaks them up more the further out they are.
    distance = tree.attribute(SHORE_DISTANCE)
    phase = tree.math("MULTIPLY_ADD", distance, 1100, tree.math("MULTIPLY", tree.noise(22, 1, 0.5, "2D"), 16))
    churn = tree.math("MULTIPLY_ADD", tree.math("SINE", phase), 0.1, tree.noise(120, 4, 0.75, "2D"))
    reach = tree.math("MULTIPLY_ADD", tree.setting(SURF), 0.03, 1e-6)
    foam = tree.math("SUBTRACT", churn, tree.map_range(distance, (0, reach), (0.42, 0.82)))
    strength = tree.map_range(tree.setting(SURF), (0, 0.25), (0, 0.85))
    tree.finish_with(shader, tree.map_range(foam, (0, 0.16), (0, strength)), (0.85, 0.88, 0.88, 1))
    return material


def _level_water(material: Any) -> None:
    """The mesh has the beds of lakes and rivers, which must shine as their surfaces would."""
    tree = Tree(material.node_tree, keep=True)
    for link in [each for each in material.node_tree.links if each.from_node.type == "BUMP"]:
        shader, bump, (x, y) = link.to_socket, link.from_socket, link.from_node.location
        wetness = tree.add("ShaderNodeAttribute", attribute_name="wetness")[2]
        up = tree.add(
            "ShaderNodeVectorTransform", {0: (0, 0, 1)}, vector_type="NORMAL", convert_from="OBJECT", convert_to="WORLD"
        )[0]
        level = tree.add("ShaderNodeMix", {0: wetness, 4: bump, 5: up}, data_type="VECTOR")[1]
        material.node_tree.links.new(level, shader)
        for column, socket in enumerate((wetness, up, level), -2):
            socket.node.location = x + 200 * column, y + 600


LAND_STEPS = (_level_water,)

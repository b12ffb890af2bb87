"""The materials that all terrains share."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import bpy

from ..geometry.colors import COLOR
from ..parts import blocks, undo
from . import ground, water
from .nodes import Tree, Wire
from .shader import Shader

# Roles. Those of earlier releases are never made again, but stay in the files that have them.
LAND, SEA, FRESH_WATER = "Island Ground", "Island Seawater", "Island Freshwater"
OLDER = {LAND: "Island Land", SEA: "Island Sea"}
COMPOSED = "island_composed"  # on a terrain's mesh: the copy of the land's material that has the user's surfaces
_RECIPES: dict[str, tuple[Callable[[Shader, Wire], Wire], tuple[float, ...], float]] = {
    LAND: (ground.ground, (0.12, 0.2, 0.05, 1), 0.9),
    SEA: (water.sea, (0.01, 0.06, 0.15, 1), 0.3),
    FRESH_WATER: (water.fresh_water, (0.03, 0.14, 0.18, 1), 0.2),
}


def shared(role: str, older: bool = False) -> Any:
    """`older` asks for an earlier release's, if the file has that."""
    found = older and role in OLDER and blocks.find(bpy.data.materials, OLDER[role])
    return found or blocks.shared(bpy.data.materials, role, partial(_make, *_RECIPES[role]))


def replace(mesh: Any, successor: Callable[[Any], Any]) -> None:
    for slot, material in enumerate(mesh.materials):
        if (new := successor(material)) != material:
            undo.note_change()
            mesh.materials[slot] = new


def is_older(material: Any) -> bool:
    return bool(material) and material.get(blocks.ROLE) in OLDER.values()


def _make(build: Callable[[Shader, Wire], Wire], solid: tuple[float, ...], roughness: float, name: str) -> Any:
    """Each engine prefers an output of its own. Exporters read the active one, and need the colours wired straight."""
    material = blocks.new("materials", name)
    material.diffuse_color, material.roughness = solid, roughness
    tree: Shader = Shader.of(material)
    with tree.frame("For glTF and other exporters"):
        color = tree.add("ShaderNodeVertexColor", layer_name=COLOR)[0]
        plain = tree.add("ShaderNodeBsdfPrincipled", {"Base Color": color, "Roughness": roughness})[0]
        exported = tree.add("ShaderNodeOutputMaterial", {0: plain}, label="Exporters")
    shader = build(tree, tree.add("ShaderNodeVertexColor", layer_name=COLOR)[0])
    for engine, label in ("CYCLES", "Cycles"), ("EEVEE", "EEVEE"):
        tree.add("ShaderNodeOutputMaterial", {0: shader}, target=engine, label=label)
    exported.node.is_active_output = True
    tree.lay_out()
    material.cycles.emission_sampling = "NONE"  # haze is no lamp
    material.use_transparent_shadow = build is not ground.ground
    return material


def upgrade(materials: Iterable[Any]) -> None:
    """Those among them that are an earlier release's land, or the user's copies of that."""
    for material in materials:
        if material and material.get(blocks.ROLE) == OLDER[LAND] and not material.library:
            blocks.upgrade(material, [_level_water])


def _level_water(material: Any) -> None:
    """The mesh has the beds of lakes and rivers, which must shine as their surfaces would."""
    tree = Tree(material.node_tree, keep=True)
    for link in [each for each in material.node_tree.links if each.from_node.type == "BUMP"]:
        shader, bump, (x, y) = link.to_socket, Wire(tree, link.from_socket), link.from_node.location
        wetness = tree.add("ShaderNodeAttribute", attribute_name="wetness")[2]
        up = tree.add(
            "ShaderNodeVectorTransform", {0: (0, 0, 1)}, vector_type="NORMAL", convert_from="OBJECT", convert_to="WORLD"
        )[0]
        level = wetness.mix(bump, up)
        material.node_tree.links.new(level.socket, shader)
        for column, wire in enumerate((wetness, up, level), -2):
            wire.socket.node.location = x + 200 * column, y + 600

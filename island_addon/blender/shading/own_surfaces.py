"""Puts the user's own materials in place of the ground's surfaces, in a copy of its material for that terrain."""

from collections.abc import Collection
from typing import Any

import bpy

from ..parts import blocks, family, touch
from ..parts.marks import CHUNK
from ..storage.stored import stored
from . import materials
from .copying import copy_nodes, copy_of
from .ground import SURFACES
from .materials import COMPOSED
from .nodes import Wire
from .place import place
from .shader import Shader

ROLE = "Island Own Ground"
COUNT = "island_own_surfaces"  # on that material: how many it has
LAID = "island_laid"  # on our copy of a node group of the user's
TILE = 2  # real metres that one unit of the user's texture coordinates covers
_COORDINATES = {"TEX_COORD": {"Generated", "UV", "Object"}, "UVMAP": {"UV"}, "NEW_GEOMETRY": {"Position"}}

_edited: set[int] = set()  # by session_uid, materials that changed since they were copied, and meshes that lost one


def can_use(material: Any) -> bool:
    return not material.is_grease_pencil and material.get(blocks.ROLE) not in {materials.LAND, ROLE}


def _chosen(mesh: Any) -> dict[str, Any]:
    slots = mesh.island.own_materials
    return {name: each for name in SURFACES if (each := getattr(slots, name.lower())) and can_use(each)}


def compose(mesh: Any) -> None:
    chosen = _chosen(mesh)
    if not mesh.island.is_shaded or not family.is_local(mesh) or not (chosen or mesh.get(COMPOSED)):
        return
    tree = Shader((material := _own_copy(mesh)).node_tree, keep=True)
    for name in SURFACES:
        built_in, earlier = (tree.tree.nodes.get(each) for each in (name, f"Own {name}"))
        if not built_in:  # the user has rebuilt that part of the material
            continue
        into = [link.to_socket for link in (earlier or built_in).outputs[0].links]
        if earlier:
            group = earlier.node_tree
            tree.tree.nodes.remove(earlier)
            _free_unused(group)
        node = built_in
        if name in chosen:
            node = tree.use(_as_group(chosen[name]), name=f"Own {name}", parent=built_in.parent).node
            node.location = built_in.location.x, built_in.location.y + 120
        for socket in into:
            tree.tree.links.new(node.outputs[0], socket)
    material[COUNT] = len(chosen)
    material.update_tag()


def _free_unused(group: Any) -> None:
    if group and not group.users:
        inner = {each.node_tree for each in group.nodes if each.type == "GROUP" and each.node_tree}
        blocks.free([group])
        for each in [each for each in inner if each.get(LAID)]:
            _free_unused(each)


def _own_copy(mesh: Any) -> Any:
    in_use = (each for each in mesh.materials if each and each.get(blocks.ROLE) == materials.LAND)
    before = mesh.get(COMPOSED) or next(in_use, None) or materials.shared(materials.LAND)
    if mesh.get(COMPOSED) and not before.library and sum(each.get(COMPOSED) == before for each in bpy.data.meshes) == 1:
        return before
    blocks.keep_shared()
    material = blocks.copy(before)
    material.name, material[blocks.ROLE], material.use_fake_user = f"Ground of {mesh.name}", ROLE, False
    blocks.hold(mesh, COMPOSED, material)
    tiles = (tile.data for terrain in family.users_of(mesh) for tile in family.parts_of(terrain, CHUNK))
    for each in filter(family.is_local, (mesh, *tiles)):
        materials.replace(each, lambda old: material if old == before else old)
        if each.get(touch.MATERIAL) == before:
            blocks.hold(each, touch.MATERIAL, material)
    return material


def _as_group(material: Any) -> Any:
    """Its textures are laid on at real size, and images from all sides, so that they do not stretch on cliffs."""
    tree = Shader(blocks.new("node_groups", f".{material.name}", "ShaderNodeTree"))
    source = material.node_tree if bpy.app.version >= (5, 0) or material.use_nodes else None
    output = source and (source.get_output_node("CYCLES") or source.get_output_node("EEVEE"))
    if not output or not (links := output.inputs["Surface"].links):
        tree.outputs(Shader=tree.diffuse(material.diffuse_color[:3]))
        return tree.tree
    copies = copy_nodes(source, tree.tree)
    _lay_textures(tree)
    # Blender turns a colour into a shader only at a socket that expects one.
    surface = tree.add("ShaderNodeAddShader", {0: Wire(tree, copy_of(links[0].from_socket, copies))})[0]
    tree.outputs(Shader=surface)
    return tree.tree


def _lay_textures(tree: Shader) -> None:
    nodes, at = tree.tree.nodes[:], (tree.use(place())["Position"] * (1 / TILE)).socket
    for node in nodes:
        laid = (node.outputs[each] for each in _COORDINATES.get(node.type, ()))
        sockets = [link.to_socket for each in laid for link in each.links]
        if node.type.startswith("TEX_") and (loose := node.inputs.get("Vector")) and not loose.links:
            sockets.append(loose)
        for socket in sockets:
            tree.tree.links.new(at, socket)
        if node.type == "TEX_IMAGE" and node.projection == "FLAT":
            node.projection, node.projection_blend = "BOX", 0.25
        if node.type == "GROUP" and (group := node.node_tree) and blocks.ROLE not in group:
            copy = blocks.copy(group)
            copy.name, copy.use_fake_user, copy[LAID] = f".{group.name}", False, True
            blocks.assign(node, node_tree=copy)
            _lay_textures(Shader(copy, keep=True))


def note_losses(mesh: Any) -> None:
    """Deleting a material empties its slot without a word."""
    if (material := mesh.get(COMPOSED)) and material.get(COUNT) != len(_chosen(mesh)):
        _edited.add(mesh.session_uid)


def note_edits(edited: Collection[Any]) -> None:
    _edited.update(each.session_uid for each in edited if blocks.ROLE not in each)


def follow_edits() -> None:
    """The copies follow their originals."""
    if _edited:
        edited = _edited.copy()
        _edited.clear()
        for mesh in filter(stored, bpy.data.meshes):
            if any(each.session_uid in edited for each in (mesh, *_chosen(mesh).values())):
                compose(mesh)

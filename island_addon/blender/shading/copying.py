"""Copies the nodes of a material into a node group. Blender has no call for that outside its editor."""

from typing import Any

import bpy

_LAYOUT = {each.identifier for each in bpy.types.Node.bl_rna.properties} - {
    "label",
    "location",
    "mute",
    "width",
    "hide",
}


def copy_nodes(source: Any, target: Any) -> dict[Any, Any]:
    """Returns the copy of each node. Frames and outputs are left out."""
    copies = {}
    for node in source.nodes:
        if node.type not in {"FRAME", "OUTPUT_MATERIAL", "OUTPUT_AOV"} and node.bl_idname != "NodeUndefined":
            copies[node] = copy = target.nodes.new(node.bl_idname)
            _copy_values(node, copy, _LAYOUT)
            for theirs, ours in zip((*node.inputs, *node.outputs), (*copy.inputs, *copy.outputs), strict=False):
                if hasattr(theirs, "default_value") and theirs.type == ours.type:
                    ours.default_value = theirs.default_value
    for link in source.links:
        if link.from_node in copies and link.to_node in copies and not link.is_muted:
            into = copies[link.to_node].inputs[list(link.to_node.inputs).index(link.to_socket)]
            target.links.new(copy_of(link.from_socket, copies), into)
    return copies


def copy_of(output: Any, copies: dict[Any, Any]) -> Any:
    return copies[output.node].outputs[list(output.node.outputs).index(output)]


def _copy_values(source: Any, target: Any, skipped: set[str]) -> None:
    """With those of the ramps, curves and mappings that it owns."""
    for each in source.bl_rna.properties:
        if (name := each.identifier) in skipped or name == "rna_type":
            continue
        theirs = getattr(source, name)
        if each.type == "COLLECTION":
            _copy_items(theirs, getattr(target, name), name)
        elif not each.is_readonly:
            setattr(target, name, theirs)
        elif each.type == "POINTER" and theirs and not isinstance(theirs, bpy.types.ID | bpy.types.Node):
            _copy_values(theirs, getattr(target, name), set())
    if isinstance(target, bpy.types.CurveMapping):
        target.update()


def _copy_items(theirs: Any, ours: Any, name: str) -> None:
    if name in {"elements", "points"}:  # of ramps and curves, which keep them sorted
        for _ in range(len(theirs) - len(ours)):
            ours.new(*((0,) if name == "elements" else (0, 0)))
    if name in {"elements", "points", "curves"}:
        for number in reversed(range(len(theirs))):
            _copy_values(theirs[number], ours[number], set())

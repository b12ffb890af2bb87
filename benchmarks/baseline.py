"""GN, the yardstick: the plainest coloured terrain that Geometry Nodes can make."""

from collections.abc import Callable

import bpy

from island_addon.blender.shading.nodes import Tree


def geometry_nodes_terrain(resolution: int) -> Callable[[int], None]:
    """Adds a grid displaced by eight octaves of noise and coloured by a ramp. Returns a way to change it."""
    group = bpy.data.node_groups.new("GN", "GeometryNodeTree")
    tree = Tree(group)
    grid = tree.add("GeometryNodeMeshGrid", {"Vertices X": resolution, "Vertices Y": resolution})[0]
    noise = tree.add("ShaderNodeTexNoise", {"Detail": 7}, noise_dimensions="2D")[0]
    lift = tree.add("ShaderNodeCombineXYZ", {"Z": noise})[0]
    raised = tree.add("GeometryNodeSetPosition", {"Geometry": grid, "Offset": lift})[0]
    height = tree.add("ShaderNodeSeparateXYZ", {0: tree.add("GeometryNodeInputPosition")[0]})["Z"]
    inputs = {"Geometry": raised, "Name": "Color", "Value": tree.add("ShaderNodeValToRGB", {0: height})[0]}
    tree.outputs(Geometry=tree.add("GeometryNodeStoreNamedAttribute", inputs, data_type="FLOAT_COLOR")[0])
    terrain = bpy.data.objects.new("GN", bpy.data.meshes.new("GN"))
    terrain.modifiers.new("GN", "NODES").node_group = group
    bpy.context.collection.objects.link(terrain)

    def change(run: int) -> None:
        noise.socket.node.inputs["Scale"].default_value = 4 + run % 1000 / 100

    return change

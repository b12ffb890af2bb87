"""Seeded random use. After every action, each island must show its own settings, and have one sea.

SEQUENCES in the environment asks for more of them.
"""

import os
import random

import bpy
import numpy as np
import pytest

from island_addon.core.presets import built_in

from .meshes import colors, positions, reopen


def islands():
    return [each for each in bpy.context.scene.objects if each.type == "MESH" and each.data.island.format_version]


def activate(island):
    for each in bpy.context.scene.objects:
        each.select_set(each == island)
    bpy.context.view_layer.objects.active = island


def sculpt(island, choose):
    island.data.vertices[choose.randrange(64)].co.z += 0.1
    bpy.ops.island.new_seed()


def paint(island, choose):
    island.data.attributes["Color"].data[choose.randrange(64)].color = 1, 0, 0, 1
    bpy.ops.island.new_seed()


def mask(island, choose):
    group = island.vertex_groups.get("Mask") or island.vertex_groups.new(name="Mask")
    group.add(choose.sample(range(64), 20), choose.random(), "REPLACE")
    island.data.island.erosion_mask = "Mask"


def make_editable(island, choose):
    if island.data.island.mode == "ISLAND":
        bpy.ops.island.make_editable(kind=choose.choice(["COAST", "RIDGE"]))
        bpy.context.object.scale *= 0.95


ACTIONS = [
    lambda island, choose: bpy.ops.mesh.island_add(seed=choose.randrange(99), resolution=16),
    lambda island, choose: setattr(island.data.island, "seed", choose.randrange(99)),
    lambda island, choose: setattr(island.data.island, "resolution", choose.randrange(8, 40)),
    lambda island, choose: setattr(island.data.island, "size", choose.choice([0.5, 5, 4000])),
    lambda island, choose: setattr(island.data.island.sea, "enabled", choose.random() < 0.5),
    lambda island, choose: setattr(island.data.island.attributes, "biomes", choose.random() < 0.5),
    lambda island, choose: setattr(island, "name", f"Place {choose.randrange(9)}"),
    lambda island, choose: bpy.ops.island.apply_preset(preset=choose.choice(list(built_in()))),
    lambda island, choose: bpy.ops.object.duplicate(linked=choose.random() < 0.5),
    lambda island, choose: bpy.ops.object.delete(),
    lambda island, choose: setattr(island.data.island, "mode", choose.choice(["ISLAND", "PLAIN"])),
    lambda island, choose: setattr(island.data.island.erosion, "enabled", choose.random() < 0.5),
    lambda island, choose: setattr(island.data.island.palette, "deep_water", (choose.random(), 0, 0)),
    lambda island, choose: bpy.ops.island.clear_layer(layer=choose.choice(["SCULPTING", "PAINTING"])),
    sculpt,
    paint,
    mask,
    make_editable,
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", 8))))
def test_random_use(seed, addon, tmp_path):
    choose, pipeline = random.Random(seed), addon("core.pipeline")
    random.seed(seed)
    bpy.ops.ed.undo_push()
    for _ in range(45):
        luck = choose.random()
        if luck < 0.12 and bpy.ops.ed.undo.poll():
            bpy.ops.ed.undo()
        elif luck < 0.17:
            reopen(tmp_path)
            bpy.data.orphans_purge()  # what a deleted island pointed to outlasts it by one save
            bpy.ops.ed.undo_push()
        else:
            activate(island := choose.choice(islands() or [None]))
            (choose.choice(ACTIONS) if island else ACTIONS[0])(island, choose)
            bpy.ops.ed.undo_push()
        bpy.context.view_layer.update()
        for mesh in {each.data for each in islands()}:
            settings, inputs = (
                addon("blender.storage.stored").read_settings(mesh.island),
                addon("blender.sync.sources").read_inputs(mesh),
            )
            terrain = addon("core.steps").finish(pipeline.build(settings, inputs))
            assert np.array_equal(positions(mesh)[:, 2], terrain.heights.ravel())
            assert np.array_equal(colors(mesh).ravel(), terrain.colors.ravel())
        assert len(bpy.data.materials) <= 2
        assert not bpy.data.shape_keys
        # A deleted island's own mesh waits for the next save, as any does. Nothing else may be left over.
        assert [mesh.name for mesh in bpy.data.meshes if not mesh.users and not mesh.island.format_version] == []
        assert [group.name for group in bpy.data.node_groups if not group.users and "arrays" in group] == []
        seas = [each.parent for each in bpy.data.objects if "island_sea" in each]
        assert len(seas) == len(set(seas))
        assert set(seas) == {
            each for each in islands() if each.data.island.sea.enabled and positions(each.data)[:, 2].min() < 0
        }

"""Seeded random use. After every action, each island must show its own settings, and have one sea."""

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


ACTIONS = [
    lambda island, choose: bpy.ops.mesh.island_add(seed=choose.randrange(99), resolution=16),
    lambda island, choose: setattr(island.data.island, "seed", choose.randrange(99)),
    lambda island, choose: setattr(island.data.island, "resolution", choose.randrange(8, 40)),
    lambda island, choose: setattr(island.data.island, "size", choose.choice([0.5, 5, 4000])),
    lambda island, choose: setattr(island.data.island.sea, "enabled", choose.random() < 0.5),
    lambda island, choose: setattr(island.data.island.attributes, "biomes", choose.random() < 0.5),
    lambda island, choose: setattr(island, "name", f"Place {choose.randrange(9)}"),
    lambda island, choose: bpy.ops.island.apply_preset(preset=choose.choice(list(built_in()))),
    lambda island, choose: bpy.ops.island.make_editable(kind="RIDGE"),
    lambda island, choose: bpy.ops.object.duplicate(linked=choose.random() < 0.5),
    lambda island, choose: bpy.ops.object.delete(),
    sculpt,
]


@pytest.mark.parametrize("seed", range(6))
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
            bpy.ops.ed.undo_push()
        else:
            activate(island := choose.choice(islands() or [None]))
            (choose.choice(ACTIONS) if island else ACTIONS[0])(island, choose)
            bpy.ops.ed.undo_push()
        bpy.context.view_layer.update()
        for mesh in {each.data for each in islands()}:
            settings, inputs = (
                addon("blender.stored").read_settings(mesh.island),
                addon("blender.sources").read_inputs(mesh),
            )
            terrain = addon("core.steps").finish(pipeline.build(settings, inputs))
            assert np.array_equal(positions(mesh)[:, 2], terrain.heights.ravel())
            assert np.array_equal(colors(mesh).ravel(), terrain.colors.ravel())
        seas = [each.parent for each in bpy.data.objects if "island_sea" in each]
        assert len(seas) == len(set(seas))
        assert set(seas) == {each for each in islands() if each.data.island.sea.enabled}

"""Adding an island, and the buttons of its main panel."""

import random
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ...core.params import presets
from ...core.params.settings import Settings
from ..islands import add_island
from ..parts import keeping, undo
from ..storage import migration, older_land, older_look
from ..storage.stored import stored
from ..sync import guards, live
from ..world import streaming
from .base import DECLARED, AddingOperator, ChangingOperator


class AddIsland(AddingOperator):
    """Add a procedural island at the 3D cursor"""

    bl_idname = "mesh.island_add"
    bl_label = "Island"

    # Unbounded, so that a bad value is refused by name and not silently clamped.
    seed: IntProperty(name="Seed", description=DECLARED["seed"].tip, options={"SKIP_SAVE"})
    resolution: IntProperty(name="Resolution", description=DECLARED["resolution"].tip, options={"SKIP_SAVE"})
    preset: StringProperty(name="Preset", description="Name of a built-in preset", options={"SKIP_SAVE"})

    def invoke(self, context: Any, event: Any) -> Any:
        if not self.properties.is_property_set("seed"):
            taken = [island.seed for each in context.scene.objects if (island := stored(each.data))]
            self.seed = next(seed for seed in range(Settings.seed, 2**31) if seed not in taken)
        return self.execute(context)

    def act(self, context: Any, island: Any) -> None:
        given = {name: getattr(self, name) for name in ("seed", "resolution") if self.properties.is_property_set(name)}
        add_island(context, replace(presets.preset(self.preset) if self.preset else Settings(), **given))


class NewSeed(ChangingOperator):
    """Pick another seed at random"""

    bl_idname = "island.new_seed"
    bl_label = "New Seed"

    def act(self, context: Any, island: Any) -> None:
        island.data.island.seed = (island.data.island.seed + random.randrange(1, 100_000)) % 100_000


class RebuildIsland(ChangingOperator):
    """Make the mesh match the settings"""

    bl_idname = "island.rebuild"
    bl_label = "Rebuild"

    discard_edits: BoolProperty(name="Discard Edits", description="Overwrite work done by hand", options={"SKIP_SAVE"})

    def act(self, context: Any, island: Any) -> None:
        live.request(island.data, at_once=self.discard_edits, discard_edits=self.discard_edits)
        live.raise_if_held(island.data)


class Regenerate(ChangingOperator):
    """Make new land from the same settings, in place of what an earlier release made. Undo brings that back"""

    bl_idname = "island.regenerate"
    bl_label = "Regenerate"

    replace_unproven: BoolProperty(
        name="Replace Unproven Chunks",
        description="Also replace chunks that release 0.2.0 took for edited, whether or not they were",
        options={"SKIP_SAVE"},
    )

    def act(self, context: Any, island: Any) -> None:
        migration.upgrade(island.data)
        if island.data.island.is_world:
            streaming.regenerate(island, self.replace_unproven)
            return
        live.finish_all()
        older_land.drop(island.data)
        live.request(island.data)
        live.raise_if_held(island.data)


class NewLook(ChangingOperator):
    """Use today's ground, water and sky. The land keeps its shape, and the earlier materials stay in the file"""

    bl_idname = "island.new_look"
    bl_label = "New Look"

    def act(self, context: Any, island: Any) -> None:
        migration.upgrade(island.data)
        if island.data.island.is_world:
            guards.refuse_older_world(island.data)
        older_look.renew(island.data)
        live.request(island.data)
        live.raise_if_held(island.data)


class KeepMesh(ChangingOperator):
    """Keep the mesh as it is, and drop its island settings"""

    bl_idname = "island.keep_mesh"
    bl_label = "Keep as Plain Mesh"

    def act(self, context: Any, island: Any) -> None:
        live.finish_all()
        undo.note_change()
        island.data.property_unset("island")
        keeping.doubt()
        keeping.follow()


class CancelBuild(bpy.types.Operator):
    """Stop building, and return to the island as it was"""

    bl_idname = "island.cancel"
    bl_label = "Cancel Island Build"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(live.jobs)

    def execute(self, context: Any) -> Any:
        live.cancel_all()
        return {"FINISHED"}


CLASSES = AddIsland, NewSeed, RebuildIsland, Regenerate, NewLook, KeepMesh, CancelBuild

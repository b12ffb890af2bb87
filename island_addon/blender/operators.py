"""The buttons and menu entries."""

import random
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ..core import presets
from ..core.schema import parameters
from ..core.settings import Settings
from . import guards, live, sea
from .islands import active_island, add_island
from .properties import stored
from .scene import set_up_scene
from .users import users_of

USER_ERRORS = ValueError, OSError, MemoryError
DECLARED = parameters(Settings)


class IslandOperator(bpy.types.Operator):
    """Works on the active island. None has a redo panel: using it would discard later sidebar edits."""

    bl_options = {"UNDO"}
    if TYPE_CHECKING:  # Blender reads annotations as properties
        for_worlds: bool | None
    for_worlds = None  # only for them, never for them, or for both

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an endless world" if cls.for_worlds else "Select an island")
        island = active_island(context)
        return island is not None and cls.for_worlds in {None, island.data.island.is_world}

    def act(self, context: Any, island: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> Any:
        try:
            self.act(context, active_island(context))
        except USER_ERRORS as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class ChangingOperator(IslandOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        if not super().poll(context):
            return False
        if hold := guards.locked(active_island(context).data):
            cls.poll_message_set(hold.reason)
        return hold is None


class FileOperator(IslandOperator):
    """Asks for a file. One that saves names the suffixes that it allows."""

    if TYPE_CHECKING:  # each subclass declares the property
        filepath: str

    @property
    def path(self) -> Path:
        if not self.filepath:
            raise ValueError("filepath is empty")
        return Path(bpy.path.abspath(self.filepath))

    def suffixes(self) -> tuple[str, ...]:
        return ()

    def check(self, context: Any) -> bool:
        path = Path(self.filepath)
        if not self.suffixes() or not path.name or path.is_dir() or path.suffix.lower() in self.suffixes():
            return False
        self.filepath = str(path.with_suffix(self.suffixes()[0]))
        return True

    def invoke(self, context: Any, event: Any) -> Any:
        self.check(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class AddingOperator(IslandOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Terrain is added in Object Mode")
        return bool(context.mode == "OBJECT")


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
        if hold := live.holds.get(island.data.session_uid):
            raise ValueError(hold.reason)


class KeepMesh(ChangingOperator):
    """Keep the mesh as it is, and drop its island settings"""

    bl_idname = "island.keep_mesh"
    bl_label = "Keep as Plain Mesh"

    def act(self, context: Any, island: Any) -> None:
        live.finish_all()
        for each in users_of(island.data):
            sea.release(each)
        island.data.property_unset("island")


class SetUpScene(IslandOperator):
    """Add a sun, a sky and a camera that frames the island. Your own camera and world stay in use"""

    bl_idname = "island.set_up_scene"
    bl_label = "Set Up Scene"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and context.mode == "OBJECT"

    def act(self, context: Any, island: Any) -> None:
        if kept := set_up_scene(context.scene, island):
            self.report({"INFO"}, f"Your own {' and '.join(kept)} stayed in use. Switch under Island > Scene")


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


CLASSES = AddIsland, NewSeed, RebuildIsland, KeepMesh, SetUpScene, CancelBuild

"""What the operators have in common: when they are available, and how they report errors."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import bpy

from ...core.params.schema import parameters
from ...core.params.settings import Settings
from ..islands import active_island
from ..parts import keeping
from ..sync import guards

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
            keeping.follow()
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

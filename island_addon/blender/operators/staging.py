"""The buttons that light a terrain and point a camera at it."""

from typing import Any

from bpy.props import EnumProperty

from ...core.scenery.daylight import MOODS, with_mood
from ...core.scenery.viewpoints import Viewpoint
from ..staging import daylight, viewport
from ..staging.scene import next_viewpoint, set_up_scene, viewpoint_of
from ..storage.properties import operator_options
from ..storage.stored import read_settings, write_settings
from ..sync import live
from ..world import streaming
from .base import ChangingOperator, IslandOperator


class _Staging(IslandOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and context.mode == "OBJECT"

    def invoke(self, context: Any, event: Any) -> Any:
        result = self.execute(context)
        if "FINISHED" in result and (viewpoint := viewpoint_of(context.scene)):
            viewport.show_shot(context, viewpoint.view != "AIR")
        return result

    def stage(self, context: Any, island: Any, viewpoint: Viewpoint) -> None:
        live.finish_all()
        if notes := set_up_scene(context.scene, island, viewpoint):
            self.report({"INFO"}, ". ".join(notes))
        context.view_layer.update()
        streaming.after_change(context.scene)


@operator_options(Viewpoint)
class SetUpScene(_Staging):
    """Add a sun, a sky and a camera with a view of the land. Your own camera and world stay in use"""

    bl_idname = "island.set_up_scene"
    bl_label = "Set Up Scene"

    def act(self, context: Any, island: Any) -> None:
        self.stage(context, island, Viewpoint(view=self.properties.view, shot=self.properties.shot))


class NextShot(_Staging):
    """Move the camera to another shot of the same view"""

    bl_idname = "island.next_shot"
    bl_label = "Next"

    def act(self, context: Any, island: Any) -> None:
        self.stage(context, island, next_viewpoint(context.scene))


class SetMood(ChangingOperator):
    """Set the time of day, the haze and the clouds"""

    bl_idname = "island.set_mood"
    bl_label = "Mood"

    mood: EnumProperty(name="Mood", items=[(each, each.replace("_", " ").title(), "") for each in MOODS])

    def act(self, context: Any, island: Any) -> None:
        if daylight.is_older(context.scene):
            raise ValueError("This scene has the sky of an earlier release, which has no moods. Press New Look first")
        write_settings(island.data.island, settings := with_mood(read_settings(island.data.island), self.mood))
        daylight.show(island.data, settings.sky)  # another terrain may have set the sky since
        live.request(island.data)


CLASSES = SetUpScene, NextShot, SetMood

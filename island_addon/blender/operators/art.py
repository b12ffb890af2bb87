"""The buttons of the Art Direction sub-panel."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ...core.tracing import traced_coast, traced_ridges
from ..parts import guides, holders
from ..parts.marks import GUIDE
from ..storage.stored import read_settings
from ..sync import guards, handwork, live
from ..sync.sources import read_inputs
from .base import ChangingOperator

TIPS = {
    "COAST": "Closed curves that replace the outline. One inside another makes a lagoon",
    "RIDGE": "Curves that become the main ridges, with heights from their points",
    "RIVER": "A course for a river, which runs from the curve's higher end",
    "SITE": "A closed curve inside which the ground is level",
}


class ArtOperator(ChangingOperator):
    for_worlds = False


class GuideOperator(ArtOperator):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and context.mode in {"OBJECT", "EDIT_CURVE"}

    def edit(self, context: Any, guide: Any) -> None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        context.view_layer.update()
        for each in context.selected_objects:
            each.select_set(False)
        guide.select_set(True)
        context.view_layer.objects.active = guide
        if not bpy.app.background:
            bpy.ops.object.mode_set(mode="EDIT")


class DrawGuide(GuideOperator):
    bl_idname = "island.draw_guide"
    bl_label = "Draw Guide"

    kind: EnumProperty(name="Kind", items=[(key, key.title(), tip) for key, tip in TIPS.items()])

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"{TIPS[properties.kind]}. Drag to draw, and press Tab when done"

    def act(self, context: Any, island: Any) -> None:
        self.edit(context, guides.add_guide(island, self.kind))
        # Strokes land on the ground or the sea under the pointer, from whatever side they are drawn.
        paint = context.scene.tool_settings.curve_paint_settings
        paint.depth_mode, paint.curve_type, paint.use_stroke_endpoints = "SURFACE", "BEZIER", False
        if context.area and context.area.type == "VIEW_3D":
            bpy.ops.wm.tool_set_by_id(name="builtin.draw")


class MakeEditable(GuideOperator):
    """Turn what was generated into curves, whose points you can move"""

    bl_idname = "island.make_editable"
    bl_label = "Make Editable"

    kind: EnumProperty(name="Kind", items=[("COAST", "Coast", ""), ("RIDGE", "Ridges", "")])

    def act(self, context: Any, island: Any) -> None:
        settings = read_settings(island.data.island)
        if settings.mode != "ISLAND":
            raise ValueError("Only mode Island has a coast and ridges")
        if existing := [each for each in guides.listed(island.data) if each[GUIDE] == self.kind and each.data.splines]:
            self.edit(context, existing[0])
            return
        lines = (traced_coast if self.kind == "COAST" else traced_ridges)(settings, read_inputs(island.data))
        self.edit(context, guides.add_guide(island, self.kind, lines))
        live.request(island.data)


class ClearLayer(ArtOperator):
    """Remove what was done by hand"""

    bl_idname = "island.clear_layer"
    bl_label = "Clear Layer"

    layer: EnumProperty(name="Layer", items=[("SCULPTING", "Sculpting", ""), ("PAINTING", "Painting", "")])

    def act(self, context: Any, island: Any) -> None:
        handwork.capture(island.data)
        holders.store(island.data.island, self.layer.lower(), [])
        island.data.island.built_inputs = "cleared"  # the mesh still shows the layer
        live.request(island.data)
        if hold := guards.holds.get(island.data.session_uid):
            self.report({"WARNING"}, hold.reason)


CLASSES = DrawGuide, MakeEditable, ClearLayer

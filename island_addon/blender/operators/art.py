"""The buttons of the Art Direction sub-panel."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from ...core.pipeline import sculpting_as_uplift
from ...core.tracing import traced_coast, traced_ridges
from ..parts import guides, holders
from ..parts.marks import GUIDE
from ..storage import migration, older_land
from ..storage.stored import quietly, read_settings
from ..sync import guards, handwork, live
from ..sync.sources import own_inputs, read_inputs
from .base import ChangingOperator

TIPS = {
    "COAST": "Closed curves that replace the outline. One inside another makes a lagoon",
    "RIDGE": "Curves that become the main ridges, with heights from their points",
    "RIVER": "A course for a river, which runs from the curve's higher end",
    "SITE": "A closed curve inside which the ground is level",
}


def _start_ridges(mesh: Any, kind: str, drawn_peak: float) -> None:
    """The first ridge owes nothing to those that were deleted."""
    if kind == "RIDGE" and not any(each[GUIDE] == kind and each.data.splines for each in guides.listed(mesh)):
        with quietly():
            mesh.island.ridges.drawn_peak = drawn_peak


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
        _start_ridges(island.data, self.kind, 0)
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
        _start_ridges(island.data, self.kind, settings.relief)
        self.edit(context, guides.add_guide(island, self.kind, lines))
        live.request(island.data)


class ClearLayer(ArtOperator):
    """Remove what was done by hand"""

    bl_idname = "island.clear_layer"
    bl_label = "Clear Layer"

    layer: EnumProperty(name="Layer", items=[("SCULPTING", "Sculpting", ""), ("PAINTING", "Painting", "")])

    def act(self, context: Any, island: Any) -> None:
        handwork.capture(island.data)
        migration.upgrade(island.data)
        older_land.keep(island.data, own_inputs(island.data))
        for slot in ("sculpting", "uplift") if self.layer == "SCULPTING" else ("painting",):
            holders.store(island.data.island, slot, [])
        island.data.island.built_inputs = "cleared"  # the mesh still shows the layer
        live.request(island.data)
        if hold := guards.holds.get(island.data.session_uid):
            self.report({"WARNING"}, hold.reason)


class ErodeSculpting(ArtOperator):
    """Put what you have sculpted under the erosion, so that it gains valleys and joins the land"""

    bl_idname = "island.erode_sculpting"
    bl_label = "Erode Sculpting"

    def act(self, context: Any, island: Any) -> None:
        mesh, settings = island.data, read_settings(island.data.island)
        if not settings.erosion.enabled:
            raise ValueError("Erosion is off. Turn it on first")
        migration.upgrade(mesh)
        live.finish_all()
        handwork.capture(mesh)
        if hold := guards.edited(mesh):
            raise ValueError(hold.reason)
        if not (inputs := read_inputs(mesh)).sculpting:
            raise ValueError("Nothing has been sculpted since the land was last eroded")
        layer = sculpting_as_uplift(settings, inputs)
        older_land.keep(mesh, inputs)
        holders.store(mesh.island, "uplift", [*(each.values for each in inputs.uplift), layer])
        holders.store(mesh.island, "sculpting", [])
        live.request(mesh)
        live.raise_if_held(mesh)


CLASSES = DrawGuide, MakeEditable, ClearLayer, ErodeSculpting

"""The sidebar's folded panels. A section shows its first group that matters, and folds the others beneath it."""

from collections.abc import Iterator
from typing import Any

from ...core.params.relevance import controls, matters
from ...core.params.schema import groups, parameters
from ...core.params.settings import Settings, coast_dimension
from ...core.params.traits import Has
from ...core.sources.kinds import traits_of
from ..islands import active_island
from ..operators.art import ClearLayer, DrawGuide, ErodeSculpting, MakeEditable
from ..operators.exporting import ExportGameMesh, ExportHeightmap
from ..operators.staging import SetMood
from ..operators.world import ExportRegion, FreezeRegion
from ..parts import guides
from ..parts.marks import GUIDE
from ..shading.ground import SURFACES
from ..storage.older_land import is_older
from ..sync import guards
from .main_panel import IslandPanel
from .rows import draw_rows

GROUPS = groups(Settings)


def _now(context: Any) -> Has:
    island = active_island(context)
    drawn = [guides.KINDS[each[GUIDE]] for each in guides.listed(island.data) if each.data.splines]
    return traits_of(island.data.island, island.data.island.is_world, drawn, is_older(island.data))


def _stages(context: Any, section: str) -> list[str]:
    now = _now(context)
    return [name for name, group in GROUPS.items() if group.section == section and matters(group, now)]


class SubPanel(IslandPanel):
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_island(context) is not None


class GroupPanel(SubPanel):
    section: str

    def stage(self, context: Any) -> str:
        return _stages(context, self.section)[0]

    def draw_header(self, context: Any) -> None:
        layout: Any = self.layout
        mesh, stage = active_island(context).data, self.stage(context)
        if "enabled" in parameters(GROUPS[stage]):
            layout.enabled = not guards.locked(mesh)
            layout.prop(getattr(mesh.island, stage), "enabled", text="")

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        mesh, stage = active_island(context).data, self.stage(context)
        values = getattr(mesh.island, stage)
        layout.enabled = not guards.locked(mesh)
        layout.active = getattr(mesh.island.erosion if self.section == "Erosion" else values, "enabled", True)
        shown = controls(GROUPS[stage], values, _now(context))
        if stage == "sky":
            layout.operator_menu_enum(SetMood.bl_idname, "mood")
        draw_rows(layout, values, {name: each for name, each in shown.items() if name not in {"enabled", "kind"}})
        if stage == "world":
            layout.prop(mesh.island, "follow")
        if "exponent" in shown:
            layout.label(text=f"Fractal dimension: {coast_dimension(values.exponent):.2f}")


class StagePanel(GroupPanel):
    own_stage: str

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and cls.own_stage in _stages(context, cls.section)[1:]

    def stage(self, context: Any) -> str:
        return self.own_stage


def _group_panels() -> Iterator[type]:
    for section in dict.fromkeys(group.section for group in GROUPS.values()):
        parent = f"ISLAND_PT_{section.lower()}_section"
        yield type(parent, (GroupPanel,), {"bl_label": section, "section": section})
        for stage in [name for name, group in GROUPS.items() if group.section == section][1:]:
            members = {"bl_label": stage.title(), "bl_description": GROUPS[stage].__doc__, "bl_parent_id": parent}
            yield type(f"ISLAND_PT_{stage}", (StagePanel,), {**members, "section": section, "own_stage": stage})


class OwnMaterialsPanel(SubPanel):
    bl_idname = "ISLAND_PT_own_materials"
    bl_parent_id = "ISLAND_PT_surface_section"
    bl_label = "Own Materials"

    @classmethod
    def poll(cls, context: Any) -> bool:
        island = active_island(context)
        return island is not None and island.data.island.is_shaded and not island.data.island.faceted

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        mesh = active_island(context).data
        layout.enabled, column = not guards.locked(mesh), layout.column(align=True)
        for name in SURFACES:
            column.prop(mesh.island.own_materials, name.lower())


class ArtPanel(SubPanel):
    bl_idname = "ISLAND_PT_art"
    bl_label = "Art Direction"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and not active_island(context).data.island.is_world

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        island = active_island(context)
        coast_and_ridge = ("COAST", "RIDGE") if island.data.island.mode == "ISLAND" else ()
        rows = (
            ("Draw", DrawGuide, "kind", (*coast_and_ridge, "RIVER", "SITE")),
            ("Edit the generated", MakeEditable, "kind", coast_and_ridge),
            ("Clear", ClearLayer, "layer", ("SCULPTING", "PAINTING")),
        )
        for title, operator, option, values in (row for row in rows if row[-1]):
            column = layout.column(align=True)
            column.label(text=title)
            buttons = column.grid_flow(row_major=True, columns=2, align=True)
            for value in values:
                setattr(buttons.operator(operator.bl_idname, text=value.title()), option, value)
        if island.data.island.erosion.enabled:
            layout.operator(ErodeSculpting.bl_idname, icon="MOD_FLUIDSIM")
            layout.label(text="Erosion mask")
            layout.prop_search(island.data.island, "erosion_mask", island, "vertex_groups", text="")


class ExportPanel(SubPanel):
    bl_idname = "ISLAND_PT_export"
    bl_label = "Export"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        column = layout.column(align=True)
        if active_island(context).data.island.is_world:
            column.operator(FreezeRegion.bl_idname, text="Freeze Region...", icon="FREEZE")
            column.operator(ExportRegion.bl_idname, text="Export Region...", icon="EXPORT")
        else:
            column.operator(ExportHeightmap.bl_idname, text="Heightmap...", icon="IMAGE_DATA")
            column.operator(ExportGameMesh.bl_idname, text="Game Mesh...", icon="MOD_DECIM")


CLASSES = *_group_panels(), OwnMaterialsPanel, ArtPanel, ExportPanel

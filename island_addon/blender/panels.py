"""The sidebar's Island tab."""

import textwrap
from typing import Any

import bpy

from ..core.schema import Group, groups, parameters
from ..core.settings import Coast, Settings, coast_dimension
from . import guards, live
from .art_operators import ClearLayer, DrawGuide, MakeEditable
from .hand_off import ExportGameMesh, ExportHeightmap, ImportHeightmap
from .islands import active_island
from .operators import AddIsland, CancelBuild, KeepMesh, NewSeed, RebuildIsland, SetUpScene
from .presets import PresetGallery, PresetMenu
from .properties import is_current, read_settings
from .rows import draw_rows
from .world.operators import AddWorld, ExportRegion, FreezeRegion

IDLE_CONTROLS = {  # those of a shown group that do nothing in a mode
    "PLAIN": "amount horizon",
    "OCEAN": "horizon",
    "CONTINENT": "method octaves lacunarity style warp voss covariance correlation_length inlets fjords lakes lake_size"
    " wind_direction rain_shadow horizon",
}
CHARACTER_WIDTH = 6.4  # pixels, generously


def _mode(mesh: Any) -> str:
    return str(mesh.island.world.kind if mesh.island.is_world else mesh.island.mode)


class IslandPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Island"


class MainPanel(IslandPanel):
    bl_idname = "ISLAND_PT_main"
    bl_label = "Island"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        if not (island := active_island(context)):
            layout.operator(AddIsland.bl_idname, text="Add Island", icon="ADD")
            layout.operator(AddWorld.bl_idname, text="Add Endless World", icon="WORLD")
            layout.operator(ImportHeightmap.bl_idname, text="Import Heightmap...", icon="IMPORT")
            return
        mesh = island.data
        _draw_hold(layout, context, mesh)
        controls = layout.column()
        controls.enabled = not guards.locked(mesh)
        row = controls.row(align=True)
        row.popover(PresetGallery.bl_idname)
        row.menu(PresetMenu.bl_idname, text="", icon="PRESET")
        row = controls.row(align=True)
        row.prop(mesh.island, "seed")
        row.operator(NewSeed.bl_idname, text="", icon="FILE_REFRESH")
        column = controls.column(align=True)
        for name in "resolution", "size", "height":
            if name != "height" or _mode(mesh) != "HEIGHTMAP":
                column.prop(mesh.island, name)
        row = controls.row()
        row.prop(*((mesh.island.world, "kind") if mesh.island.is_world else (mesh.island, "mode")), text="")
        row.prop(mesh.island, "faceted")
        # One row serves both, so that the sliders below never jump in the middle of a drag.
        row = layout.row(align=True)
        if job := live.jobs.get(mesh.session_uid):
            row.progress(factor=job.progress, text=f"Building {job.progress:.0%}")
            row.operator(CancelBuild.bl_idname, text="", icon="X")
        else:
            row.operator(SetUpScene.bl_idname, icon="LIGHT_SUN")


def current_hold(mesh: Any) -> guards.Hold | None:
    if hold := guards.locked(mesh) or live.holds.get(mesh.session_uid):
        return hold
    try:
        settings = read_settings(mesh.island)
        if mesh.island.is_world or mesh.session_uid in live.jobs or is_current(mesh.island, settings):
            return None
    except ValueError as error:
        return guards.Hold(f"{error}.")
    return guards.Hold("The mesh does not show these settings yet.")


def _draw_hold(layout: Any, context: Any, mesh: Any) -> None:
    if not (hold := current_hold(mesh)):
        return
    box = layout.box()
    lines = box.column(align=True)
    lines.label(text="Mesh left unchanged", icon="ERROR")
    width = (context.region.width / context.preferences.system.ui_scale - 65) / CHARACTER_WIDTH
    for line in textwrap.wrap(hold.reason, max(int(width), 12)):
        lines.label(text=line, translate=False)
    if hold.discardable:
        box.operator(RebuildIsland.bl_idname, text="Discard Edits and Rebuild").discard_edits = True
        box.operator(KeepMesh.bl_idname)
    elif not hold.passing:
        box.operator(RebuildIsland.bl_idname)


class SubPanel(IslandPanel):
    bl_parent_id = MainPanel.bl_idname
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_island(context) is not None


class StagePanel(SubPanel):
    stage: str
    group: type[Group]

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and cls.group.used_in(_mode(active_island(context).data))

    def draw_header(self, context: Any) -> None:
        layout: Any = self.layout
        mesh = active_island(context).data
        if "enabled" in parameters(self.group):
            layout.enabled = not guards.locked(mesh)
            layout.prop(getattr(mesh.island, self.stage), "enabled", text="")

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        mesh = active_island(context).data
        values = getattr(mesh.island, self.stage)
        layout.enabled = not guards.locked(mesh)
        layout.active = getattr(mesh.island.erosion if self.stage == "water" else values, "enabled", True)
        draw_rows(layout, values, self.group, skip=("enabled", "kind", *IDLE_CONTROLS.get(_mode(mesh), "").split()))
        if self.stage == "world":
            layout.prop(mesh.island, "follow")
        if self.group is Coast:
            layout.label(text=f"Fractal dimension: {coast_dimension(values.exponent):.2f}")


class ArtPanel(SubPanel):
    bl_idname = "ISLAND_PT_art"
    bl_label = "Art Direction"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and not active_island(context).data.island.is_world

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        island = active_island(context)
        has_coast = island.data.island.mode == "ISLAND"
        rows = (
            ("Draw", DrawGuide, "kind", ("COAST", "RIDGE") * has_coast + ("RIVER", "SITE")),
            ("Edit the generated", MakeEditable, "kind", ("COAST", "RIDGE") * has_coast),
            ("Clear", ClearLayer, "layer", ("SCULPTING", "PAINTING")),
        )
        for title, operator, option, values in (row for row in rows if row[-1]):
            column = layout.column(align=True)
            column.label(text=title)
            buttons = column.grid_flow(row_major=True, columns=2, align=True)
            for value in values:
                setattr(buttons.operator(operator.bl_idname, text=value.title()), option, value)
        layout.label(text="Erosion mask")
        layout.prop_search(island.data.island, "erosion_mask", island, "vertex_groups", text="")


class HandOffPanel(SubPanel):
    bl_idname = "ISLAND_PT_hand_off"
    bl_label = "Export"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        if active_island(context).data.island.is_world:
            layout.operator(FreezeRegion.bl_idname, text="Freeze Region...", icon="FREEZE")
            layout.operator(ExportRegion.bl_idname, text="Export Region...", icon="EXPORT")
            return
        layout.operator(ExportHeightmap.bl_idname, text="Heightmap...", icon="IMAGE_DATA")
        layout.operator(ExportGameMesh.bl_idname, text="Game Mesh...", icon="MOD_DECIM")


class ScenePanel(SubPanel):
    bl_idname = "ISLAND_PT_scene"
    bl_label = "Scene"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop(context.scene, "camera", text="")
        layout.prop(context.scene, "world", text="")


def _stage_panel(stage: str, group: type[Group]) -> type:
    members = {"bl_idname": f"ISLAND_PT_{stage}", "bl_label": stage.title(), "bl_description": group.__doc__}
    return type(f"{group.__name__}Panel", (StagePanel,), {**members, "stage": stage, "group": group})


def draw_add_menu(menu: Any, context: Any) -> None:
    menu.layout.operator_context = "INVOKE_REGION_WIN"
    menu.layout.operator(AddIsland.bl_idname, icon="RNDCURVE")
    menu.layout.operator(AddWorld.bl_idname, icon="WORLD")


CLASSES = MainPanel, *(_stage_panel(*each) for each in groups(Settings).items()), ArtPanel, ScenePanel, HandOffPanel

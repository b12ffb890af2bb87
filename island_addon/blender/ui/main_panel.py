"""The top of the sidebar's Island tab: the main controls, and why a mesh was left alone."""

import math
import textwrap
from typing import Any

import bpy

from ...core.params.relevance import controls
from ...core.params.schema import parameters
from ...core.params.settings import Settings, real_width
from ...core.scenery.viewpoints import Viewpoint
from ...core.sources.kinds import traits_of
from ..islands import active_island
from ..operators.importing import ImportHeightmap
from ..operators.presets import PresetGallery, PresetMenu
from ..operators.staging import NextShot, SetUpScene
from ..operators.terrain import AddIsland, CancelBuild, KeepMesh, NewLook, NewSeed, RebuildIsland, Regenerate
from ..operators.world import AddWorld, FlyOver
from ..parts import family, tiles
from ..parts.marks import CHUNK
from ..staging.scene import viewpoint_of
from ..storage.build_record import is_current
from ..storage.older_land import is_older
from ..storage.stored import is_newer, read_settings
from ..sync import guards, live

CHARACTER_WIDTH = 6.4  # pixels, generously
OLDER_LAND = "This land is kept as it is. A change of seed, shape or erosion makes new land; Undo brings this back."
OLDER_LOOK = "It keeps its materials and its sky until you ask for the new ones."
OLDER_WORLD = "Its chunks are kept as they are, and no new ones come, until you regenerate it."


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
        if (is_older(mesh) or not mesh.island.is_shaded) and not mesh.library and not is_newer(mesh):
            _draw_older(layout, context, island)
        main = layout.column()
        main.enabled = not guards.locked(mesh)
        row = main.row(align=True)
        row.popover(PresetGallery.bl_idname)
        row.menu(PresetMenu.bl_idname, text="", icon="PRESET")
        row = main.row(align=True)
        row.prop(mesh.island, "seed")
        row.operator(NewSeed.bl_idname, text="", icon="FILE_REFRESH")
        column = main.column(align=True)
        shown = controls(Settings, mesh.island, traits_of(mesh.island, mesh.island.is_world))
        for name in "resolution", "size", "height", "real_size":
            if name in shown:
                column.prop(mesh.island, name)
        column.label(text=_scale_of(mesh.island))
        row = main.row()
        row.prop(*((mesh.island.world, "kind") if mesh.island.is_world else (mesh.island, "mode")), text="")
        row.prop(mesh.island, "faceted")
        # One row serves both, so that the sliders below never jump in the middle of a drag.
        row = layout.row(align=True)
        if job := live.jobs.get(mesh.session_uid):
            row.progress(factor=job.task.progress, text=f"Building {job.task.progress:.0%}")
            row.operator(CancelBuild.bl_idname, text="", icon="X")
        else:
            row.operator(SetUpScene.bl_idname, icon="LIGHT_SUN")
            if mesh.island.is_world:
                row.operator(FlyOver.bl_idname, icon="VIEW_CAMERA")
        _draw_views(layout, context.scene)


def _scale_of(island: Any) -> str:
    width = real_width(island)
    length = f"{width / 1000:.3g} km" if width >= 1000 else f"{width:.3g} m"
    return f"Full scale: {length}" if math.isclose(width, island.size, rel_tol=1e-3) else f"A scale model of {length}"


def _draw_views(layout: Any, scene: Any) -> None:
    buttons, now = layout.grid_flow(row_major=True, columns=3, even_columns=True, align=True), viewpoint_of(scene)
    for view, _ in parameters(Viewpoint)["view"].choices:
        buttons.operator(
            SetUpScene.bl_idname, text=view.title(), depress=now is not None and view == now.view
        ).view = view
    buttons.operator(NextShot.bl_idname)


def current_hold(mesh: Any) -> guards.Hold | None:
    if hold := guards.locked(mesh) or guards.holds.get(mesh.session_uid):
        return hold
    try:
        settings = read_settings(mesh.island)
        if mesh.island.is_world or mesh.session_uid in live.jobs or is_current(mesh.island, settings):
            return None
    except ValueError as error:
        return guards.hold_for(error)
    return guards.Hold("The mesh does not show these settings yet.")


def _notice(layout: Any, context: Any, title: str, icon: str, text: str) -> Any:
    box = layout.box()
    lines = box.column(align=True)
    lines.label(text=title, icon=icon)
    width = (context.region.width / context.preferences.system.ui_scale - 65) / CHARACTER_WIDTH
    for line in textwrap.wrap(text, max(int(width), 12)):
        lines.label(text=line, translate=False)
    return box


def _draw_older(layout: Any, context: Any, island: Any) -> None:
    is_world = island.data.island.is_world
    text = (OLDER_WORLD if is_world else OLDER_LAND) if is_older(island.data) else OLDER_LOOK
    box = _notice(layout, context, "From an earlier release", "INFO", text)
    if not island.data.island.is_shaded and not (is_world and is_older(island.data)):
        box.operator(NewLook.bl_idname)
    if not is_older(island.data):
        return
    box.operator(Regenerate.bl_idname)
    if is_world and (count := sum(tiles.UNPROVEN in each[CHUNK] for each in family.parts_of(island, CHUNK))):
        _notice(box, context, f"{count} may be edited", "QUESTION", "Regenerate keeps those, which will not fit.")
        box.operator(Regenerate.bl_idname, text="Regenerate Those Too").replace_unproven = True


def _draw_hold(layout: Any, context: Any, mesh: Any) -> None:
    if not (hold := current_hold(mesh)):
        return
    box = _notice(layout, context, "Mesh left unchanged", "ERROR", hold.reason)
    if hold.discardable:
        box.operator(RebuildIsland.bl_idname, text="Discard Edits and Rebuild").discard_edits = True
        box.operator(KeepMesh.bl_idname)
    elif not hold.passing:
        box.operator(RebuildIsland.bl_idname)


def draw_add_menu(menu: Any, context: Any) -> None:
    menu.layout.operator_context = "INVOKE_REGION_WIN"
    menu.layout.operator(AddIsland.bl_idname, icon="RNDCURVE")
    menu.layout.operator(AddWorld.bl_idname, icon="WORLD")

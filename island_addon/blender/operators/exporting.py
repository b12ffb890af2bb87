"""The export operators."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from ...core.blueprint import Blueprint
from ...core.engine.steps import Steps, Task, finish
from ...core.formats.engines import TARGETS, TARGETS_BY_SUFFIX
from ...core.formats.game_export import game_steps
from ...core.formats.heightmap_export import export_resolution, heightmap_steps
from ...core.formats.options import GameExport, HeightmapExport
from ...core.inputs import Inputs
from ...core.params.schema import Group, parameters
from ..islands import active_island
from ..parts import family, holders, keeping, tiles, touch
from ..parts.marks import CHUNK
from ..staging.scene import metres_per_unit
from ..storage import migration
from ..storage.properties import operator_options
from ..storage.stored import read_group, read_settings
from ..sync import guards, handwork, live
from ..sync.sources import read_inputs
from ..ui.rows import draw_rows
from .base import USER_ERRORS, FileOperator

SLICE = 0.05  # seconds of work between two redraws


def _scale_of(island: Any, unit: float) -> tuple[float, float]:
    east, north, up = island.matrix_world.to_scale()
    if abs(east - north) > 1e-4 * east or min(east, up) <= 0:
        raise ValueError("The object's scale must be positive, and equal in X and Y")
    return float(f"{east:.6g}") * unit, float(f"{up:.6g}") * unit


def left_out(island: Any) -> list[str]:
    """What the scene shows, and an export that is generated afresh does not."""
    found = [f"the modifier '{each.name}'" for each in island.modifiers if each.show_render or each.show_viewport]
    if (keys := island.data.shape_keys) and len(keys.key_blocks) > 1:
        found.append("the shape keys")
    if abs(island.matrix_world.to_quaternion().w) < 1 - 1e-7:
        found.append("the object's rotation")
    chunks = [each for each in family.parts_of(island, CHUNK) if tiles.version_of(each) != tiles.FROZEN]
    return found + ["what was done to chunks by hand"] * bool(touch.touched(chunks))


def source_of(island: Any) -> Blueprint:
    mesh = island.data
    guards.refuse_newer(mesh)
    keeping.follow()
    migration.upgrade(mesh)
    if family.is_local(mesh) and handwork.capture(mesh):
        live.request(mesh)
    if mesh.is_editmode or guards.edited(mesh):
        raise ValueError(
            "This export is generated afresh, and would lack the edits made to the mesh."
            " Leave Edit Mode, discard the edits, or use File > Export > glTF 2.0"
        )
    layer: Any = bpy.context.view_layer
    layer.update()  # an applied scale may have returned to the object
    unit = metres_per_unit(bpy.context.scene)
    scale = _scale_of(island, unit)
    return Blueprint(read_settings(mesh.island), read_inputs(mesh), island.name, scale, unit, mesh.island.place)


class Exporter(FileOperator):
    """From a script it runs to the end. From the interface it shows progress, and Esc cancels it."""

    bl_options = set()
    for_worlds = False
    group: type[Group]
    _task: Task[tuple[Any, str]]

    def steps(self, island: Any, path: Path, options: Any) -> Steps[str]:
        raise NotImplementedError

    def suffixes(self) -> tuple[str, ...]:
        return (".glb",)

    def draw(self, context: Any) -> None:
        draw_rows(self.layout, self, parameters(self.group))

    def invoke(self, context: Any, event: Any) -> Any:
        self.filepath = self.filepath or bpy.path.clean_name(active_island(context).name)
        return super().invoke(context, event)

    def execute(self, context: Any) -> Any:
        if bpy.app.background or not self.options.is_invoke:
            return super().execute(context)
        self._task = Task(self._all_steps(active_island(context)))
        self._timer = context.window_manager.event_timer_add(0.001, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any, island: Any) -> None:
        level, message = finish(self._all_steps(island))
        self.report({level}, message)

    def _all_steps(self, island: Any) -> Steps[tuple[Any, str]]:
        """Returns the report, with its level."""
        steps, missing = self.steps(island, self.path, read_group(self, self.group)), left_out(island)
        report = yield from steps
        return ("WARNING", f"{report}. Left out: {', '.join(missing)}") if missing else ("INFO", report)

    def modal(self, context: Any, event: Any) -> Any:
        level: Any = "INFO"
        message = "Export cancelled"
        if event.type != "ESC":
            try:
                if not self._task.work(SLICE):
                    context.workspace.status_text_set(f"Exporting: {self._task.progress:.0%}. Esc cancels")
                    return {"RUNNING_MODAL"}
                level, message = self._task.result
            except USER_ERRORS as error:
                level, message = "ERROR", str(error)
        self.cancel(context)
        self.report({level}, message)
        return {"FINISHED"}

    def cancel(self, context: Any) -> None:
        if hasattr(self, "_timer"):  # not so when the file browser is cancelled
            self._task.steps.close()
            context.window_manager.event_timer_remove(self._timer)
            context.workspace.status_text_set(None)


@operator_options(HeightmapExport, ";".join(f"*{suffix}" for suffix in TARGETS_BY_SUFFIX))
class ExportHeightmap(Exporter):
    """Export a heightmap for a game engine, at any resolution, with its scale and texture maps"""

    bl_idname = "island.export_heightmap"
    bl_label = "Export Heightmap"

    def suffixes(self) -> tuple[str, ...]:
        chosen: Any = self.properties
        return TARGETS[chosen.target].suffixes

    def draw(self, context: Any) -> None:
        super().draw(context)
        layout: Any = self.layout
        chosen: Any = self.properties
        try:
            island, unit = active_island(context), metres_per_unit(context.scene)
            heightmap = next(iter(holders.load(island.data.island.heightmap_data)), None)
            blueprint = Blueprint(read_settings(island.data.island), Inputs(heightmap), scale=_scale_of(island, unit))
            layout.label(
                text=f"Size written: {export_resolution(blueprint, read_group(self, self.group))}", icon="INFO"
            )
        except ValueError:
            layout.label(text=f"Sizes: 8 to {TARGETS[chosen.target].sizes[-1]}", icon="ERROR")

    def steps(self, island: Any, path: Path, options: Any) -> Steps[str]:
        return heightmap_steps(source_of(island), path, options)


@operator_options(GameExport, "*.glb")
class ExportGameMesh(Exporter):
    """Export a glTF with few triangles, placed where the land needs them"""

    bl_idname = "island.export_gltf"
    bl_label = "Export Game Mesh"

    def steps(self, island: Any, path: Path, options: Any) -> Steps[str]:
        blueprint = source_of(island)
        return game_steps(blueprint, path, replace(options, max_error=options.max_error * blueprint.unit))


def draw_export_menu(menu: Any, context: Any) -> None:
    menu.layout.operator(ExportHeightmap.bl_idname, text="Island Heightmap (.png/.raw/.exr/.tif)")
    menu.layout.operator(ExportGameMesh.bl_idname, text="Island Game Mesh (.glb)")


CLASSES = ExportHeightmap, ExportGameMesh

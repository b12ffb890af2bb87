"""The export and import operators."""

import time
from pathlib import Path
from typing import Any

import bpy

from ..core.formats.engines import TARGETS, nearest_size
from ..core.formats.game_export import game_steps
from ..core.formats.heightmap_export import heightmap_steps
from ..core.formats.heightmap_import import IMAGE_SUFFIXES, RAW_SUFFIXES, read_heightmap
from ..core.formats.options import GameExport, HeightmapExport, HeightmapImport
from ..core.schema import Group
from ..core.source import Source
from ..core.steps import Steps, finish
from . import guards, handwork, images, live, viewport
from .islands import active_island, add_island
from .operators import USER_ERRORS, AddingOperator, FileOperator
from .properties import operator_options, read_group, read_settings
from .rows import draw_rows
from .sources import read_inputs

SLICE = 0.05  # seconds of work between two redraws


def source_of(island: Any) -> Source:
    mesh = island.data
    if handwork.capture(mesh):
        live.request(mesh)
    if mesh.is_editmode or guards.edited(mesh):
        raise ValueError(
            "This export is generated afresh, and would lack the edits made to the mesh."
            " Leave Edit Mode, discard the edits, or use File > Export > glTF 2.0"
        )
    east, north, up = island.matrix_world.to_scale()
    if abs(east - north) > 1e-4 * east or min(east, up) <= 0:
        raise ValueError("The island's scale must be positive, and equal in X and Y")
    return Source(read_settings(mesh.island), read_inputs(mesh), island.name, (round(east, 6), round(up, 6)))


class Exporter(FileOperator):
    """From a script it runs to the end. From the interface it shows progress, and Esc cancels it."""

    bl_options = set()
    for_worlds = False
    group: type[Group]
    _steps: Steps[str]

    def steps(self, island: Any, path: Path, options: Any) -> Steps[str]:
        raise NotImplementedError

    def suffixes(self) -> tuple[str, ...]:
        return (".glb",)

    def draw(self, context: Any) -> None:
        draw_rows(self.layout, self, self.group)

    def invoke(self, context: Any, event: Any) -> Any:
        self.filepath = self.filepath or bpy.path.clean_name(active_island(context).name)
        return super().invoke(context, event)

    def execute(self, context: Any) -> Any:
        if bpy.app.background or not self.options.is_invoke:
            return super().execute(context)
        self._steps = self._all_steps(active_island(context))
        self._timer = context.window_manager.event_timer_add(0.001, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any, island: Any) -> None:
        self.report({"INFO"}, finish(self._all_steps(island)))

    def _all_steps(self, island: Any) -> Steps[str]:
        return (yield from self.steps(island, self.path, read_group(self, self.group)))

    def modal(self, context: Any, event: Any) -> Any:
        level: Any = "INFO"
        message = "Export cancelled"
        if event.type != "ESC":
            try:
                start, progress = time.perf_counter(), next(self._steps)
                while time.perf_counter() - start < SLICE:
                    progress = next(self._steps)
                context.workspace.status_text_set(f"Exporting: {progress:.0%}. Esc cancels")
                return {"RUNNING_MODAL"}
            except StopIteration as stop:
                message = stop.value
            except USER_ERRORS as error:
                level, message = "ERROR", str(error)
        self.cancel(context)
        self.report({level}, message)
        return {"FINISHED"}

    def cancel(self, context: Any) -> None:
        if hasattr(self, "_timer"):  # not so when the file browser is cancelled
            self._steps.close()
            context.window_manager.event_timer_remove(self._timer)
            context.workspace.status_text_set(None)


@operator_options(HeightmapExport, "*.png;*.r16;*.raw;*.exr")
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
        sizes = TARGETS[chosen.target].sizes
        try:
            size = nearest_size(sizes, chosen.resolution, chosen.target)
            layout.label(text=f"Size written: {size}", icon="INFO")
        except ValueError:
            layout.label(text=f"Largest size: {sizes[-1]}", icon="ERROR")

    def steps(self, island: Any, path: Path, options: Any) -> Steps[str]:
        return heightmap_steps(source_of(island), path, options)


@operator_options(GameExport, "*.glb")
class ExportGameMesh(Exporter):
    """Export a glTF with few triangles, placed where the land needs them"""

    bl_idname = "island.export_gltf"
    bl_label = "Export Game Mesh"

    def steps(self, island: Any, path: Path, options: Any) -> Steps[str]:
        return game_steps(source_of(island), path, options)


@operator_options(HeightmapImport, ";".join(f"*{suffix}" for suffix in IMAGE_SUFFIXES + RAW_SUFFIXES))
class ImportHeightmap(FileOperator, AddingOperator):
    """Make a live terrain from a heightmap, to erode, colour and export"""

    bl_idname = "island.import_heightmap"
    bl_label = "Import Heightmap"

    def draw(self, context: Any) -> None:
        draw_rows(self.layout, self, HeightmapImport)

    def act(self, context: Any, island: Any) -> None:
        path = self.path
        settings, values = read_heightmap(path, read_group(self, HeightmapImport), images.decode)
        viewport.look_at(context, add_island(context, settings, path.stem, values), settings.size)


def draw_export_menu(menu: Any, context: Any) -> None:
    menu.layout.operator(ExportHeightmap.bl_idname, text="Island Heightmap (.png/.raw/.exr)")
    menu.layout.operator(ExportGameMesh.bl_idname, text="Island Game Mesh (.glb)")


def draw_import_menu(menu: Any, context: Any) -> None:
    menu.layout.operator(ImportHeightmap.bl_idname, text="Heightmap as Terrain (.png/.tif/.exr/.raw)")


CLASSES = ExportHeightmap, ExportGameMesh, ImportHeightmap

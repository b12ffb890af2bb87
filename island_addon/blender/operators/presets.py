"""Presets in the panel: the gallery of built-in ones, and the user's own files."""

from pathlib import Path
from typing import Any

import bpy
import bpy.utils.previews
from bpy.props import BoolProperty, StringProperty

from ...core.params import presets
from ...core.params.settings import GENERATOR
from ..islands import active_island
from ..storage.stored import read_settings, write_settings
from ..sync import guards, live
from .base import ChangingOperator, FileOperator

_thumbnails: Any = None


def user_folder() -> Path:
    """Outside the add-on's own folders, so that presets outlive an update or a reinstall."""
    return Path(bpy.utils.user_resource("SCRIPTS", path="presets/island_generator"))


def _apply(mesh: Any, preset: presets.Preset) -> None:
    """A preset's resolution is only lent: the next preset gives the user's own back, unless they have changed it."""
    island, current = mesh.island, read_settings(mesh.island)
    own, lent = island.own_resolution
    if lent != current.resolution:
        own = 0
    settings = preset.applied_to(current, own)
    is_look = settings.faceted and "resolution" in preset.values
    island.own_resolution = (own or current.resolution, settings.resolution) if is_look else (0, 0)
    write_settings(island, settings)
    live.request(mesh)


def load_thumbnails() -> None:
    global _thumbnails
    _thumbnails = bpy.utils.previews.new()
    for key in presets.built_in():
        _thumbnails.load(key, str(presets.FOLDER / f"{key.lower()}.jpg"), "IMAGE")


def free_thumbnails() -> None:
    bpy.utils.previews.remove(_thumbnails)


class ApplyPreset(ChangingOperator):
    """Apply a built-in preset. Seed, size and resolution are kept"""

    bl_idname = "island.apply_preset"
    bl_label = "Apply Preset"

    preset: StringProperty(name="Preset")

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return presets.find_preset(properties.preset).description if properties.preset else ""

    def act(self, context: Any, island: Any) -> None:
        _apply(island.data, presets.find_preset(self.preset))


class LoadPreset(FileOperator, ChangingOperator):
    """Give this island the settings in a JSON file"""

    bl_idname = "island.load_preset"
    bl_label = "Load Preset"

    filepath: StringProperty(subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def act(self, context: Any, island: Any) -> None:
        _apply(island.data, preset := presets.read_preset(self.path))
        if preset.generator != GENERATOR:
            self.report(
                {"INFO"}, "Another release saved these settings, so the coast is the same but the valleys differ"
            )


class SavePreset(FileOperator):
    """Save this island's settings as a JSON file. Those in the suggested folder appear in the preset menu"""

    bl_idname = "island.save_preset"
    bl_label = "Save Preset"
    bl_options = set()

    filepath: StringProperty(subtype="FILE_PATH")
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def invoke(self, context: Any, event: Any) -> Any:
        user_folder().mkdir(parents=True, exist_ok=True)
        self.filepath = str(user_folder() / f"{bpy.path.clean_name(active_island(context).name)}.json")
        return super().invoke(context, event)

    def suffixes(self) -> tuple[str, ...]:
        return (".json",)

    def act(self, context: Any, island: Any) -> None:
        guards.refuse_newer(island.data)
        presets.save_settings(read_settings(island.data.island), self.path)


class PresetMenu(bpy.types.Menu):
    """Save and load your own presets"""

    bl_idname = "ISLAND_MT_own_presets"
    bl_label = "Your Presets"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "EXEC_DEFAULT"
        for path in sorted(user_folder().glob("*.json")):
            layout.operator(LoadPreset.bl_idname, text=path.stem, translate=False).filepath = str(path)
        layout.separator()
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator(SavePreset.bl_idname, text="Save Preset...", icon="FILE_TICK")
        layout.operator(LoadPreset.bl_idname, text="Load Preset...", icon="FILE_FOLDER")


class PresetGallery(bpy.types.Panel):
    bl_idname = "ISLAND_PT_gallery"
    bl_label = "Presets"
    bl_description = "Start from a built-in preset"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_ui_units_x = 14

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        grid = layout.grid_flow(row_major=True, columns=3, even_columns=True)
        for key, preset in presets.built_in().items():
            cell = grid.column(align=True)
            cell.template_icon(icon_value=_thumbnails[key].icon_id, scale=3.4)
            cell.operator(ApplyPreset.bl_idname, text=preset.name).preset = key


CLASSES = ApplyPreset, LoadPreset, SavePreset, PresetMenu, PresetGallery

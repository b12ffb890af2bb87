"""The import operator."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import CollectionProperty, StringProperty

from ...core.formats.heightmap_import import SUFFIXES, read_heightmap
from ...core.formats.options import HeightmapImport
from ...core.params.schema import parameters
from ..islands import add_island
from ..staging import viewport
from ..staging.scene import metres_per_unit
from ..storage.properties import operator_options
from ..storage.stored import read_group
from ..ui.rows import draw_rows
from . import images
from .base import AddingOperator, FileOperator


@operator_options(HeightmapImport, ";".join(f"*{suffix}" for suffix in SUFFIXES))
class ImportHeightmap(FileOperator, AddingOperator):
    """Make a live terrain from a heightmap, or from several that are georeferenced neighbours"""

    bl_idname = "island.import_heightmap"
    bl_label = "Import Heightmap"

    files: CollectionProperty(type=bpy.types.OperatorFileListElement, options={"HIDDEN", "SKIP_SAVE"})
    directory: StringProperty(subtype="DIR_PATH", options={"HIDDEN", "SKIP_SAVE"})

    def draw(self, context: Any) -> None:
        draw_rows(self.layout, self, parameters(HeightmapImport), labelled=True)

    def act(self, context: Any, island: Any) -> None:
        names = [each.name for each in self.files if each.name]
        folder = Path(bpy.path.abspath(self.directory)) if self.directory else self.path.parent
        paths = [folder / name for name in names] or [self.path]
        read = read_heightmap(paths, read_group(self, HeightmapImport), images.decode, metres_per_unit(context.scene))
        island = add_island(context, read.settings, paths[0].stem, read.values, place=read.place, scale=read.scale)
        viewport.look_at(island, read.settings.size * read.scale)
        self.report({"INFO"}, read.report)


def draw_import_menu(menu: Any, context: Any) -> None:
    menu.layout.operator(ImportHeightmap.bl_idname, text="Heightmap as Terrain (.tif/.png/.hgt/.asc...)")

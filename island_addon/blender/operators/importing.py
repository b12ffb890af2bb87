"""The import operator."""

from typing import Any

from ...core.formats.heightmap_import import IMAGE_SUFFIXES, RAW_SUFFIXES, read_heightmap
from ...core.formats.options import HeightmapImport
from ...core.schema import parameters
from ..islands import add_island
from ..staging import viewport
from ..storage.properties import operator_options
from ..storage.stored import read_group
from ..ui.rows import draw_rows
from . import images
from .base import AddingOperator, FileOperator


@operator_options(HeightmapImport, ";".join(f"*{suffix}" for suffix in IMAGE_SUFFIXES + RAW_SUFFIXES))
class ImportHeightmap(FileOperator, AddingOperator):
    """Make a live terrain from a heightmap, to erode, colour and export"""

    bl_idname = "island.import_heightmap"
    bl_label = "Import Heightmap"

    def draw(self, context: Any) -> None:
        draw_rows(self.layout, self, parameters(HeightmapImport))

    def act(self, context: Any, island: Any) -> None:
        path = self.path
        settings, values = read_heightmap(path, read_group(self, HeightmapImport), images.decode)
        viewport.look_at(add_island(context, settings, path.stem, values), settings.size)


def draw_import_menu(menu: Any, context: Any) -> None:
    menu.layout.operator(ImportHeightmap.bl_idname, text="Heightmap as Terrain (.png/.tif/.exr/.raw)")

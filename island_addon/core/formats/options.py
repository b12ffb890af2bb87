"""The options of the exports and the import, declared once for Blender, scripts and the command line."""

from dataclasses import dataclass

from ..inputs import LARGEST_SIDE
from ..schema import Group, Unit, choice, integer, real, switch
from .engines import TARGETS

MAPS = ("color", "normal", "flow", "splat", "hillshade")


@dataclass(frozen=True, kw_only=True)
class HeightmapExport(Group, root=True):
    """A heightmap, a side file with its scale, and any maps."""

    target: str = choice({name: each.tip for name, each in TARGETS.items()}, "What the heightmap is for")
    resolution: int = integer(1025, 8, LARGEST_SIDE, "Samples along a side. The engine's nearest legal size is used")
    color: bool = switch(False, "Also write the colours, in sRGB", heading="Maps")
    normal: bool = switch(False, "Also write a normal map, with green the way the engine wants it")
    flow: bool = switch(False, "Also write how much water runs through each place")
    splat: bool = switch(False, "Also write weights for sand, plants, rock and snow, which sum to 255")
    hillshade: bool = switch(False, "Also write a shaded map picture", label="Shaded Map")
    overwrite: bool = switch(
        False, "Replace side files even if they are not from an earlier export", heading="Side Files"
    )


@dataclass(frozen=True, kw_only=True)
class GameExport(Group, root=True):
    """A glTF whose triangles go where the land needs them."""

    resolution: int = integer(1025, 8, 4097, "Samples along a side that the mesh is fitted to, and the textures' size")
    triangles: int = integer(50_000, 0, 2**25, "Most triangles, with the sea's. 0 sets no limit", slider=(0, 500_000))
    max_error: float = real(0, 0, 1e6, "Stop adding triangles at this height error. 0 sets no limit", unit=Unit.METRES)
    levels: int = integer(1, 1, 6, "Levels of detail, each with a quarter of the last one's triangles")
    colors: str = choice(
        {"TEXTURES": "Baked colour and normal textures, which keep all the detail", "VERTEX": "Vertex colours"},
        "How the colours are stored",
    )
    sea: bool = switch(False, "Include the sea's surface")


@dataclass(frozen=True, kw_only=True)
class HeightmapImport(Group, root=True):
    """How to read a heightmap."""

    size: float = real(0, 0, 1e6, "Length of the longer side. 0 takes the side file's, or picks one", unit=Unit.METRES)
    terrain_rgb: bool = switch(False, "The colours encode metres, as in Mapbox's tiles", label="Terrain-RGB")
    no_data: float = real(-9999, -1e9, 1e9, "Marks cells without a height, as do NaN and -32768", label="No-Data Value")
    flip: bool = switch(False, "Swap north and south")
    raw_width: int = integer(
        0, 0, LARGEST_SIDE, "Samples in a row of a RAW or R16 file. 0 means square", label="RAW Width"
    )
    big_endian: bool = switch(False, "The RAW or R16 file has its high bytes first")


@dataclass(frozen=True, kw_only=True)
class Region(Group, root=True):
    """A block of an endless world's chunks."""

    x: int = integer(0, -(10**9), 10**9, "The south-west chunk's number, counted to the east", slider=(-99, 99))
    y: int = integer(0, -(10**9), 10**9, "The south-west chunk's number, counted to the north", slider=(-99, 99))
    columns: int = integer(3, 1, 64, "Chunks from west to east")
    rows: int = integer(3, 1, 64, "Chunks from south to north")

    def places(self) -> list[tuple[int, int]]:
        return [(self.x + east, self.y + north) for north in range(self.rows) for east in range(self.columns)]

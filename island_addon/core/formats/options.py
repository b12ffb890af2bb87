"""The options of the exports and the import, declared once for Blender, scripts and the command line."""

from dataclasses import dataclass

from ..inputs import LARGEST_SIDE
from ..params.schema import Group, Unit, choice, integer, real, switch
from .engines import TARGETS

MAPS = ("color", "normal", "flow", "splat", "hillshade")
USUAL_RESOLUTION = 1025


@dataclass(frozen=True, kw_only=True)
class HeightmapExport(Group, root=True):
    """A heightmap, a side file with its scale, and any maps."""

    target: str = choice({name: each.tip for name, each in TARGETS.items()}, "What the heightmap is for")
    resolution: int = integer(
        0,
        0,
        LARGEST_SIDE,
        "Samples along a side, to the target's nearest size. 0 is 1025, or for GeoTIFF an import's own",
    )
    color: bool = switch(False, "Also write the colours, in sRGB", heading="Maps")
    normal: bool = switch(False, "Also write a normal map, with green the way the engine wants it")
    flow: bool = switch(False, "Also write how much water runs through each place")
    splat: bool = switch(False, "Also write weights for sand, plants, rock and snow, in the form that the target takes")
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

    size: float = real(0, 0, 1e8, "Length of the longer side. 0 takes the file's own, or picks one", unit=Unit.METRES)
    height_unit: str = choice(
        {"AUTO": "The unit that the file states, or metres", "METRES": "Metres", "FEET": "Feet"},
        "What the heights are measured in",
    )
    coordinates: str = choice(
        {"AUTO": "Whichever their numbers suggest", "METRES": "Metres", "DEGREES": "Longitude and latitude"},
        "What a file's coordinates are, if it does not say",
    )
    terrain_rgb: bool = switch(
        False, "The colours encode metres, as in Mapbox's tiles or in Terrarium tiles", label="Terrain-RGB"
    )
    no_data: float = real(
        -9999, -1e9, 1e9, "Marks cells without a height, beside what the file itself marks", label="No-Data Value"
    )
    flip: bool = switch(False, "Swap north and south")
    reduce: int = integer(1, 1, 1024, "Keep only every so many samples, each way", heading="Part", slider=(1, 16))
    crop_west: float = real(0, 0, 1, "Share of the width to leave out in the west")
    crop_east: float = real(0, 0, 1, "Share of the width to leave out in the east")
    crop_south: float = real(0, 0, 1, "Share of the depth to leave out in the south")
    crop_north: float = real(0, 0, 1, "Share of the depth to leave out in the north")
    raw_width: int = integer(
        0,
        0,
        2**20,
        "Samples in a row. 0 means square",
        label="RAW Width",
        heading="RAW Files",
        slider=(0, LARGEST_SIDE),
    )
    raw_type: str = choice(
        {
            "AUTO": "The type that gives the smoothest land",
            "UINT8": "8-bit shades",
            "UINT16": "16-bit shades",
            "FLOAT32": "32-bit floats",
        },
        "What each sample is",
        label="RAW Type",
    )
    big_endian: bool = switch(
        False, "The high bytes come first. Otherwise, the order that gives smoother land is taken"
    )


@dataclass(frozen=True, kw_only=True)
class Region(Group, root=True):
    """A block of an endless world's chunks."""

    x: int = integer(0, -(10**9), 10**9, "The south-west chunk's number, counted to the east", slider=(-99, 99))
    y: int = integer(0, -(10**9), 10**9, "The south-west chunk's number, counted to the north", slider=(-99, 99))
    columns: int = integer(3, 1, 64, "Chunks from west to east")
    rows: int = integer(3, 1, 64, "Chunks from south to north")

    def places(self) -> list[tuple[int, int]]:
        return [(self.x + east, self.y + north) for north in range(self.rows) for east in range(self.columns)]


@dataclass(frozen=True, kw_only=True)
class RegionExport(Region, root=True):
    """A block of chunks as one glTF, or as heightmap tiles."""

    target: str = choice(
        {"AUTO": "By the name's suffix: .glb, .png, .r16 for Unreal, .raw for Unity, .exr or .tif"}
        | {name: each.tip for name, each in TARGETS.items()},
        "What the tiles are for",
    )
    colors: str = choice(
        {"VERTEX": "Vertex colours", "TEXTURES": "A texture for each chunk"}, "How a glTF stores colours"
    )
    overwrite: bool = switch(False, "Replace tiles that are not from an earlier export")

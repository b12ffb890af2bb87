"""Every parameter of an island, declared once."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .schema import Group, Kind, Parameter, Rgb, Unit, View, choice, color, integer, real, switch
from .traits import Has

FORMAT_VERSION = 5
GENERATOR = 2  # rises whenever the same settings give other land
SMALLEST_REAL, MODELLED_WIDTH = 100, 4000  # metres: land smaller than the first is a scale model of the second
Conversion = Callable[[Any, float], float]


def coast_dimension(exponent: float) -> float:
    """2.5 - exponent, within the 1 to 2 that a curve can have."""
    return min(max(2.5 - exponent, 1), 2)


def _chosen(name: str, key: str) -> Callable[[Any], bool]:
    return lambda group: bool(getattr(group, name) == key)


def _above_zero(name: str) -> Callable[[Any], bool]:
    return lambda group: bool(getattr(group, name) > 0)


def _roughness_as(
    label: str, tip: str, low: float, high: float, from_hurst: Conversion, to_hurst: Conversion, heading: str = ""
) -> View:
    return View(
        Parameter(Kind.REAL, low, f"{tip}. Another view of Roughness", low, high, label=label, heading=heading),
        stored="roughness",
        read=lambda detail: from_hurst(detail, 1 - detail.roughness),
        write=lambda detail, value: round(1 - to_hurst(detail, value), 9),
    )


@dataclass(frozen=True, kw_only=True)
class Landform(Group, section="Shape", needs=Has.OUTLINE):
    """The kind of place. The controls combine."""

    variety: float = real(
        0.7, 0, 1, "How far each seed strays from a round island with a central summit", needs=Has.LAYOUT
    )
    elongation: float = real(0.1, 0, 1, "Stretches the island and its mountains into a range", needs=Has.LAYOUT)
    plains: float = real(
        0.35,
        0,
        1,
        "How much of the island is lowland. High values flatten one side into a coastal plain",
        needs=Has.WALKED_RIDGES,
    )
    scatter: float = real(0, 0, 1, "Breaks the land into many islands", label="Archipelago", needs=Has.FOURIER_COAST)
    cone: float = real(0, 0, 1, "Replaces the ridges with the cone of a volcano", label="Volcano")
    crater: float = real(0, 0, 1, "Width of a crater at the centre")
    lagoon: float = real(0, 0, 1, "Sinks the island inside its reef. At 1 an atoll is left")


@dataclass(frozen=True, kw_only=True)
class Ridges(Group, section="Shape", needs=Has.OUTLINE):
    """The mountain skeleton: a branching walk from the middle of the island."""

    branches: int = integer(3, 1, 6, "Ridges that leave each fork")
    depth: int = integer(2, 0, 8, "How many times the ridges fork")
    decay: float = real(0.6, 0.3, 0.9, "Length and height of a side ridge against its parent")
    width: float = real(0.17, 0.05, 0.4, "Width of the main ridges")
    drawn_peak: float = real(
        0,
        0,
        1.5,
        "Drawn height, as a share of the size, that gets the island's Height. At 0, ridges are as high as drawn",
        needs=Has.DRAWN_RIDGES,
    )
    node_budget: int = integer(400, 1, 4000, "Most ridge segments to draw. The smallest are left out first")


@dataclass(frozen=True, kw_only=True)
class Coast(Group, section="Shape", needs=Has.OUTLINE):
    """The outline: a Fourier series around the centre, bent by a warp."""

    radius: float = real(0.72, 0.2, 0.8, "Mean radius against half the size. An outline too big for the grid shrinks")
    amplitude: float = real(0.18, 0, 0.6, "How far headlands and bays stray from a circle")
    harmonics: int = integer(48, 1, 256, "Waves in the outline. More add finer coves", needs=Has.FOURIER_COAST)
    exponent: float = real(
        1.25, 0.5, 2.5, "How fast the finer waves fade. Low is jagged, high is smooth", needs=Has.FOURIER_COAST
    )
    warp: float = real(0.5, 0, 1, "Bends the outline into hooked bays and islets", needs=Has.FOURIER_COAST)

    @property
    def fractal_dimension(self) -> float:
        return coast_dimension(self.exponent)


@dataclass(frozen=True, kw_only=True)
class Detail(Group, section="Shape", needs=Has.NOISE):
    """Hills and bumps at every scale: a Gaussian random field."""

    amount: float = real(0.4, 0, 1, "Strength of the hills and bumps", needs=Has.BUMPS)
    roughness: float = real(0.25, 0, 0.95, "Low gives rolling hills, high gives crags")
    method: str = choice(
        {
            "SPECTRAL": "Spectral synthesis: an exact power law, the same in all directions",
            "OCTAVES": "Octaves of gradient noise (fBm), which can be ridged, billowed or warped",
            "DIAMOND_SQUARE": "Midpoint displacement on a grid",
            "CIRCULANT": "Circulant embedding: exactly the covariance that you choose",
        },
        "How the field is made. All have the same strength and roughness",
        needs=Has.METHODS,
    )
    octaves: int = integer(
        8,
        1,
        12,
        "Layers of noise. Those finer than the grid are left out",
        when=_chosen("method", "OCTAVES"),
        needs=Has.METHODS,
    )
    lacunarity: float = real(
        2, 1.5, 4, "How much finer each octave is than the last", when=_chosen("method", "OCTAVES"), needs=Has.METHODS
    )
    style: str = choice(
        {"PLAIN": "Smooth hills", "RIDGED": "Sharp crests", "BILLOWED": "Round tops and sharp creases"},
        "How each octave is folded",
        when=_chosen("method", "OCTAVES"),
        needs=Has.METHODS,
    )
    warp: float = real(
        0, 0, 1, "Bends the noise into swirls and folds", when=_chosen("method", "OCTAVES"), needs=Has.METHODS
    )
    voss: bool = switch(
        True,
        "Perturb old points too, which hides the grid's creases",
        label="Voss Additions",
        when=_chosen("method", "DIAMOND_SQUARE"),
        needs=Has.METHODS,
    )
    covariance: str = choice(
        {
            "POWERED_EXPONENTIAL": "Follows the roughness, up to the correlation length",
            "EXPONENTIAL": "Always has a Hurst exponent of 0.5",
            "GAUSSIAN": "Perfectly smooth, whatever the roughness",
            "FRACTIONAL_BROWNIAN": "Follows the roughness at every scale. It cannot tile",
        },
        "How alike two heights are, by their distance",
        when=_chosen("method", "CIRCULANT"),
        needs=Has.METHODS,
    )
    correlation_length: float = real(
        0.09,
        0.01,
        0.2,
        "Width of a typical hill, as a share of the size",
        label="Hill Width",
        when=lambda detail: detail.method == "CIRCULANT" and detail.covariance != "FRACTIONAL_BROWNIAN",
        needs=Has.METHODS,
    )

    hurst = _roughness_as(
        "Hurst Exponent",
        "Steps grow as distance to this power",
        0.05,
        1,
        lambda _, h: h,
        lambda _, h: h,
        "Roughness, in other terms",
    )
    beta = _roughness_as(
        "Beta", "Power falls as frequency to this power", 2.1, 4, lambda _, h: 2 * h + 2, lambda _, b: b / 2 - 1
    )
    gain = _roughness_as(
        "Gain",
        "Height of each octave against the last",
        0.25,
        0.99,
        lambda detail, hurst: math.pow(detail.lacunarity, -hurst),
        lambda detail, gain: -math.log(gain, detail.lacunarity),
    )
    fractal_dimension = _roughness_as(
        "Dimension", "Fractal dimension of the surface", 2, 2.95, lambda _, h: 3 - h, lambda _, d: 3 - d
    )


@dataclass(frozen=True, kw_only=True)
class Plain(Group, section="Shape", needs=Has.PLAIN):
    """The square landscape of mode PLAIN. The Detail group shapes it."""

    sea_level: float = real(0, 0, 0.9, "Share of the height range that lies under water")
    tile: bool = switch(False, "Make opposite edges equal in height and colour, so that copies join", label="Tiling")


@dataclass(frozen=True, kw_only=True)
class Heightmap(Group, section="Shape", needs=Has.IMPORT):
    """What the values of an imported heightmap stand for."""

    low: float = real(0, -1e6, 1e6, "Height of the lowest value", unit=Unit.METRES, label="Lowest")
    high: float = real(0.55, -1e6, 1e6, "Height of the highest value", unit=Unit.METRES, label="Highest")
    sea_level: float = real(0, -1e6, 1e6, "The height that is put at Z = 0", unit=Unit.METRES)
    aspect: float = real(
        0, 0, 1e4, "Depth from south to north against the width. At 0, the samples are squares", slider=(0.25, 4)
    )


@dataclass(frozen=True, kw_only=True)
class World(Group, section="Shape", needs=Has.CHUNKS):
    """An endless world. Size is the width of one chunk."""

    kind: str = choice(
        {"CONTINENT": "Ranges, valleys and lakes without end", "OCEAN": "A sea of islands, no two alike"},
        "What the world is",
    )
    water: float = real(0.35, 0, 1, "How much of the land lies under lakes and seas", when=_chosen("kind", "CONTINENT"))
    mountains: float = real(0.5, 0, 1, "Height of the ranges", when=_chosen("kind", "CONTINENT"))
    islands: float = real(0.9, 0, 1, "Chance of an island in each cell of the ocean", when=_chosen("kind", "OCEAN"))
    variety: float = real(
        0.8, 0, 1, "How much the islands differ in size, form and climate", when=_chosen("kind", "OCEAN")
    )
    distance: int = integer(4, 1, 16, "How many chunks away Blender shows the world", label="View Distance")


@dataclass(frozen=True, kw_only=True)
class Erosion(Group, section="Erosion"):
    """Valleys cut by rivers, gullies and fans left by rain, and scree."""

    enabled: bool = switch(True, "Erode the land, and add rivers and lakes", label="Erosion")
    valleys: float = real(0.5, 0, 1, "How deep rivers have cut their valleys", heading="Rivers")
    gullies: float = real(0.5, 0, 1, "How sharply small streams carve the slopes")
    floors: float = real(
        0.5, 0, 1, "How much sediment fills the valleys with flat floors and fans", label="Valley Floors"
    )
    inlets: float = real(0.15, 0, 1, "Floods the valley mouths into inlets", needs=Has.SEA)
    fjords: float = real(0, 0, 1, "How far inland ice has cut the largest valleys below the sea", needs=Has.SEA)
    rain: float = real(
        0.5, 0, 1, "How much soil droplets wash from slopes into fans and valley floors", heading="Droplets"
    )
    capacity: float = real(0.5, 0, 1, "How much soil a droplet can carry", label="Soil Load", when=_above_zero("rain"))
    pickup: float = real(
        0.3, 0, 1, "How fast a droplet erodes while it has room for more", label="Scouring", when=_above_zero("rain")
    )
    deposition: float = real(
        0.3, 0, 1, "How fast a droplet drops the soil that it cannot carry", label="Settling", when=_above_zero("rain")
    )
    evaporation: float = real(
        0.05, 0, 0.5, "Share of a droplet that dries at each step", label="Drying", when=_above_zero("rain")
    )
    inertia: float = real(
        0.3, 0, 0.95, "How much a droplet keeps its course instead of turning downhill", when=_above_zero("rain")
    )
    scree: float = real(
        0.5, 0, 1, "How much rock crumbles from slopes steeper than the talus angle", heading="Rockfall"
    )
    talus_angle: float = real(
        40, 10, 70, "Steepest slope that loose rock keeps", unit=Unit.DEGREES, when=_above_zero("scree")
    )


@dataclass(frozen=True, kw_only=True)
class Rock(Group, section="Erosion"):
    """Hard rock, which erosion leaves standing."""

    beds: float = real(0.4, 0, 1, "How far hard beds stand out as ledges, caps and steps in the rivers")
    dip: float = real(8, 0, 45, "Tilt of the beds", unit=Unit.DEGREES, when=_above_zero("beds"))
    patches: float = real(
        0.4, 0, 1, "How far patches of hard rock stand out as crags and buttes, with gorges through them"
    )


@dataclass(frozen=True, kw_only=True)
class Water(Group, section="Water", needs=Has.EROSION):
    """Rivers and lakes."""

    rivers: float = real(0.5, 0, 1, "How many streams show as rivers")
    river_width: float = real(0.4, 0, 1, "Width of the rivers, which grows downstream", when=_above_zero("rivers"))
    meanders: float = real(0.6, 0, 1, "How far rivers wind on flat land", when=_above_zero("rivers"))
    lakes: int = integer(2, 0, 12, "Most basins to hollow out of the valleys for lakes", needs=Has.LAKE_BASINS)
    lake_size: float = real(0.55, 0, 1, "Size of the lakes", needs=Has.LAKE_BASINS, when=_above_zero("lakes"))


@dataclass(frozen=True, kw_only=True)
class Terraces(Group, section="Shape"):
    """Hard rock layers that weather into ledges and walls."""

    plateau: float = real(0, 0, 1, "Planes the summits into table land")
    strength: float = real(0, 0, 1, "How flat the ledges and how steep the walls between them")
    steps: int = integer(4, 1, 16, "Number of ledges from the sea to the peak", when=_above_zero("strength"))


@dataclass(frozen=True, kw_only=True)
class Shore(Group, section="Shape", needs=Has.SEA | Has.SHORE):
    """Where land meets sea."""

    beaches: float = real(0.5, 0, 1, "Width of the beaches in bays and at river mouths")
    cliffs: float = real(0.5, 0, 1, "Height of the cliffs that waves cut into headlands")
    shelf: float = real(0.5, 0, 1, "Width of the shallow water around the land")


@dataclass(frozen=True, kw_only=True)
class Sites(Group, section="Shape", needs=Has.SITES):
    """The level sites that are drawn as guides."""

    blend: float = real(0.6, 0, 1, "How gently a site meets the land around it. At 0 it is cut in like a quarry")


@dataclass(frozen=True, kw_only=True)
class Biomes(Group, section="Surface"):
    """Climate, and what it lets grow."""

    moisture: float = real(0.6, 0, 1, "From desert through scrub and grass to forest")
    temperature: float = real(0.55, 0, 1, "Warmth at sea level. Higher land is colder, with bare rock and then snow")
    snow_line: float = real(
        0, -2, 2, "Moves the snow up or down from where Temperature puts it, in heights of the peak", slider=(-1, 1)
    )
    lava: float = real(0, 0, 1, "How far lava has flowed from the summits down the valleys")
    barren: float = real(0.1, 0, 1, "How far down from the cold heights the ground is bare")
    wind_direction: float = real(270, 0, 360, "Compass bearing that rain comes from", unit=Unit.DEGREES, label="Wind")
    rain_shadow: float = real(0.5, 0, 1, "How much drier the land is behind the mountains")
    cliff_angle: float = real(55, 15, 85, "Slope at which soil gives way to bare rock", unit=Unit.DEGREES)
    strata: float = real(0.35, 0, 1, "Contrast of the bands in bare rock")
    jitter: float = real(0.5, 0, 1, "Breaks up the borders between biomes")


@dataclass(frozen=True, kw_only=True)
class Palette(Group, section="Surface"):
    """The colour of each surface."""

    deep_water: Rgb = color("#0a3856", "Open sea", needs=Has.SEA_SURFACE)
    shallow_water: Rgb = color("#2aa7a8", "Sea over the shelf", needs=Has.SEA_SURFACE)
    fresh_water: Rgb = color("#2f6877", "Rivers and lakes", needs=Has.EROSION)
    sand: Rgb = color("#dccba0", "Beaches and the seabed", needs=Has.SEA_SURFACE)
    marsh: Rgb = color("#55683a", "Wet, flat lowland")
    grass: Rgb = color("#6c8538", "Land of middling moisture")
    forest: Rgb = color("#2b4c22", "Moist land below the tree line")
    scrub: Rgb = color("#9a9158", "Dry land")
    cliff_rock: Rgb = color("#71695d", "Steep faces")
    high_rock: Rgb = color("#87837b", "Bare ground above the tree line")
    scree: Rgb = color("#9a9183", "Loose rock below steep faces", needs=Has.EROSION)
    snow: Rgb = color("#e6ebf0", "Cold ledges and gullies")
    lava: Rgb = color("#2a2726", "Lava flows", needs=Has.LAVA)


@dataclass(frozen=True, kw_only=True)
class Shading(Group, section="Surface"):
    """Light baked into the colours, for viewers that have none."""

    cavity: float = real(0.3, 0, 1, "Darkens gullies and lightens crests")
    hillshade: float = real(0, 0, 1, "Bakes sunlight into the colours. Leave at 0 for renders, which light the land")
    sun_direction: float = real(
        315, 0, 360, "Compass bearing of the baked sun", unit=Unit.DEGREES, label="Sun", when=_above_zero("hillshade")
    )
    sun_height: float = real(
        40, 5, 90, "Angle of the baked sun above the horizon", unit=Unit.DEGREES, when=_above_zero("hillshade")
    )


@dataclass(frozen=True, kw_only=True)
class Sea(Group, section="Water"):
    """The sea's surface, a child of the island."""

    enabled: bool = switch(True, "Add a sea surface", label="Sea")
    level: float = real(
        0, -1e6, 1e6, "Height of the sea. It floods or drains the land, which stays as it is", unit=Unit.METRES
    )
    horizon: bool = switch(
        True,
        "In renders, extend the sea to the horizon",
        label="Render to Horizon",
        needs=Has.SEA_SURFACE | Has.HORIZON,
    )
    clarity: float = real(0.5, 0, 1, "How deep the bed shows through the water", needs=Has.SEA_SURFACE)
    swell: float = real(0.5, 0, 1, "Height of the long waves that come from afar", needs=Has.SEA_SURFACE)
    ripples: float = real(0.5, 0, 1, "From glassy calm to whitecaps", label="Wind Waves", needs=Has.SEA_SURFACE)
    surf: float = real(0.5, 0, 1, "Breakers and foam along the shore", needs=Has.SEA_SURFACE)


@dataclass(frozen=True, kw_only=True)
class Freshwater(Group, section="Water", needs=Has.EROSION):
    """The surface of the rivers and lakes, a child of the island."""

    enabled: bool = switch(True, "Add a surface for the rivers and lakes", label="Freshwater")
    clarity: float = real(0.5, 0, 1, "How deep the beds show through the water")
    current: float = real(0.5, 0, 1, "How fast and rough the rivers run")


@dataclass(frozen=True, kw_only=True)
class Sky(Group, section="Sky"):
    """The light and air that Set Up Scene gives the scene."""

    time: float = real(15.6, 0, 24, "The hour. The sun rises at 6 and sets at 18", label="Time of Day")
    bearing: float = real(250, 0, 360, "Compass bearing of the sun", unit=Unit.DEGREES, label="Sun Bearing")
    haze: float = real(0.3, 0, 1, "How much the air veils the distance. Above a half, mist lies on the low ground")
    clouds: float = real(0.3, 0, 1, "How much of the sky is clouded", label="Cloud Cover")


@dataclass(frozen=True, kw_only=True)
class Attributes(Group, section="Surface", needs=Has.MESH):
    """Float attributes on the vertices, for shaders and Geometry Nodes."""

    flow: bool = switch(
        False, "Write 'flow': how much land drains through here, 0 to 1 on a log scale", needs=Has.EROSION
    )
    wear: bool = switch(False, "Write 'wear': metres of ground that erosion removed", needs=Has.EROSION)
    deposit: bool = switch(False, "Write 'deposit': metres of sediment and scree laid down", needs=Has.EROSION)
    slope: bool = switch(False, "Write 'slope': steepness in radians")
    water_depth: bool = switch(False, "Write 'water_depth': metres of sea, lake or river")
    rapids: bool = switch(False, "Write 'rapids': 0 on calm water, 0.5 on rapids and 1 on falls", needs=Has.EROSION)
    hardness: bool = switch(False, "Write 'hardness': of the rock, from 0 to 1", needs=Has.EROSION)
    biomes: bool = switch(False, "Write 'biome_forest', 'biome_grass' and the rest: shares that sum to 1 on land")


@dataclass(frozen=True, kw_only=True)
class Settings(Group, root=True):
    """Everything that decides an island."""

    seed: int = integer(0, 0, 2**31 - 1, "Each number is a different island")
    resolution: int = integer(128, 8, 4097, "Vertices along each side", slider=(32, 1024))
    size: float = real(5, 0.01, 1e6, "Width of the grid. Height scales with it", unit=Unit.METRES, slider=(1, 10000))
    real_size: float = real(
        0,
        0,
        1e6,
        "Width in metres that the land stands for, which sets the size of waves, stones and haze. At 0 it is Size, "
        f"or {MODELLED_WIDTH} m if Size is under {SMALLEST_REAL} m",
        unit=Unit.REAL_METRES,
        slider=(0, 30000),
    )
    relief: float = real(0.11, 0.001, 1, "Height of the peak as a share of the size")
    faceted: bool = switch(False, "Flat triangles for a low-poly look")
    mode: str = choice(
        {
            "ISLAND": "Land in the middle of the sea",
            "PLAIN": "A square landscape made of the detail field alone",
            "HEIGHTMAP": "An imported heightmap",
        },
        "What the land starts from",
        needs=Has.MESH,
    )

    world: World = World()
    landform: Landform = Landform()
    ridges: Ridges = Ridges()
    coast: Coast = Coast()
    plain: Plain = Plain()
    heightmap: Heightmap = Heightmap()
    detail: Detail = Detail()
    erosion: Erosion = Erosion()
    rock: Rock = Rock()
    water: Water = Water()
    freshwater: Freshwater = Freshwater()
    terraces: Terraces = Terraces()
    shore: Shore = Shore()
    sites: Sites = Sites()
    biomes: Biomes = Biomes()
    palette: Palette = Palette()
    shading: Shading = Shading()
    sea: Sea = Sea()
    attributes: Attributes = Attributes()
    sky: Sky = Sky()

    height = View(
        Parameter(Kind.REAL, 0.55, "Height of the peak above the sea", 0, 1e6, Unit.METRES, needs=Has.HEIGHT),
        stored="relief",
        read=lambda settings: settings.relief * settings.size,
        write=lambda settings, height: height / settings.size,
    )


def real_width(settings: Any) -> float:
    """The metres that Size stands for. `settings` may be Blender's properties."""
    return float(settings.real_size or (settings.size if settings.size >= SMALLEST_REAL else MODELLED_WIDTH))

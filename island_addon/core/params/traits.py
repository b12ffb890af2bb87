"""What a kind of terrain has for parameters to act on. Sources declare it, and parameters name what they need."""

from enum import Flag, auto


class Has(Flag):
    NOTHING = 0
    MESH = auto()  # is one grid, and not a world
    CHUNKS = auto()
    PLAIN = auto()
    IMPORT = auto()
    HEIGHT = auto()  # its peak is set, and not given
    OUTLINE = auto()  # is an island
    FOURIER_COAST = auto()
    WALKED_RIDGES = auto()
    DRAWN_RIDGES = auto()
    LAYOUT = auto()  # the seed places its coast, its ridges or both
    NOISE = auto()
    BUMPS = auto()  # the noise lies on a larger form
    METHODS = auto()  # any method can make the noise
    SEA = auto()
    SEA_SURFACE = auto()  # it has a sea of its own, or is flooded
    SHORE = auto()  # waves may reshape its coast
    HORIZON = auto()
    EROSION = auto()
    LAKE_BASINS = auto()  # lakes may be hollowed out of it
    SITES = auto()
    LAVA = auto()

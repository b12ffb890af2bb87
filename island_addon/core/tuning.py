"""The numbers that give the land its look, by step. Changing one moves land, so it needs a new `GENERATOR`.

Heights are in heights of the peak, lengths in sizes, and areas in sizes squared, unless a name or a note says cells.
A pair is the two ends of a ramp. A spectrum is beta, then the longest and the shortest wave in cells.
"""

import math
from typing import NamedTuple


class Island:
    LOWLAND = 0.165  # between the ridges
    RIDGE_SPREAD = 1.3  # factor on the ridges' width, which gives them foothills
    RIDGE_WANDER = 1.3  # cells that noise moves the crests
    RISE = 0.22  # share of the way inland at which the land has half its height
    ROOM = 0.55, 0.8  # share of its height that a ridge lacks at the coast, and how far inland it has all
    BUMPS = 0.2  # at full Detail
    RUGGEDNESS = 1.0  # with the lowlands fully made
    BENCH = 0.035  # height to which the coast keeps its slope
    S_CURVE = 0.88  # share of the height that follows one, which flattens low ground and broadens the massif
    LOWLAND_SHARE = 0.3  # of the land, which is put on the foot of that curve
    FOOT = 0.14


class Plain:
    RUGGEDNESS = 0.6
    FLOOR = 0.06  # of land without a sea
    CONCAVITY = 0.75


class Continent:
    PROVINCE = 6  # chunks between the main divides
    PROVINCE_WANDER = 1.25  # most chunks that a divide strays
    HIGHEST = 1.6  # no summit reaches this


class Valleys:
    ROUNDS = 2, 2, 2  # of routing and grading, on a quarter, a half and all of the survey's samples
    RELAXATION = 0.85  # share of the way to the graded land that one round goes
    # The hillslope limit, in heights a size: a base, and parts that follow the source's height and slope.
    HILLSLOPE = 0.7, 26, 1
    STEEPEST = 5.75  # which it levels off at, unless a source that keeps its layout is steeper
    CRAGS = 0.58  # share of a summit's height above which uplift makes up for erosion
    HEAD_SLOPE = 3  # of a channel's head, against that limit
    CHANNEL_AREA = 2.5e-6, 2.4e-3  # at which channels begin to flatten, in lowland and under the peak
    CHANNEL_POWER = 4  # of the height, that the area goes with between those
    CONCAVITY = 0.485
    BUMPS = (0, 6, 2.2), 0.5, 0.3  # spectrum, and size against the slope and the hillslope limit
    SKEW = (3, 16, 7), 1.1  # spectrum and cells of the warp that keeps valleys off the grid's axes
    SUMMIT_REACH = 0.07  # within which erosion keeps the source's highest point
    EXIT_DEPTH = 0.85, 3e-3  # share of its height that a river loses at an open edge, and the area that loses half that
    AGGRADED_SLOPE = 0.4  # of a filled hollow, against a graded river
    GIVEN_WEAR = 0.7  # share of the planned wear that a source which keeps its layout gets
    BORDER = 9  # cells from its edge over which that sets in
    DEEP_HOLLOW = 0.05  # a source that keeps its layout keeps hollows deeper than this


class Floors:
    CHANNEL_AREA = 4e-4, 2.5e-3  # from no floor to a whole one
    THICKNESS = 0.45, 0.04  # against the root of the area, and at most
    STEEPEST = 2.4  # heights a size
    PLANATION = 2.3  # height to which rivers plane the slopes, against that thickness
    ROUNDED = 0.1, 0.02  # heights below which soil creep rounds the hills
    BURIED_RELIEF = 0.1  # share that shows through, so that rivers keep to the valley under them
    INLET_DEPTH = 0.14, 2  # with Inlets at 1, and the power of Inlets that it goes with


class GullyLevel(NamedTuple):
    cells: float  # to a size, up to which it holds
    cuts: int  # steps of stream power
    rate: float
    rounds: int  # of doubling along a path
    bumps: float  # against the slope around
    hillslope: float  # steepest side, against that too
    breadth: int  # passes of the blur that gives back the broad part of the cut
    depth: float


class Gullies:
    LEVELS = (
        GullyLevel(64, 3, 0.5, 5, 1.1, 2.0, 8, 1.1),
        GullyLevel(128, 2, 0.35, 4, 0.8, 1.3, 4, 1.0),
        GullyLevel(400, 2, 0.27, 4, 0.6, 1.0, 5, 0.85),
        GullyLevel(math.inf, 1, 0.55, 3, 0.65, 0.9, 3, 1.0),
    )
    BUMPS = 0, 6, 2.2
    BLUR = 0.12  # share of the cut that is smoothed
    LOWLAND = 0.8, (0.03, 0.2)  # share of the depth that low ground gets, and the heights over which that grows to all
    CRAGS = 0.4, (8.5, 12)  # what the steepest ground gets besides, and from which slopes, in heights a size
    SHORE = 0.03  # height below which they fade, or a flat coast would turn to speckle
    RIVER_AREA = 1.2e-3, 5  # from which they fade in a valley, and at least so many cells
    FAINTEST = 0.2  # depth that is worth routing water for


class Rock:
    BEDS = 7  # hard ones, in one height
    LEDGE = 0.92  # share of its slope that a ledge loses, at most
    EXPOSURE = 1.2, 4.5  # slopes, in heights a size, from which beds show
    STRENGTH = (3.5, 30, 7)
    PATCHES = 0.6, 1.3  # of that, from soft rock to hard
    OUTCROPS = -0.3, 0.9  # and from hidden beds to bare ones
    FOLDS = (4, 90, 30)
    MOST_SPARED = 0.18  # height that a patch keeps above the soft rock
    CHANNEL_HARDNESS = 0.3  # share of a patch's effect that a river feels


class Shore:
    SEA_DEPTH = 0.03  # in sizes, as are the next two
    SHELF_DEPTH = 0.011
    BERM = 0.0022
    HIGHEST_CLIFF = 0.12


class Lakes:
    RADIUS = 0.02, 0.055  # least, and what Lake Size adds
    DEPTH = 0.048
    HIGHEST_SILL = 0.006
    SHALLOWEST = 0.001  # a hollow with less water is only a damp place
    SMALLEST = 0.03  # and so is one with less, as the sum of its cells' depths
    ALWAYS_FULL = 0.09, 0.008  # depth and area below which a hollow fills whatever its catchment
    CATCHMENT = 0.8  # area of lake that one of dry land can feed
    TERMINAL = 0.012  # share of land without an outlet that lies under its lowest lake
    IMPORT_SILT = 0.007  # most that a real hollow is filled


class Rivers:
    HEAD_AREA = 0.012, 0.04  # with Rivers at 0, and the factor on that at 1
    FEWEST_CELLS = 10
    HEAD_SLOPE = 0.14  # rise over run; steeper streams run in their gullies unseen
    WIDTH = 0.006, 0.06  # against the root of the area: least, and what River Width adds
    LARGEST_AREA = 0.04  # beyond it, width grows only as the fourth root
    DEPTH = 0.12  # against the width
    FREEBOARD = 0.07
    BANK = 0.5  # rise over run
    WAVELENGTH = 11  # of meanders, in widths
    SHORTEST_WAVE = 3.5  # cells
    MEANDER_SLOPE = 0.085, 0.035  # from straight to winding
    RAPIDS = 0.14, 0.175  # rise over run: all water steeper than 10 degrees is marked
    FALLS = 0.45, 0.7
    DEEPEST_BANK_CUT = 0.0075  # on an island's survey; a coarser one fits the ground less well, and gets more


class Biomes:
    GRAIN = (1.9, 16, 2)
    WARMTH = 1.9, -0.28  # at the sea: the factor on Temperature, and what is added
    SUNNY_SIDE = 0.07
    SNOW = 0.03, -0.03  # warmth
    SNOW_SLOPE = 1.35, 1.1  # all slopes here are against the cliff angle
    LAVA_CHANNELS = 0.45  # how much higher a valley counts for lava
    CLIFF = 0.88, 1.12
    HARD_ROCK = 0.3  # how much steeper hard rock counts
    SPRAY = 2.2, (0.12, 0.05)  # the same for a rocky shore, and the heights to which it reaches
    TREE_LINE = 0.3, 0
    HIGH_ROCK = 0.06, -0.06
    SHELTER = 0.17  # moisture that a hollow gains
    RIVERSIDE = 0.2
    MEADOW = 0.13  # moisture that trees lack on a flood plain
    MARSH = (0.05, 0.015), (0.06, 0.02), (0.62, 0.8)  # rise over run, height and moisture
    FOREST = 0.53, 0.6  # moisture
    GRASS = 0.25, 0.48
    SCREE = (0.4, 1.2), (0.35, 0.55), (0.65, 0.4)  # thickness, slope and moisture

"""Where a grid lies on the Earth, and how large that makes it."""

import json
import math
import re
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any

EQUATOR_RADIUS, ECCENTRICITY_SQUARED = 6_378_137, 0.00669437999014  # WGS 84
POLAR_RADIUS = 6_356_752
FOOT, SURVEY_FOOT = 0.3048, 1200 / 3937
POINTS = "origin", "across", "down"
LENGTH_NAMES = (
    (r"ft.?us|us.?(survey.?)?(ft|foot|feet)|(foot|feet).?us", SURVEY_FOOT),
    (r"ft|foot|feet|international.foot", FOOT),
    (r"m|met(er|re)s?", 1),
    (r"dm|decimet(er|re)s?", 0.1),
    (r"cm|centimet(er|re)s?", 0.01),
    (r"mm|millimet(er|re)s?", 0.001),
    (r"km|kilomet(er|re)s?", 1000),
)


class Projection(StrEnum):
    """What a unit of the coordinates is on the ground. Those that are made for one region count as true."""

    TRUE = "true"
    DEGREES = "degrees"
    MERCATOR = "mercator"
    WEB_MERCATOR = "web mercator"
    PLATE_CARREE = "plate carree"
    EQUAL_AREA = "cylindrical equal area"
    POLAR = "polar stereographic"


@dataclass(frozen=True)
class System:
    """A coordinate reference system."""

    projection: Projection = Projection.TRUE
    unit: float = 1  # in metres, or in degrees
    keys: dict[int, Any] = field(default_factory=dict)  # as a GeoTIFF states it, to be written back
    parallel: float = 0  # the latitude in degrees at which the scale is true


@dataclass(frozen=True)
class Place:
    """Coordinates are complex: x + iy."""

    origin: complex  # the centre of the first sample
    across: complex  # from one column to the next
    down: complex  # from one row to the next
    system: System = field(default_factory=System)
    height_unit: float = 1  # metres in one unit of the heights, as they were imported

    def window(self, rows: range, columns: range) -> "Place":
        origin = self.origin + columns.start * self.across + rows.start * self.down
        return replace(self, origin=origin, across=self.across * columns.step, down=self.down * rows.step)

    def with_shape(self, old: tuple[int, ...], new: tuple[int, ...]) -> "Place":
        """Another grid between the same first and last samples."""
        down, across = ((before - 1) / (after - 1) for before, after in zip(old, new, strict=True))
        return replace(self, across=self.across * across, down=self.down * down)

    def ground_lengths(self, shape: tuple[int, ...]) -> tuple[float, float]:
        """Metres from the first column to the last, and from the first row to the last, through the middle."""
        along_rows, along_columns = self.across * (shape[1] - 1), self.down * (shape[0] - 1)
        east, north = self._metres_per_unit(self.origin + (along_rows + along_columns) / 2)
        width, depth = (math.hypot(each.real * east, each.imag * north) for each in (along_rows, along_columns))
        return width, depth

    def _metres_per_unit(self, at: complex) -> tuple[float, float]:
        """East and north, by the formulas of Snyder (1987), Map Projections: A Working Manual."""
        projection, unit, parallel = self.system.projection, self.system.unit, math.radians(self.system.parallel)
        if projection is Projection.TRUE:
            return unit, unit
        if projection is Projection.POLAR:
            at_pole = (1 + abs(math.sin(parallel))) / 2
            return (unit / at_pole / (1 + (abs(at) * unit / (2 * POLAR_RADIUS * at_pole)) ** 2),) * 2
        radians = math.radians(unit) if projection is Projection.DEGREES else unit / EQUATOR_RADIUS
        stretch = _parallel_radius(parallel) / EQUATOR_RADIUS
        latitude = at.imag * radians
        if projection in {Projection.MERCATOR, Projection.WEB_MERCATOR}:
            latitude = math.atan(math.sinh(min(max(latitude / stretch, -9), 9)))
        elif projection is Projection.EQUAL_AREA:
            latitude = math.asin(min(max(latitude * stretch * (1 + ECCENTRICITY_SQUARED / 3), -1), 1))
        # From the conformal or the authalic latitude.
        share = {Projection.MERCATOR: 1 / 2, Projection.EQUAL_AREA: 1 / 3}.get(projection, 0)
        latitude += share * ECCENTRICITY_SQUARED * math.sin(2 * latitude)
        east = radians * _parallel_radius(latitude) / stretch
        if projection in {Projection.MERCATOR, Projection.EQUAL_AREA}:
            return east, east if projection is Projection.MERCATOR else unit**2 / east
        meridian = EQUATOR_RADIUS * (1 - ECCENTRICITY_SQUARED) / _flattened(latitude) ** 1.5
        return east, radians * meridian * (math.cos(latitude) if projection is Projection.WEB_MERCATOR else 1)

    def as_json(self) -> str:
        points = {name: (each.real, each.imag) for name, each in vars(self).items() if name in POINTS}
        return json.dumps(asdict(self) | points)

    @staticmethod
    def from_json(text: str) -> "Place":
        stored = json.loads(text)
        system, keys = stored["system"], {int(key): value for key, value in stored["system"]["keys"].items()}
        origin, across, down = (complex(*stored[name]) for name in POINTS)
        return Place(
            origin,
            across,
            down,
            System(Projection(system["projection"]), system["unit"], keys, system["parallel"]),
            stored["height_unit"],
        )


def _flattened(latitude: float) -> float:
    return 1 - ECCENTRICITY_SQUARED * math.sin(latitude) ** 2


def _parallel_radius(latitude: float) -> float:
    return EQUATOR_RADIUS * abs(math.cos(latitude)) / math.sqrt(_flattened(latitude))


def length_named(name: str) -> float | None:
    """In metres."""
    return next((metres for words, metres in LENGTH_NAMES if re.fullmatch(words, name.strip(), re.IGNORECASE)), None)

"""Coordinate systems as GeoTIFF's keys and as well-known text state them. Only what sets the scale is understood."""

import math
import re
from typing import Any

from .place import FOOT, SURVEY_FOOT, Place, Projection, System, length_named

MODEL, RASTER, CITATION, GEOGRAPHIC, ANGULAR_UNIT = 1024, 1025, 1026, 2048, 2054
PROJECTED, PROJECTED_CITATION, TRANSFORMATION, LINEAR_UNIT, LINEAR_UNIT_SIZE = 3072, 3073, 3075, 3076, 3077
STANDARD_PARALLEL, SCALE_AT_ORIGIN = 3078, 3092
VERTICAL, VERTICAL_CITATION, VERTICAL_UNIT = 4096, 4097, 4099
IS_PROJECTED, IS_GEOGRAPHIC, USER_DEFINED = 1, 2, 32767
IS_AREA, IS_POINT = 1, 2
METRE = 9001

# By EPSG code.
LENGTHS = {METRE: 1, 9002: FOOT, 9003: SURVEY_FOOT, 9005: 0.3047972654, 9036: 1000, 1033: 0.01, 1025: 0.001}
ANGLES = {9101: math.degrees(1), 9103: 1 / 60, 9104: 1 / 3600, 9105: 0.9}
PROJECTIONS = {
    **dict.fromkeys((3857, 3785, 900913, 102100, 102113), Projection.WEB_MERCATOR),
    **dict.fromkeys((3395, 3832), Projection.MERCATOR),
    **dict.fromkeys((4087, 32662, 32663), Projection.PLATE_CARREE),
}
HEIGHT_UNITS = {
    **dict.fromkeys((5702, 6360, 8052), SURVEY_FOOT),
    **dict.fromkeys((5754, 6130, 8050, 8228), FOOT),
    **dict.fromkeys((5336, 5715, 5831, 5861, 5866, 6357), -1),
    6358: -SURVEY_FOOT,
}
WGS_84 = System(Projection.DEGREES, 1, {MODEL: IS_GEOGRAPHIC, GEOGRAPHIC: 4326})
LOCAL = System(keys={CITATION: "Local metres", LINEAR_UNIT: METRE})


def system_of_keys(keys: dict[int, Any]) -> System | None:
    if keys.get(MODEL) == IS_GEOGRAPHIC or (GEOGRAPHIC in keys and not keys.keys() & {MODEL, PROJECTED}):
        return System(Projection.DEGREES, ANGLES.get(keys.get(ANGULAR_UNIT, 0), 1), keys)
    if not keys.keys() & {PROJECTED, LINEAR_UNIT, PROJECTED_CITATION}:
        return None
    # Version 1.1 of the format leaves out the unit of a well-known system, but its name has it.
    name = f"{keys.get(PROJECTED_CITATION, '')} {keys.get(CITATION, '')}".split(" + ")[0]
    unit = keys.get(LINEAR_UNIT_SIZE) or LENGTHS.get(keys.get(LINEAR_UNIT, 0)) or _unit_in(name) or 1
    by_method = {7: Projection.MERCATOR, 17: Projection.PLATE_CARREE}.get(keys.get(TRANSFORMATION, 0))
    # With a parallel of true scale, it was chosen to suit the place.
    by_method = None if keys.get(STANDARD_PARALLEL) or keys.get(SCALE_AT_ORIGIN, 1) != 1 else by_method
    projection = PROJECTIONS.get(keys.get(PROJECTED, 0)) or _projection_named(name) or by_method
    return System(projection or Projection.TRUE, unit, keys)


def height_unit_of_keys(keys: dict[int, Any]) -> float | None:
    known = HEIGHT_UNITS.get(keys.get(VERTICAL, 0))
    name = keys.get(VERTICAL_CITATION) or str(keys.get(CITATION, "")).partition(" + ")[2]
    unit = LENGTHS.get(keys.get(VERTICAL_UNIT, 0)) or known or _unit_in(name) or (1 if VERTICAL in keys else None)
    return unit and math.copysign(unit, -1 if (known or 1) < 0 or " depth" in name.lower() else 1)


def length_code(metres: float) -> int:
    return min(LENGTHS, key=lambda code: abs(LENGTHS[code] - metres))


def system_of_text(text: str) -> tuple[System | None, float | None]:
    """From well-known text, or ArcInfo's older list. Also returns the unit of the heights, if it is stated."""
    flat, *vertical = re.split(r"\bVERT_?(?:CS|CRS)\b|(?=\bZunits\b)", text, maxsplit=1)
    units = [re.findall(r'UNIT\["[^"]*",\s*([\d.eE+-]+)', each) for each in (flat, *vertical)]
    listed = [re.search(rf"^{word}\s+(\w+)", text, re.MULTILINE) for word in ("Units", "Zunits")]
    unit, height_unit = (each and length_named(each[1]) for each in listed)
    height_unit = float(units[1][-1]) if vertical and units[1] else height_unit
    code = re.search(r'(?:AUTHORITY|ID)\["EPSG",\s*"?(\d+)"?\]\s*\]\s*,?\s*$', flat)
    if re.search(r"PROJC(R?)S|LOCAL_CS", flat) or unit:
        unit = float(units[0][-1]) if units[0] else unit or 1
        keys = {
            MODEL: IS_PROJECTED,
            PROJECTED: _projected_code(flat, code),
            PROJECTED_CITATION: f"ESRI PE String = {text.strip()}",
        }
        return System(_projection_named(flat) or Projection.TRUE, unit, keys), height_unit
    if re.search(r"GEO[GD]C(R?)S|Projection\s+GEOGRAPHIC", flat):
        number = int(code[1]) if code else 4269 if re.search("North.American.1983|NAD83", flat) else 4326
        return System(Projection.DEGREES, 1, WGS_84.keys | {GEOGRAPHIC: number}), height_unit
    return None, height_unit


def guessed_system(place: Place, shape: tuple[int, ...]) -> System:
    """For coordinates without a system. No survey in metres has such fine cells, so near its origin."""
    far = place.origin + place.across * shape[1] + place.down * shape[0]
    on_the_globe = all(abs(each.real) < 361 and abs(each.imag) < 91 for each in (place.origin, far))
    return WGS_84 if on_the_globe and abs(place.across) < 0.02 and abs(place.origin) > 1 else LOCAL


def _projected_code(text: str, code: re.Match[str] | None) -> int:
    if zone := re.search(r"WGS.(?:19)?84\W+UTM.zone.(\d+)([NS])", text.replace("_", " "), re.IGNORECASE):
        return 32600 + 100 * (zone[2].upper() == "S") + int(zone[1])
    return int(code[1]) if code and int(code[1]) < USER_DEFINED else USER_DEFINED


def _projection_named(text: str) -> Projection | None:
    if re.search(r"(pseudo|web).mercator|auxiliary.sphere", text, re.IGNORECASE):
        return Projection.WEB_MERCATOR
    if re.search(r"world.equidistant.cylindrical|plate.carree", text, re.IGNORECASE):
        return Projection.PLATE_CARREE
    return Projection.MERCATOR if re.search(r"world.mercator", text, re.IGNORECASE) else None


def _unit_in(name: str) -> float | None:
    return next(filter(None, map(length_named, re.findall(r"\(([^)]*)\)", name))), None)

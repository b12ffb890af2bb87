"""Coordinate systems as GeoTIFF's keys and as well-known text state them. Only what sets the scale is understood."""

import math
import re
from dataclasses import replace
from typing import Any

from .feet import unit_of_code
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
PROJECTIONS = {  # with the parallel of true scale
    **dict.fromkeys((3857, 3785, 900913, 102100, 102113), (Projection.WEB_MERCATOR, 0)),
    **dict.fromkeys((3395, 3832), (Projection.MERCATOR, 0)),
    **dict.fromkeys((4087, 32662, 32663), (Projection.PLATE_CARREE, 0)),
    **dict.fromkeys((3031, 3995), (Projection.POLAR, 71)),
    **dict.fromkeys((3413, 3976), (Projection.POLAR, 70)),
    3994: (Projection.MERCATOR, 41),
    6933: (Projection.EQUAL_AREA, 30),
}
METHODS = {7: Projection.MERCATOR, 17: Projection.PLATE_CARREE, 28: Projection.EQUAL_AREA}  # by GeoTIFF's code
METHOD_NAMES = {
    r"mercator.auxiliary.sphere|.*pseudo.mercator": Projection.WEB_MERCATOR,
    r"mercator.*": Projection.MERCATOR,
    r"equirectangular|equidistant.cylindrical.*|plate.carree": Projection.PLATE_CARREE,
    r".*cylindrical.equal.area|behrmann": Projection.EQUAL_AREA,
    r"stereographic.(north|south).pole|polar.stereographic": Projection.POLAR,
}
WHOLE_TEXT = "ESRI PE String = "  # starts a citation that is well-known text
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
    code, citation = keys.get(PROJECTED, USER_DEFINED), str(keys.get(PROJECTED_CITATION, ""))
    if code not in PROJECTIONS and WHOLE_TEXT in citation and (system := system_of_text(citation)[0]):
        return replace(system, keys=keys)
    if not keys.keys() & {PROJECTED, LINEAR_UNIT}:
        return None
    # Version 1.1 of the format leaves out the unit of a system that has a code.
    unit = keys.get(LINEAR_UNIT_SIZE) or LENGTHS.get(keys.get(LINEAR_UNIT, 0)) or unit_of_code(code) or 1
    is_web = re.search(r"(pseudo|web).mercator", f"{citation} {keys.get(CITATION)}", re.IGNORECASE)
    method = Projection.WEB_MERCATOR if is_web else METHODS.get(keys.get(TRANSFORMATION, 0), Projection.TRUE)
    parallel = _parallel(keys.get(STANDARD_PARALLEL), keys.get(SCALE_AT_ORIGIN))
    projection, parallel = PROJECTIONS.get(code, (method, parallel))
    return System(projection, unit, keys, parallel)


def _parallel(stated: float | None, scale_at_equator: float | None) -> float:
    return stated or math.degrees(math.acos(min(scale_at_equator or 1, 1)))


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
    code = _code(flat)
    stated = {MODEL: USER_DEFINED, PROJECTED_CITATION: WHOLE_TEXT + text.strip()}
    if re.search(r"PROJC(R?)S|LOCAL_CS", flat) or unit:
        unit = float(units[0][-1]) if units[0] else unit or 1
        keys = {MODEL: IS_PROJECTED, PROJECTED: code, LINEAR_UNIT: length_code(unit)} if code else stated
        projection, parallel = PROJECTIONS.get(code) or _projection_in(flat)
        return System(projection, unit, keys, parallel), height_unit
    if re.search(r"GEO[GD]C(R?)S|Projection\s+GEOGRAPHIC", flat):
        code = code or (4326 if re.search(r"WGS.?(19)?84", flat) or "[" not in flat else 0)
        return System(Projection.DEGREES, 1, {MODEL: IS_GEOGRAPHIC, GEOGRAPHIC: code} if code else stated), height_unit
    return None, height_unit


def guessed_system(place: Place, shape: tuple[int, ...]) -> tuple[System, bool]:
    """For coordinates without a system, with whether they might be of the other kind."""
    corner, cell = place.origin - (place.across + place.down) / 2, abs(place.across)
    ends = corner, corner + place.across * shape[1] + place.down * shape[0]
    if cell > 1 or not all(abs(each.real) < 361 and abs(each.imag) < 91 for each in ends):
        return LOCAL, False
    # Cells in metres are seldom so fine, or a round number of arc seconds and not of centimetres.
    is_arc = abs(cell * 3600 - round(cell * 3600)) < 0.01 and abs(cell * 100 - round(cell * 100)) > 0.01
    return WGS_84 if is_arc or (cell < 0.02 and abs(place.origin) > 1) else LOCAL, True


def _code(text: str) -> int:
    """EPSG's, or 0. Esri's text has none."""
    if zone := re.search(r"WGS.(?:19)?84\W+UTM.zone.(\d+)([NS])", text.replace("_", " "), re.IGNORECASE):
        return 32600 + 100 * (zone[2].upper() == "S") + int(zone[1])
    stated = re.search(r'(?:AUTHORITY|ID)\["EPSG",\s*"?(\d+)"?\]\s*\]\s*,?\s*$', text)
    return int(stated[1]) if stated and int(stated[1]) < USER_DEFINED else 0


def _projection_in(text: str) -> tuple[Projection, float]:
    def parameter(names: str) -> float | None:
        found = re.search(rf'PARAMETER\["(?:{names})",\s*([\d.eE+-]+)', text, re.IGNORECASE)
        return float(found[1]) if found else None

    method = named[1] if (named := re.search(r'(?:PROJECTION|METHOD)\["([^"]*)', text)) else ""
    known = (each for words, each in METHOD_NAMES.items() if re.fullmatch(words, method, re.IGNORECASE))
    projection, parallel = (
        next(known, Projection.TRUE),
        parameter("standard_parallel_1|latitude of 1st standard parallel"),
    )
    if projection is Projection.POLAR:  # measured from the pole, which a false origin hides
        parallel = parallel or parameter("latitude_of_origin")
        return (Projection.TRUE, 0) if parameter("false_easting") or not parallel else (projection, parallel)
    return projection, _parallel(parallel, parameter("scale_factor"))


def _unit_in(name: str) -> float | None:
    return next(filter(None, map(length_named, re.findall(r"\(([^)]*)\)", name))), None)

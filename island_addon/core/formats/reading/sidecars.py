"""The small files that GIS programs put beside a raster: its world file, its .prj and GDAL's .aux.xml."""

import cmath
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from .. import geokeys
from ..place import Place, Projection, System, length_named
from .raster import Raster


def located(raster: Raster, place: Place, system: System | None) -> None:
    """Without a system, the place waits for `read_sidecars` to find or guess one."""
    area = (place.across.conjugate() * place.down).imag
    if not area or not all(map(cmath.isfinite, (place.origin, area))):
        raise ValueError(f"{raster.name} gives its cells no size")
    raster.place, raster.is_survey = replace(place, system=system or System()), True


def read_sidecars(path: Path, raster: Raster, coordinates: str) -> None:
    suffix, system, text = path.suffix[1:], raster.place and raster.place.system, ""
    try:
        if not raster.place and (world := _beside(path, f"{suffix[0]}{suffix[-1]}w", f"{suffix}w", "wld")):
            a, d, b, e, x, y = map(float, _text(beside := world).replace(",", ".").split())
            located(raster, Place(complex(x, y), complex(a, d), complex(b, e)), None)
        if projection := _beside(path, "prj"):
            text = _text(projection)
        if auxiliary := _beside(path, f"{suffix}.aux.xml"):
            text = _read_auxiliary(beside := auxiliary, raster) or text
    except (ValueError, ElementTree.ParseError) as error:
        raise ValueError(f"{beside.name}, which describes {path.name}, cannot be read: {error}") from None
    if raster.place and not (system and system.keys):
        system, height_unit = geokeys.system_of_text(text)
        raster.metres_per_unit = raster.metres_per_unit or height_unit
        if not system:
            system = _assumed_system(raster, raster.place, coordinates)
        raster.place = replace(raster.place, system=system)


def _assumed_system(raster: Raster, place: Place, coordinates: str) -> System:
    if coordinates != "AUTO":
        return geokeys.WGS_84 if coordinates == "DEGREES" else geokeys.LOCAL
    system, is_open = geokeys.guessed_system(place, raster.shape)
    unit = "degrees" if system.projection is Projection.DEGREES else "metres"
    raster.assumed.append(f"coordinates in {unit}{' (if not, set Coordinates)' * is_open}")
    return system


def _beside(path: Path, *suffixes: str) -> Path | None:
    names = (f"{path.stem}.{each}" for suffix in suffixes for each in (suffix, suffix.lower(), suffix.upper()))
    return next(filter(Path.is_file, map(path.with_name, names)), None)


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace")


def _read_auxiliary(path: Path, raster: Raster) -> str:
    """Returns the coordinate system's text."""
    root = ElementTree.parse(path).getroot()
    if not raster.place and (transform := root.findtext("GeoTransform")):
        x, a, b, y, d, e = map(float, transform.split(","))
        across, down = complex(a, d), complex(b, e)
        located(raster, Place(complex(x, y) + (across + down) / 2, across, down), None)
    band = {each.tag: each.text or "" for each in root.findall("PAMRasterBand[@band='1']/*")}
    raster.no_data = float(band["NoDataValue"]) if "NoDataValue" in band else raster.no_data
    raster.scale, raster.offset = float(band.get("Scale", raster.scale)), float(band.get("Offset", raster.offset))
    raster.metres_per_unit = length_named(band.get("UnitType", "")) or raster.metres_per_unit
    return root.findtext("SRS", "")

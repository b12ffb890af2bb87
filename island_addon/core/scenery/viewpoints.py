"""Finds places to stand a camera: it tries many, and ranks their pictures by what a photographer would look for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..engine.seeds import stream
from ..hydrology.rivers import RiverNetwork
from ..params.schema import Group, choice, integer
from ..raster.filters import dilate, gradient
from ..raster.grid import Field, Mask, Points
from .fresh_water import FILM
from .sightlines import Frame, Scape, contents

SHOTS = 8
TRIED = 1100
SENSOR = 36  # millimetres across


@dataclass(frozen=True, kw_only=True)
class Viewpoint(Group):
    view: str = choice(
        {
            "AIR": "All the land, from above",
            "SEA": "From a boat",
            "SHORE": "Along the waterline, at eye height",
            "RIVER": "From the bank of a river or a lake",
            "SUMMIT": "From a peak",
        },
        "Where the camera stands",
    )
    shot: int = integer(1, 1, SHOTS, "Which of the best shots of that view to take")


class Shot(NamedTuple):
    """In real metres."""

    eye: tuple[float, float, float]
    direction: tuple[float, float, float]
    lens: float
    clearance: float  # above the ground or the water


class _Stands(NamedTuple):
    places: Points
    headings: Points  # of length 1
    merit: Field | float = 0  # of the place itself
    water: Field | float = -math.inf  # the level of a river there


class _Composition(NamedTuple):
    stands: Callable[[Scape, Sequence[RiverNetwork]], _Stands]
    eye: float
    lens: float
    horizon: float  # share of the picture's height
    wanted: dict[str, tuple[float, float, float]]  # of each measure: the least, the most and the tolerance
    lacking: str = ""


def _some(scape: Scape, where: Mask, count: int = TRIED) -> Points:
    """They come with repeats, if there are few."""
    places = scape.places()[where]
    places = places[scape.holds(places, 0.02 * scape.width) > 0]
    return stream(0, "stands").choice(places, count) if len(places) else places


def _any_way(places: Points) -> Points:
    return np.exp(2j * math.pi * stream(0, "headings").random(len(places))).astype(np.complex64)


def _unit(ways: Points) -> Points:
    result: Points = (ways + 1e-9) / np.abs(ways + 1e-9)
    return result


def _uphill(scape: Scape, places: Points) -> Points:
    east, north = (scape.at(each, places) / scape.cell for each in gradient(scape.heights))
    return np.asarray(east + 1j * north, np.complex64)


def _boats(scape: Scape, _: Sequence[RiverNetwork]) -> _Stands:
    level = -math.inf if scape.sea_level is None else scape.sea_level
    places = _some(scape, scape.heights < level - min(1.5, 0.001 * scape.width))
    land = _some(scape, scape.heights > max(level, float(np.quantile(scape.heights, 0.9))), len(places))
    return _Stands(places, _unit(land - places) if len(land) == len(places) else _any_way(places))


def _beaches(scape: Scape, _: Sequence[RiverNetwork]) -> _Stands:
    is_wet = scape.heights < (level := -math.inf if scape.sea_level is None else scape.sea_level)
    places = _some(scape, ~is_wet & (dilate(is_wet.astype(np.float32), 1) > 0))
    for _step in range(4):  # Newton's method, to just above the waterline
        slope = _uphill(scape, places)
        onward = (level + 0.25 - scape.at(scape.heights, places)) / (np.abs(slope) + 1e-4)
        places = places + _unit(slope) * onward.clip(-scape.cell / 2, scape.cell / 2)
    slope, chance = _uphill(scape, places), stream(0, "headings").uniform(-1, 1, len(places))
    turn = np.exp(1j * np.sign(chance) * (1.15 + 0.75 * np.abs(chance)))
    astray = np.abs(scape.at(scape.heights, places) - level - 0.25)
    merit, headings = -6 * np.abs(slope) - 3 * astray, _unit(slope) * turn
    return _Stands(places, np.asarray(headings, np.complex64), np.asarray(merit, np.float32))


def _banks(scape: Scape, networks: Sequence[RiverNetwork]) -> _Stands:
    if not (networks := [each for each in networks if each.steps.any()]):
        places = _some(scape, (scape.wetness < 0.5) & (dilate(scape.wetness, 1) > 0.9))
        return _Stands(places, _any_way(places))
    found = [_upstream(each) for each in networks]
    points, ways, width, level, rapids, length = (np.concatenate(each) for each in zip(*found, strict=True))
    lowest = -math.inf if scape.sea_level is None else scape.sea_level + 0.5
    shown = np.flatnonzero((ways != 0) & (level > lowest))
    shown = stream(0, "stands").choice(shown, TRIED) if len(shown) else shown
    side = np.resize([1j, -1j], len(shown))
    places = points[shown] + _unit(ways[shown]) * side * np.maximum(0.6 * width[shown], 0.0007 * scape.width)
    merit = (
        2 * np.log(width[shown] / width.max() + 1e-3)
        + 2 * rapids[shown].clip(0, 0.5)
        - 3 * (level[shown] < lowest + 0.001 * scape.width)
    )
    merit = merit + 8 * length[shown]
    water = np.maximum(level[shown], scape.footing(places) + FILM * scape.cell)
    return _Stands(places.astype(np.complex64), _unit(points[shown] + ways[shown] - places), merit, water)


def _upstream(rivers: RiverNetwork) -> tuple[Points, Points, Field, Field, Field, Field]:
    """With the way to a point some widths up each river, the rapids there, and how far it goes on, from 0 to 1."""
    ahead = source = np.arange(len(rivers.points))
    length = np.zeros(len(ahead), np.float32)
    for _ in range(40):
        is_near = np.abs(rivers.points[ahead] - rivers.points) < np.maximum(3 * rivers.width, 20)
        length += (rivers.main_donor[source] != source) * np.float32(1 / 40)
        source = rivers.main_donor[source]
        ahead = np.where(is_near & (rivers.steps[rivers.main_donor[ahead]] != 0), rivers.main_donor[ahead], ahead)
    ways = (rivers.points[ahead] - rivers.points) * (rivers.steps != 0)
    return rivers.points, ways, rivers.width, rivers.level, rivers.rapids[ahead], length


def _peaks(scape: Scape, _: Sequence[RiverNetwork]) -> _Stands:
    heights, lowest = scape.heights, max(float(scape.heights.min()), scape.sea_level or 0)
    rank = (heights - lowest) / (abs(float(heights.max()) - lowest) + 1e-6)
    around = dilate(heights - heights.min(), 1 + int(0.01 * scape.width / scape.cell))
    places = _some(scape, (heights - heights.min() >= around) & (rank > 0.35))
    return _Stands(places, _any_way(places), 1.5 * scape.at(rank, places))


def _lowland(scape: Scape, _: Sequence[RiverNetwork]) -> _Stands:
    dry = scape.heights[scape.heights >= min(float(scape.heights.max()), scape.sea_level or 0)]
    places = _some(scape, (scape.heights >= dry.min()) & (scape.heights <= np.quantile(dry, 0.4)))
    places = places if len(places) else np.zeros(8, np.complex64)
    return _Stands(places, _any_way(places))


_ALWAYS = {"void": (0, 0, 0.02), "lit": (0.62, 0.9, 0.15), "skyline": (0.06, 1, 0.05), "top": (0, 0.88, 0.05)}
_FROM_LAND = {"wall": (-1, 0.04, 0.08), "far": (0.2, 1, 0.07)}
_COMPOSITIONS = {
    "SEA": _Composition(
        _boats, 4, 38, 0.36, {"land": (0.25, 0.36, 0.06), "near": (0, 0, 0.01), "layers": (0.45, 9, 0.25)}, "sea"
    ),
    "SHORE": _Composition(
        _beaches, 1.9, 28, 0.5, _FROM_LAND | {"sea": (0.22, 0.33, 0.06), "near": (0.14, 0.26, 0.07)}, "shore"
    ),
    "RIVER": _Composition(_banks, 3, 28, 0.44, _FROM_LAND | {"fresh": (0.2, 0.3, 0.06)}, "river or lake"),
    "SUMMIT": _Composition(
        _peaks,
        9,
        28,
        0.66,
        {"far": (0.42, 1, 0.09), "near": (0.06, 0.16, 0.07), "sea": (0, 0.2, 0.05), "skyline": (0.04, 1, 0.05)},
        "peak",
    ),
}
_INSTEAD = _Composition(_lowland, 2.4, 28, 0.4, _FROM_LAND)


def best_shots(scape: Scape, view: str, rivers: Sequence[RiverNetwork], aspect: float) -> tuple[list[Shot], str]:
    """With what the land lacks for this view, if low ground had to serve. `aspect` is height over width."""
    composition, lacking = _COMPOSITIONS[view], ""
    if not len((stands := composition.stands(scape, rivers)).places):
        composition, lacking, stands = _INSTEAD, composition.lacking, _INSTEAD.stands(scape, rivers)
    side, eye = SENSOR / 2 / composition.lens / max(aspect, 1), min(composition.eye, 0.02 * scape.width)
    frame = Frame(side, -2 * side * aspect * composition.horizon, 2 * side * aspect * (1 - composition.horizon))
    heights = np.maximum(scape.footing(stands.places), stands.water) + np.float32(eye)
    measures = contents(scape, stands.places, heights, stands.headings, frame)
    # Light from the side shows the relief. From behind it is flat, and from ahead the land is black.
    sun: Points = np.array([complex(*scape.toward_sun[:2])], np.complex64)
    sunward = (stands.headings * _unit(sun).conjugate()).real
    merit = stands.merit - 4 * (sunward + 0.05) ** 2
    for name, (least, most, tolerance) in (_ALWAYS | composition.wanted).items():
        merit = merit - ((measures[name] - measures[name].clip(least, most)) / tolerance) ** 2
    shots = []
    for _ in range(SHOTS):
        place, heading = stands.places[best := int(merit.argmax())].item(), stands.headings[best].item()
        direction = heading.real, heading.imag, (frame.top + frame.bottom) / 2
        shots.append(Shot((place.real, place.imag, float(heights[best])), direction, composition.lens, eye))
        apart = np.abs(stands.places - place) / (0.12 * scape.width) + np.abs(stands.headings - heading) / 1.2
        merit = merit - 60 * (1 - apart).clip(0)
    return shots, lacking

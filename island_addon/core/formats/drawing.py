"""Guides in a JSON file. Unlike a curve that is still being drawn, each must be whole and in place."""

from pathlib import Path
from typing import Any

import numpy as np

from ..disk.json_files import read_json
from ..inputs import FEWEST_POINTS, Guides, curve_points, is_whole
from ..params.settings import Settings
from ..raster.curves import FURTHEST


def read_drawing(path: Path, settings: Settings) -> Guides:
    return read_json(path, lambda document: _parsed(document, settings))


def _parsed(document: Any, settings: Settings) -> Guides:
    if not isinstance(document, dict):
        raise ValueError(f"expected an object with any of {', '.join(FEWEST_POINTS)}")
    for name, curves in document.items():
        if name not in FEWEST_POINTS:
            raise ValueError(f"unknown key '{name}'; the keys are {', '.join(FEWEST_POINTS)}")
        if not isinstance(curves, list):
            raise ValueError(f"{name} must be a list of curves")
        for curve in curves:
            _check_curve(name, curve, settings)
    return Guides(**document)


def _check_curve(name: str, curve: Any, settings: Settings) -> None:
    if not np.isfinite(points := curve_points(name, curve)).all():
        raise ValueError(f"one of the {name} holds values that are not finite")
    if not is_whole(name, points):
        raise ValueError(f"each of the {name} needs at least {FEWEST_POINTS[name]} different points")
    if (reach := np.abs(points[:, :2]).max()) > FURTHEST * settings.size / 2:
        raise ValueError(
            f"one of the {name} reaches {reach:g} m from the centre, and the grid only {settings.size / 2:g} m. "
            "Set the size to suit the drawing"
        )
    if name in {"coasts", "ridges"} and settings.mode != "ISLAND":
        raise ValueError(f"{name} need mode ISLAND")

"""Turns polylines into a curve's splines, and back."""

from typing import Any

import numpy as np

from ...core.raster.grid import Field, Reals

BEZIER_KEYS = "co", "handle_left", "handle_right"

Points = dict[str, Field]


def add_spline(curve: Any, line: Reals, closed: bool, smooth: bool) -> None:
    spline = curve.splines.new("BEZIER" if smooth else "POLY")
    points = spline.bezier_points if smooth else spline.points
    points.add(len(line) - 1)
    points.foreach_set("co", (line if smooth else np.insert(line, 3, 1, 1)).astype(np.float32).ravel())
    spline.use_cyclic_u = closed
    for point in spline.bezier_points:
        point.handle_left_type = point.handle_right_type = "AUTO"


def read_points(spline: Any) -> Points:
    is_bezier = spline.type == "BEZIER"
    points, keys = (spline.bezier_points, BEZIER_KEYS) if is_bezier else (spline.points, ("co",))
    found = {key: np.empty((len(points), 3 if is_bezier else 4), np.float32) for key in keys}
    for key, values in found.items():
        points.foreach_get(key, values.ravel())
    return found


def write_points(spline: Any, found: Points) -> None:
    """Unless the spline has since become another type."""
    if (is_bezier := spline.type == "BEZIER") == (len(found) > 1):
        for key, values in found.items():
            (spline.bezier_points if is_bezier else spline.points).foreach_set(key, values.ravel())


def spline_points(spline: Any) -> Reals:
    found = {key: values[:, :3].astype(np.float64) for key, values in read_points(spline).items()}
    if spline.type == "BEZIER":
        knots, left, right = found.values()
        controls = np.array([knots, right, np.roll(left, -1, 0), np.roll(knots, -1, 0)])
        t = np.arange(8) / 8
        weights = np.array([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3])
        points: Reals = np.einsum("kt,ksc->stc", weights, controls).reshape(-1, 3)
        return np.concatenate([points, knots[:1]]) if spline.use_cyclic_u else points[: max(len(points) - 7, 0)]
    points = found["co"]
    if spline.use_cyclic_u:
        points = np.concatenate([points, points[:1]])
    for _ in range(2 * (spline.type == "NURBS" and len(points) > 2)):  # cutting corners tends to a B-spline
        cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], 1).reshape(
            -1, 3
        )
        points = np.concatenate([cuts, cuts[:1]] if spline.use_cyclic_u else [points[:1], cuts, points[-1:]])
    return points

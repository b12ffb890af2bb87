"""Places a camera for a view of a terrain."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from ...core.engine.steps import finish
from ...core.hydrology.rivers import RiverNetwork, in_metres
from ...core.params.settings import Settings, real_width
from ...core.pipeline import build
from ...core.raster.grid import Field
from ...core.scenery.daylight import daylight
from ...core.scenery.sightlines import Scape
from ...core.scenery.viewpoints import SENSOR, SHOTS, Viewpoint, best_shots
from ...core.surface.sea import is_surrounded
from ...core.world.chunks import chunk_steps
from ..geometry import arrays
from ..geometry import grid as meshes
from ..storage.build_record import built_settings
from ..storage.stored import read_settings
from ..sync import guards, transforms
from ..sync.sources import read_inputs

AIR_BEARING, AIR_HEIGHT, AIR_LENS = math.radians(170), math.radians(30), 50
FILL = 0.92  # share of the picture's width or height that the island takes


def place(scene: Any, camera: Any, terrain: Any, viewpoint: Viewpoint) -> str:
    """Returns what the land lacks for this view, if anything."""
    if (
        transforms.may_have_moved(terrain.data)
        and transforms.return_to_objects(terrain.data) is False
        and viewpoint.view != "AIR"
    ):
        raise ValueError("A transform was applied that the object cannot take back, so only the Air view can be found")
    scene.view_layers[0].update()
    camera.data.sensor_width = SENSOR
    if viewpoint.view != "AIR":
        return _stand(scene, camera, terrain, viewpoint)
    turn = (viewpoint.shot - 1) * math.tau * 3 / SHOTS  # every eighth in the end, and each far from the last
    (_look_down if terrain.data.island.is_world else _frame)(scene, camera, terrain, turn)
    return ""


def _looking_from(bearing: float, height: float) -> Any:
    toward = Vector((math.sin(bearing) * math.cos(height), math.cos(bearing) * math.cos(height), math.sin(height)))
    return toward.to_track_quat("Z", "Y")


def _look_down(scene: Any, camera: Any, world: Any, turn: float) -> None:
    """Steep enough that the picture ends before the chunks do. An ocean's first island is off centre."""
    size = world.data.island.size
    centre, offset = (
        ((0.38, 0.38, 0), (0, -1.83, 1.3)) if world.data.island.world.kind == "OCEAN" else ((0, 0, 0), (0, -1.1, 1.05))
    )
    around = Matrix.Translation(Vector(centre) * size) @ Matrix.Rotation(turn, 4, "Z")
    tilt = _looking_from(math.pi, math.radians(34)).to_matrix().to_4x4()
    camera.matrix_world = world.matrix_world @ around @ Matrix.Translation(Vector(offset) * size) @ tilt
    camera.data.clip_start, camera.data.clip_end, camera.data.lens = 0.01 * size, 100 * size, 42


def _frame(scene: Any, camera: Any, island: Any, turn: float) -> None:
    """Bring the camera as near as it can be with all the land in the picture."""
    points = arrays.read(island.data, "position")
    depths = points[:, 2] - island.data.island.sea.level
    land = points[depths >= 0.1 * min(0, depths.min())]  # with its shallows and reefs
    land = land if len(land) else points
    land = land[:: 1 + len(land) // 50_000]
    rotation = _looking_from(AIR_BEARING - turn, AIR_HEIGHT).to_matrix()
    to_camera = np.array(rotation.transposed().to_4x4() @ island.matrix_world)
    x, y, z = (land @ to_camera[:3, :3].T + to_camera[:3, 3]).T
    corner = camera.data.view_frame(scene=scene)[0]
    middle, distances = [], []
    for across, half_width in (x, corner.x), (y, corner.y):
        slope = FILL * abs(half_width / corner.z)
        high, low = (across + slope * z).max(), (across - slope * z).min()
        middle.append((high + low) / 2)
        distances.append((high - low) / (2 * slope))
    span = max(island.dimensions)
    distance = max(*distances, z.max() + 0.1 * span)
    camera.matrix_world = Matrix.Translation(rotation @ Vector((*middle, distance))) @ rotation.to_4x4()
    camera.data.clip_start, camera.data.clip_end = 0.02 * span, 200 * span
    camera.data.display_size = 0.1 * span


def _stand(scene: Any, camera: Any, terrain: Any, viewpoint: Viewpoint) -> str:
    mesh, space = terrain.data, terrain.matrix_world
    settings = built_settings(mesh.island) or read_settings(mesh.island)
    scale, is_world = real_width(settings) / settings.size, mesh.island.is_world
    heights, wetness, rivers = _chunks(mesh, settings) if is_world else _island(mesh, settings, viewpoint.view)
    level, sun = settings.sea.level, space.to_3x3().inverted_safe() @ Vector(daylight(settings.sky).toward_sun.tolist())
    scape = Scape(
        heights * np.float32(scale),
        wetness,
        cell=real_width(settings) * (3 if is_world else 1) / (max(heights.shape) - 1),
        sea_level=level * scale if settings.sea.enabled and heights.min() < level else None,
        is_surrounded=is_world or (settings.sea.enabled and settings.mode != "PLAIN" and is_surrounded(heights, level)),
        toward_sun=np.array(sun.normalized()),
        width=real_width(settings),
    )
    aspect = scene.render.resolution_y / scene.render.resolution_x
    shots, lacking = best_shots(scape, viewpoint.view, [in_metres(each, scale, 1) for each in rivers], aspect)
    shot = shots[viewpoint.shot - 1]
    facing = (space.to_3x3() @ Vector(shot.direction)).to_track_quat("-Z", "Y")
    camera.matrix_world = Matrix.LocRotScale(space @ (Vector(shot.eye) / scale), facing, None)
    stretch = [abs(each) for each in space.to_scale()]
    clearance = shot.clearance / scale * min(stretch)
    camera.data.clip_start, camera.data.clip_end = 0.3 * clearance, 200 * settings.size * max(stretch)
    camera.data.lens, camera.data.display_size = shot.lens, 0.02 * settings.size * max(stretch)
    return lacking


def _island(mesh: Any, settings: Settings, view: str) -> tuple[Field, Field, Sequence[RiverNetwork]]:
    if mesh.is_editmode or not (grid := meshes.grid_of(mesh)):
        raise ValueError("Vertices or faces were added or removed by hand, so only the Air view can be found")
    heights = arrays.read(mesh, "position")[:, 2].reshape(grid.shape)
    if view != "RIVER":
        return heights, np.zeros_like(heights), ()
    built = finish(build(settings, read_inputs(mesh)))
    return heights, built.attributes.get("wetness", np.zeros_like(heights)), built.networks


def _chunks(mesh: Any, settings: Settings) -> tuple[Field, Field, Sequence[RiverNetwork]]:
    """The nine around the world's origin."""
    guards.refuse_older_world(mesh)
    around = -1, 0, 1
    chunks = {(x, y): finish(chunk_steps(settings, x, y, mesh.island.is_shaded)) for y in around for x in around}

    def joined(fields: list[Field]) -> Field:
        rows = [
            np.hstack([fields[start], *(each[:, 1:] for each in fields[start + 1 : start + 3])]) for start in (0, 3, 6)
        ]
        return np.vstack([rows[0], rows[1][1:], rows[2][1:]])

    rivers = [
        each._replace(points=each.points + complex(*place) * settings.size)
        for place, chunk in chunks.items()
        for each in chunk.networks
    ]
    heights, wetness = (
        [each.heights for each in chunks.values()],
        [each.attributes["wetness"] for each in chunks.values()],
    )
    return joined(heights), joined(wetness), rivers

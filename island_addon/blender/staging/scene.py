"""A sun, a sky and a camera for an island."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..geometry import arrays
from ..parts import blocks
from ..shading.nodes import Tree
from .startup import is_startup_camera, is_startup_lamp, is_startup_world

SUN_BEARING, SUN_HEIGHT = math.radians(250), math.radians(34)
CAMERA_BEARING, CAMERA_HEIGHT = math.radians(170), math.radians(30)
SKY = (0, (0.62, 0.74, 0.88, 1)), (0.1, (0.36, 0.54, 0.82, 1)), (0.5, (0.17, 0.31, 0.62, 1))  # by height
FILL = 0.92  # share of the picture's width or height that the island takes


def set_up_scene(scene: Any, island: Any) -> list[str]:
    """Returns which of the user's own "camera" and "world" stay in use."""
    _object(scene, "Island Sun", _make_sun)
    camera = _object(scene, "Island Camera", lambda name: blocks.new("objects", name, blocks.new("cameras", name)))
    (_look_down if island.data.island.is_world else _frame)(scene, camera, island)
    sky = blocks.shared(bpy.data.worlds, "Island Sky", _make_sky)
    kept = []
    if scene.camera in {None, camera} or is_startup_camera(scene.camera):
        blocks.assign(scene, camera=camera)
    else:
        kept.append("camera")
    if scene.world is None or is_startup_world(scene.world):
        blocks.assign(scene, world=sky)
        for lamp in filter(is_startup_lamp, scene.objects):
            lamp.hide_render = True  # it would fill in the shadows that show the relief
        if (scene.view_settings.view_transform, scene.view_settings.look) == ("AgX", "None"):
            scene.view_settings.view_transform = "Standard"  # AgX greys the palette
    elif scene.world != sky:
        sky.use_fake_user = True
        kept.append("world")
    return kept


def _object(scene: Any, role: str, make: Any) -> Any:
    def make_in_scene(name: str) -> Any:
        blocks.link(made := make(name), [scene.collection])
        return made

    return blocks.shared(scene.objects, role, make_in_scene)


def _looking_from(bearing: float, height: float) -> Any:
    toward = Vector((math.sin(bearing) * math.cos(height), math.cos(bearing) * math.cos(height), math.sin(height)))
    return toward.to_track_quat("Z", "Y")


def _make_sun(name: str) -> Any:
    light = blocks.new("lights", name, "SUN")
    light.energy, light.color, light.angle = 3.9, (1, 0.93, 0.82), math.radians(1.5)
    sun = blocks.new("objects", name, light)
    sun.rotation_euler = _looking_from(SUN_BEARING, SUN_HEIGHT).to_euler()
    sun.location.z = 4
    return sun


def _make_sky(name: str) -> Any:
    world = blocks.new("worlds", name)
    tree = Tree.of(world)
    height = tree.add("ShaderNodeSeparateXYZ", {0: tree.add("ShaderNodeTexCoord")["Generated"]})["Z"]
    color = tree.add("ShaderNodeValToRGB", {0: height})[0]
    stops = color.node.color_ramp.elements
    stops.new(0.5)
    for stop, (position, rgba) in zip(stops, SKY, strict=True):
        stop.position, stop.color = position, rgba
    tree.finish("ShaderNodeOutputWorld", tree.add("ShaderNodeBackground", {"Color": color, "Strength": 0.85})[0])
    return world


def _look_down(scene: Any, camera: Any, world: Any) -> None:
    """Steep enough that the picture ends before the chunks do. An ocean's first island is off centre."""
    size = world.data.island.size
    east, north, up = (0.38, -1.45, 1.3) if world.data.island.world.kind == "OCEAN" else (0, -1.1, 1.05)
    turn = _looking_from(math.pi, math.radians(34)).to_matrix().to_4x4()
    camera.matrix_world = world.matrix_world @ Matrix.Translation(Vector((east, north, up)) * size) @ turn
    camera.data.clip_start, camera.data.clip_end, camera.data.lens = 0.01 * size, 100 * size, 42


def _frame(scene: Any, camera: Any, island: Any) -> None:
    """Bring the camera as near as it can be with all the land in the picture."""
    scene.view_layers[0].update()
    points = arrays.read(island.data, "position")
    land = points[points[:, 2] >= 0.1 * min(0, points[:, 2].min())]  # with its shallows and reefs
    land = land if len(land) else points
    land = land[:: 1 + len(land) // 50_000]
    rotation = _looking_from(CAMERA_BEARING, CAMERA_HEIGHT).to_matrix()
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


def metres_per_unit(scene: Any) -> float:
    """What the sidebar shows as a length is a length in the scene times this."""
    units = scene.unit_settings
    return 1 if units.system == "NONE" else float(f"{units.scale_length:.6g}")

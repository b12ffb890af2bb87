"""Recognises what Blender's startup file holds, as long as the user has not worked on it."""

from typing import Any

import numpy as np

from ..parts.blocks import ROLE

CAMERA = 7.3589, -6.9258, 4.9583, 1.1093, 0, 0.8149, 50  # location, rotation and lens
LAMP = 4.0762, 1.0055, 5.9039, 1, 1, 1, 1000, 0.1  # location, colour, power and radius
GREY = 0.0509


def _matches(thing: Any, values: tuple[float, ...], expected: tuple[float, ...]) -> bool:
    extras = thing.animation_data, thing.data.animation_data, thing.constraints, thing.parent, thing.library
    return not any(extras) and np.allclose((*thing.location, *values), expected, atol=1e-3)


def is_startup_camera(camera: Any) -> bool:
    return camera.type == "CAMERA" and _matches(camera, (*camera.rotation_euler, camera.data.lens), CAMERA)


def is_startup_lamp(lamp: Any) -> bool:
    """One that lights another scene too is needed there."""
    if lamp.type != "LIGHT" or lamp.data.type != "POINT" or len(lamp.users_scene) > 1:
        return False
    return _matches(lamp, (*lamp.data.color, lamp.data.energy, lamp.data.shadow_soft_size), LAMP)


def is_startup_world(world: Any) -> bool:
    nodes = world.node_tree.nodes if world.node_tree else []
    background = next((node for node in nodes if node.type == "BACKGROUND"), None)
    if world.name != "World" or len(nodes) != 2 or background is None or ROLE in world:
        return False
    color, strength = (background.inputs[name].default_value for name in ("Color", "Strength"))
    return bool(strength == 1 and np.allclose(color[:3], GREY, atol=1e-4))

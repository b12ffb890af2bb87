"""Finds an object's F-curves."""

from typing import Any

import bpy


def keyed_curves(thing: Any) -> list[Any]:
    if not (animation := thing.animation_data) or not animation.action:
        return []
    if bpy.app.version < (4, 4):
        return list(animation.action.fcurves)
    bags = (bag for layer in animation.action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags if bag.slot == animation.action_slot for curve in bag.fcurves]


def has_animated_transform(thing: Any) -> bool:
    curves = [*keyed_curves(thing), *(thing.animation_data.drivers if thing.animation_data else ())]
    return any(curve.data_path.startswith(("location", "rotation_", "scale")) for curve in curves)

"""The sun and the sky that Set Up Scene makes, which follow the Sky settings of a terrain in their scene."""

from typing import Any

import bpy
from mathutils import Vector

from ...core.params.settings import Sky
from ...core.scenery.daylight import daylight
from ..parts import blocks, family
from ..shading import air, uniforms

SUN, SKY = "Island Sun", "Island Sky"  # roles
SHOWN = "island_sky"  # on a terrain's mesh: the settings last followed. On the sun: its sky
SET_FOR = "island_set_for"  # on the sun: the settings that it was last given


def note(mesh: Any, sky: Sky) -> None:
    mesh[SHOWN] = str(sky)


def follow(mesh: Any, sky: Sky) -> None:
    """Only a change counts, so that a sun that was turned by hand stays so."""
    if mesh.get(SHOWN, str(Sky())) != str(sky):
        show(mesh, sky)


def show(mesh: Any, sky: Sky) -> None:
    note(mesh, sky)
    for scene in {scene for each in family.users_of(mesh) for scene in each.users_scene}:
        if (sun := blocks.find(scene.objects, SUN)) and SHOWN in sun:
            _shine(scene, sun, sky)


def is_older(scene: Any) -> bool:
    """Whether an earlier release lit it."""
    return bool((sun := blocks.find(scene.objects, SUN)) and SHOWN not in sun)


def is_older_sky(world: Any) -> bool:
    return bool(world.get(blocks.ROLE) == SKY and air.AIR not in world)


def light_up(scene: Any, sky: Sky) -> Any:
    """Returns the sky, which is not yet the scene's world. Each scene has its own."""

    def make_sun(name: str) -> Any:
        blocks.link(made := blocks.new("objects", name, blocks.new("lights", name, "SUN")), [scene.collection])
        made.location.z = 4
        return made

    if is_older(scene):  # that sun may hold the user's edits
        earlier = blocks.find(scene.objects, SUN)
        del earlier[blocks.ROLE]
        blocks.assign(earlier, name=f"{earlier.name} (earlier)", hide_render=True, hide_viewport=True)
    sun = blocks.shared(scene.objects, SUN, make_sun)
    if not (world := _sky_of(scene, sun)):
        idle = (each for each in bpy.data.worlds if each.get(air.AIR) and each.users <= each.use_fake_user)
        world = blocks.shared(list(idle), SKY, air.make_sky)
    if sun.get(SHOWN) != world:
        blocks.hold(sun, SHOWN, world)
        uniforms.write(world, air.world_values(sky, daylight(sky)))
    if sun.get(SET_FOR) != str(sky):
        _shine(scene, sun, sky)
    return world


def _sky_of(scene: Any, sun: Any) -> Any:
    return scene.world if scene.world and air.AIR in scene.world else sun.get(SHOWN)


def _shine(scene: Any, sun: Any, sky: Sky) -> None:
    light, strength = daylight(sky), 1e-9
    strength += float(light.sun.max())
    sun.rotation_euler = Vector(light.toward_sun.tolist()).to_track_quat("Z", "Y").to_euler()
    if sun.type == "LIGHT" and sun.data.type == "SUN":
        sun.data.energy, sun.data.color, sun.data.angle = strength, light.sun / strength, light.sun_width
    sun[SET_FOR] = str(sky)
    if world := _sky_of(scene, sun):
        uniforms.write(world, air.world_values(sky, light))
        scene.update_tag()  # materials read the world's values through the scene

"""A sun, a sky and a camera for a terrain."""

from typing import Any

from ...core.scenery.viewpoints import SHOTS, Viewpoint
from ..parts import blocks
from ..storage.stored import read_settings, stored
from . import camera as cameras
from . import daylight
from .startup import is_startup_camera, is_startup_lamp, is_startup_world

CAMERA = "Island Camera"  # a role
VIEW, SHOT = "island_view", "island_shot"  # on the camera


def set_up_scene(scene: Any, terrain: Any, viewpoint: Viewpoint = Viewpoint()) -> list[str]:  # noqa: B008
    """Returns sentences on what is not as the user may expect."""
    camera, notes = blocks.shared(scene.objects, CAMERA, lambda name: _make_camera(scene, name)), []
    if viewpoint.view == "AIR" and camera.get(VIEW, "AIR") != "AIR":
        camera.data.lens = cameras.AIR_LENS
    if lacking := cameras.place(scene, camera, terrain, viewpoint):
        notes.append(f"This land has no {lacking}, so the camera stands on low ground")
    camera[VIEW], camera[SHOT] = viewpoint.view, viewpoint.shot
    kept = []
    if scene.camera in {None, camera} or is_startup_camera(scene.camera):
        blocks.assign(scene, camera=camera)
    else:
        kept.append("camera")
    if keeps_older_light(scene):
        notes += [
            "The earlier sun and sky stay until you press New Look on the older terrain"
        ] * terrain.data.island.is_shaded
    elif not light(scene, terrain):
        kept.append("world")
    return notes + [f"Your own {' and '.join(kept)} stayed in use, beside Island Camera and Island Sky"] * bool(kept)


def keeps_older_light(scene: Any) -> bool:
    islands = filter(None, (stored(each.data) for each in scene.objects))
    return daylight.is_older(scene) and not all(each.is_shaded for each in islands)


def light(scene: Any, terrain: Any) -> bool:
    """Returns False if the user's own world stays in use."""
    settings, world = read_settings(terrain.data.island).sky, scene.world
    daylight.note(terrain.data, settings)
    if world and daylight.is_older_sky(world):  # it may hold the user's edits
        world.use_fake_user, world.name = True, f"{world.name} (earlier)"
    sky = daylight.light_up(scene, settings)
    if world is None or is_startup_world(world):
        for lamp in filter(is_startup_lamp, scene.objects):
            lamp.hide_render = True  # it would fill in the shadows that show the relief
        if (scene.view_settings.view_transform, scene.view_settings.look) == ("AgX", "None"):
            scene.view_settings.view_transform = "Standard"  # AgX greys the palette
    elif not daylight.is_older_sky(world):
        return bool(world == sky)
    scene.eevee.use_raytracing = True  # or its water would mirror only the sky
    blocks.assign(scene, world=sky)
    return True


def viewpoint_of(scene: Any) -> Viewpoint | None:
    camera = blocks.find(scene.objects, CAMERA)
    return camera and Viewpoint(view=camera.get(VIEW, Viewpoint.view), shot=camera.get(SHOT, Viewpoint.shot))


def next_viewpoint(scene: Any) -> Viewpoint:
    now = viewpoint_of(scene)
    return Viewpoint(view=now.view, shot=now.shot % SHOTS + 1) if now else Viewpoint()


def _make_camera(scene: Any, name: str) -> Any:
    blocks.link(camera := blocks.new("objects", name, blocks.new("cameras", name)), [scene.collection])
    return camera


def metres_per_unit(scene: Any) -> float:
    """What the sidebar shows as a length is a length in the scene times this."""
    units = scene.unit_settings
    return 1 if units.system == "NONE" else float(f"{units.scale_length:.6g}")

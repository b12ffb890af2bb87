"""Makes the 3D views show an island properly."""

from typing import Any

import bpy

from ..geometry.grid import SCALE
from ..parts.family import users_of

FILLING = 1.3  # the distance, in sizes, from which an island fills the view

_sizes: dict[int, float] = {}  # by session_uid, the size of each mesh when the views last followed it


def _views() -> list[Any]:
    spaces = (space for screen in bpy.data.screens for area in screen.areas for space in area.spaces)
    return [space for space in spaces if space.type == "VIEW_3D"]


def areas(kind: str) -> list[Any]:
    manager: Any = bpy.context.window_manager
    return [area for window in manager.windows for area in window.screen.areas if area.type == kind]


def show_progress(share: float | None) -> None:
    for area in areas("VIEW_3D"):
        for region in area.regions:
            if region.type == "UI":
                region.tag_redraw()
    manager: Any = bpy.context.window_manager
    for window in manager.windows:
        with bpy.context.temp_override(window=window):
            window.workspace.status_text_set_internal(
                None if share is None else f"Building island: {share:.0%}. Esc cancels"
            )


def show_colors() -> None:
    """Solid view is grey until it is told to use colour attributes, and its default light leaves them murky."""
    for view in _views():
        if view.shading.color_type == "MATERIAL":
            view.shading.color_type = "VERTEX"
            if (
                view.shading.light == "STUDIO"
                and view.shading.type == "SOLID"
                and view.shading.studio_light == "Default"
            ):
                view.shading.studio_light = "paint.sl"


def see_as_far_as(size: float) -> None:
    """The default views end at 1 km, which would cut a larger island off."""
    for view in _views() if size > 100 else []:
        if view.clip_end < 10 * size:
            view.clip_start, view.clip_end = max(view.clip_start, size / 10_000), 10 * size


def follow_size(mesh: Any) -> None:
    """A typed Size would leave the view inside the mountain, or the island a speck. A drag changes it too little."""
    if not (size := mesh.get(SCALE)):
        return
    growth, _sizes[mesh.session_uid] = size / _sizes.get(mesh.session_uid, size), size
    if 1 / 4 < growth < 4 or not (users := users_of(mesh)):
        return
    centre = users[0].matrix_world.translation
    for area in areas("VIEW_3D"):
        region = area.spaces.active.region_3d
        region.view_location = centre + (region.view_location - centre) * growth
        region.view_distance *= growth


def look_at(island: Any, size: float, beyond: float = 0) -> None:
    """Moves the views that are further away than so many sizes."""
    for area in areas("VIEW_3D"):
        view = area.spaces.active
        if view.region_3d.view_distance > beyond * size:
            view.region_3d.view_location, view.region_3d.view_distance = island.location, FILLING * size
            view.clip_start = min(view.clip_start, size / 100)


def show_shot(context: Any, is_on_the_ground: bool) -> None:
    """Such a shot cannot be judged from outside the camera."""
    if is_on_the_ground and (view := context.space_data) and view.type == "VIEW_3D":
        view.region_3d.view_perspective = "CAMERA"


def centre_of_view() -> Any:
    """What the largest 3D view turns about; None if it looks through the camera."""
    if not (views := areas("VIEW_3D")):
        return None
    region = max(views, key=lambda area: area.width * area.height).spaces.active.region_3d
    return None if region.view_perspective == "CAMERA" else region.view_location

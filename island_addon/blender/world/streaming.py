"""Decides when each world is brought up to date, and around which point."""

import math
import time
from typing import Any, NamedTuple

import bpy
from mathutils import Vector

from ...core.engine.steps import Task
from ...core.params.settings import GENERATOR, Settings
from ...core.world import chunks
from ..parts import blocks, family, keeping, tiles
from ..parts.marks import CHUNK
from ..parts.tiles import Place
from ..shading import materials
from ..staging import viewport
from ..storage import migration, older_land
from ..storage.stored import read_settings
from ..sync import guards, render_job
from . import filling

SLICE = 0.015
IDLE = 0.1


class _Stream(NamedTuple):
    """Its steps hold objects, so it is dropped once any may have come or gone."""

    settings: Settings
    revision: int
    centre: Place
    own: set[Place]  # found to be the user's
    task: Task[None] | None


_streams: dict[int, _Stream] = {}  # by the world's session_uid
_rendering = False
_busy = False


def _worlds(scene: Any) -> list[Any]:
    found = (each for each in keeping.terrains() if each.data.island.is_world)
    return [each for each in found if scene.objects.get(each.name) == each]


def focus(world: Any, scene: Any, depsgraph: Any = None) -> tuple[float, float]:
    """Where the viewer is, in chunks."""
    target, point = world.data.island.follow, None
    if not target and not _rendering and not bpy.app.background:
        point = viewport.centre_of_view()
    if point is None and (target := target or scene.camera):
        point = (target.evaluated_get(depsgraph) if depsgraph else target).matrix_world.translation
    local = world.matrix_world.inverted_safe() @ point if point is not None else Vector()
    return local.x / world.data.island.size, local.y / world.data.island.size


def update(world: Any, point: tuple[float, float], deadline: float) -> bool:
    """Work until the world is complete, and return True, or until the deadline passes."""
    keeping.follow()
    migration.upgrade(world.data)
    if older_land.is_older(world.data):  # new chunks would not meet its own
        return True
    try:
        settings = read_settings(world.data.island)
        stream = _stream(world, settings, point)
        if stream.task and stream.task.work(deadline - time.perf_counter()):
            _streams[world.session_uid] = stream = stream._replace(task=None)
    except (ValueError, MemoryError) as error:
        guards.holds[world.data.session_uid] = guards.hold_for(error)
        _streams.pop(world.session_uid, None)
        return True
    finally:
        keeping.accept()
    guards.holds.pop(world.data.session_uid, None)
    return stream.task is None


def _stream(world: Any, settings: Settings, point: tuple[float, float]) -> _Stream:
    centre, earlier = (round(point[0]), round(point[1])), _streams.get(world.session_uid)
    own: set[Place] = set()
    is_first = True
    if earlier and earlier[:2] == (settings, keeping.revision):
        if earlier.centre == centre:
            return earlier
        own, is_first = earlier.own, False
    task = Task(filling.fill(world, settings, point, own, is_first))
    stream = _streams[world.session_uid] = _Stream(settings, keeping.revision, centre, own, task)
    return stream


def complete(scene: Any, depsgraph: Any = None) -> None:
    """Bring every world of the scene wholly up to date."""
    global _busy
    if _busy:
        return
    points = [(world, focus(world, scene, depsgraph)) for world in _worlds(scene)]

    def work() -> None:
        for world, point in points:
            update(world, point, math.inf)

    if points:
        _busy = True
        try:
            render_job.run_safely(work)
        finally:
            _busy = False


def after_settings(mesh: Any, settings: Settings) -> None:
    filling.check_fits(settings)
    after_change(bpy.context.scene)


def regenerate(world: Any, replace_unproven: bool) -> None:
    """Lets today's generator replace the chunks that are not the user's."""
    for tile in family.parts_of(world, CHUNK):
        if replace_unproven and family.is_local(tile) and tile[CHUNK].pop(tiles.UNPROVEN, False):
            tiles.record_as_made(tile)
        materials.upgrade(slot.material for slot in tile.material_slots)
    blocks.assign(world.data.island, generator=GENERATOR)
    keeping.doubt()
    after_change(bpy.context.scene)


def after_change(scene: Any, depsgraph: Any = None) -> None:
    """Without a window there is no timer, and a render cannot wait for one."""
    if bpy.app.background and not _rendering:
        complete(scene, depsgraph)


def after_frame(scene: Any, depsgraph: Any = None) -> None:
    if bpy.app.background or (_rendering and depsgraph and depsgraph.mode == "RENDER"):
        complete(scene, depsgraph)


def render_begins(*_: Any) -> None:
    global _rendering
    _rendering = True


def render_ends(*_: Any) -> None:
    global _rendering
    _rendering = False


def tick() -> float:
    scene, deadline = bpy.context.scene, time.perf_counter() + SLICE
    if _rendering or bpy.app.is_job_running("RENDER") or bpy.context.mode != "OBJECT":
        return IDLE
    return IDLE if all(update(world, focus(world, scene), deadline) for world in _worlds(scene)) else 0.001


def stop() -> None:
    _streams.clear()
    chunks.results.clear()

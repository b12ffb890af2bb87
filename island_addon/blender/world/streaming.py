"""Keeps the chunks around the viewer in the scene. All state is read from the scene, so undo cannot confuse it."""

import json
import time
import zlib
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import Any

import bpy
from mathutils import Vector

from ...core.settings import Settings
from ...core.steps import Task, finish
from ...core.world import chunks
from ...core.world.lod import wanted_chunks
from ..parts import tiles
from ..parts.tiles import Place, Version
from ..staging import viewport
from ..storage.stored import read_settings, stored
from ..sync import render_job
from .transforms import return_transform

SLICE = 0.015
IDLE = 0.1

_building: dict[tuple[Settings, Place], Task[chunks.Chunk]] = {}  # at most one, which a timer is part way through
_homes: dict[int, tuple[int, Any]] = {}  # by session_uid, each tile's world and its matrix when last seen
_rendering = False
_busy = False


def is_world(mesh: Any) -> bool:
    return bool((island := stored(mesh)) and island.is_world)


def _worlds(scene: Any) -> list[Any]:
    return [each for each in scene.objects if is_world(each.data) and not each.library and each.users_collection]


@lru_cache(maxsize=8)
def signature(settings: Settings) -> int:
    """Of what decides a chunk. Values at their defaults are left out, so that new parameters change no old sum."""

    def changed(values: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
        differing = {key: value for key, value in values.items() if value != defaults[key]}
        return {
            key: changed(value, defaults[key]) if isinstance(value, dict) else value for key, value in differing.items()
        }

    settings = replace(settings, world=replace(settings.world, distance=Settings.world.distance))
    return zlib.crc32(json.dumps(changed(settings.as_dict(), Settings().as_dict()), sort_keys=True).encode()) >> 1


def focus(world: Any, scene: Any, depsgraph: Any = None) -> tuple[float, float]:
    """Where the viewer is, in chunks."""
    target, point = world.data.island.follow, None
    if not target and not _rendering and not bpy.app.background:
        point = viewport.centre_of_view()
    if point is None and (target := target or scene.camera):
        point = (target.evaluated_get(depsgraph) if depsgraph else target).matrix_world.translation
    local = world.matrix_world.inverted_safe() @ point if point is not None else Vector()
    return local.x / world.data.island.size, local.y / world.data.island.size


def _tiles_by_place(world: Any) -> dict[Place | None, list[Any]]:
    found = defaultdict(list)
    for child in world.children:
        if tiles.MARK in child:
            found[tiles.place_of(child)].append(child)
    return found


def _release(found: list[Any]) -> bool:
    """Free the tiles of one place, unless the user has made any of them their own."""
    if not found:
        return True
    if tiles.are_untouched(found):
        tiles.free(found)
        return True
    for tile in found:
        tiles.keep(tile)
    return False


def update(world: Any, point: tuple[float, float], deadline: float) -> bool:
    """Work until the world is complete, and return True, or until the deadline passes."""
    try:
        settings = read_settings(world.data.island)
    except ValueError:  # the panel names the bad value
        return True
    current, wanted = signature(settings), wanted_chunks(*point, settings.world.distance)
    by_place = _tiles_by_place(world)
    if None in by_place and return_transform(world):
        by_place = _tiles_by_place(world)
    present = {place: found for place, found in by_place.items() if place}
    kept = {place for place, found in present.items() if any(map(tiles.is_kept, found))}
    for place in present.keys() - wanted.keys() - kept:
        _release(present[place])
        if time.perf_counter() > deadline:
            return False
    for place, step in wanted.items():
        version, found = Version(current, step), present.get(place, [])
        if place in kept or (found and tiles.version_of(found[0]) == version):
            continue
        if time.perf_counter() > deadline or not (chunk := _chunk(settings, place, deadline)):
            return False
        if _release(found):
            tiles.add_tiles(world, settings, chunk, place, version)
    return True


def _chunk(settings: Settings, place: Place, deadline: float) -> chunks.Chunk | None:
    task = _building.pop((settings, place), None) or Task(chunks.chunk_steps(settings, *place))
    _building.clear()
    if task.work(deadline - time.perf_counter()):
        return task.result
    _building[settings, place] = task
    return None


def freeze(world: Any, places: list[Place]) -> int:
    """Give the places full-resolution meshes that streaming leaves alone. Returns how many it made."""
    settings, present, count = read_settings(world.data.island), _tiles_by_place(world), 0
    for place in places:
        if _release(present[place]):
            chunk = finish(chunks.chunk_steps(settings, *place))
            for tile in tiles.add_tiles(world, settings, chunk, place, Version(0, 1)):
                tiles.keep(tile)
            count += 1
    return count


def _sweep(scene: Any) -> None:
    """Blender leaves a deleted world's children behind, and drops its transform from them."""
    found = [each for each in scene.objects if tiles.MARK in each]
    for tile in [each for each in found if not each.parent and each.session_uid in _homes]:
        world, matrix = _homes.pop(tile.session_uid)
        if any(each.session_uid == world for each in bpy.data.objects):  # it was only unparented
            tiles.keep(tile)
        elif not _release([tile]):
            tile.matrix_basis = matrix @ tile.matrix_basis


def _note_homes(world: Any) -> None:
    home = world.session_uid, world.matrix_world.copy()
    for uid in [uid for uid, (owner, _) in _homes.items() if owner == home[0]]:
        del _homes[uid]
    _homes.update({each.session_uid: home for each in world.children})


def complete(scene: Any, depsgraph: Any = None) -> None:
    """Bring every world of the scene wholly up to date."""
    global _busy
    points = [(world, focus(world, scene, depsgraph)) for world in _worlds(scene)]

    def work() -> None:
        _sweep(scene)
        for world, point in points:
            update(world, point, float("inf"))
            _note_homes(world)

    if not _busy and (points or _homes):
        _busy = True
        try:
            render_job.run_safely(work)
        finally:
            _busy = False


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
    _sweep(scene)
    done = all(update(world, focus(world, scene), deadline) for world in _worlds(scene))
    for world in _worlds(scene):
        _note_homes(world)
    return IDLE if done else 0.001


def stop() -> None:
    _building.clear()
    chunks.results.clear()

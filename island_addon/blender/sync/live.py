"""Keeps each mesh in step with its settings: at once when that is quick, else a little at a time."""

import math
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import bpy

from ...core import pipeline
from ...core.engine import memory
from ...core.engine.steps import Task
from ...core.inputs import Inputs
from ...core.params.settings import Settings
from ..parts import guides, keeping
from ..staging import daylight, viewport
from ..storage import migration, older_land
from ..storage.build_record import built_settings, is_current
from ..storage.stored import quietly, read_settings, stored, write_settings
from ..world import streaming
from . import guards, handwork, outward, poses, render_job, transforms
from .guards import holds
from .rebuild import HeldError, Rebuild
from .sources import read_inputs

AT_ONCE = 0.03  # seconds of work that are done inside the edit itself
BYTES_PER_VERTEX = 350  # of an island's mesh and the arrays that make it
SLICE = 0.01  # a timer tick takes no further step after this long


@dataclass
class Job:
    rebuild: Rebuild
    task: Task[None]


jobs: dict[int, Job] = {}  # by the mesh's session_uid, which outlives undo


def find_mesh(uid: int) -> Any:
    return next((mesh for mesh in bpy.data.meshes if mesh.session_uid == uid), None)


def _is_quick(mesh: Any, settings: Settings, inputs: Inputs) -> bool:
    # Writing a large mesh takes time too, even when all of it is cached.
    return pipeline.seconds_needed(settings, inputs, mesh.island.is_shaded) + 1e-7 * settings.resolution**2 < AT_ONCE


def request(mesh: Any, at_once: bool = False, discard_edits: bool = False, inputs_only: bool = False) -> None:
    """Bring the mesh up to date, or note in `holds` why not. `inputs_only` says that no setting was touched."""
    if not (island := stored(mesh)):
        return
    keeping.follow()
    migration.upgrade(mesh)
    uid = mesh.session_uid
    earlier = jobs.pop(uid, None)
    was_waiting = holds.pop(uid, None) or earlier or uid in keeping.disturbed
    keeping.disturbed.discard(uid)
    if hold := guards.locked(mesh):
        holds[uid] = hold
        return
    try:
        if guides.follow_ridges(mesh):
            inputs_only = False
        settings = read_settings(island)
        daylight.follow(mesh, settings.sky)
        if island.is_world:
            streaming.after_settings(mesh, settings)
            return
        if transforms.may_have_moved(mesh):
            transforms.return_to_objects(mesh)
        guides.follow_size(mesh)
        inputs = read_inputs(mesh)
        poses.remember(mesh, digest := inputs.digest())
        is_built = is_current(island, settings) and island.built_inputs == digest and not discard_edits
        if is_built and outward.update(mesh, settings):
            return
        if inputs_only and island.built_inputs == digest and not was_waiting:
            return
        memory.require(BYTES_PER_VERTEX * settings.resolution**2, "This resolution", "Choose a lower one")
        older_land.keep(mesh, inputs)
        at_once = at_once or bpy.app.background or _is_quick(mesh, settings, inputs)
    except ValueError as error:
        holds[uid] = guards.hold_for(error)
        return
    if inputs_only and earlier and (earlier.rebuild.settings, earlier.rebuild.inputs) == (settings, inputs):
        jobs[uid] = earlier
        return
    rebuild = Rebuild((lambda: mesh) if at_once else partial(find_mesh, uid), settings, inputs, discard_edits)
    job = Job(rebuild, Task(rebuild.water_steps() if is_built else rebuild.steps(at_once)))
    if at_once:
        _advance(uid, job)
        return
    jobs[uid], rebuild.covered = job, earlier.rebuild.covered if earlier else {}
    # The first step is taken now, so that the next tick shows the preview even in the middle of a drag.
    _advance(uid, job, 0)
    if not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick)


def raise_if_held(mesh: Any) -> None:
    if hold := holds.get(mesh.session_uid):
        raise ValueError(hold.reason)


def _advance(uid: int, job: Job, seconds: float = math.inf) -> None:
    going = captured = False
    try:
        going = not job.task.work(seconds)
    except HeldError as error:
        holds[uid] = error.hold
        captured = error.hold.discardable and handwork.capture(job.rebuild.find_mesh())
    except (ValueError, MemoryError) as error:
        holds[uid] = guards.hold_for(error)
    finally:
        if not going:
            jobs.pop(uid, None)
    if captured:  # looking for edits only now spares the islands that have none
        request(job.rebuild.find_mesh(), at_once=seconds == math.inf)


def _live_jobs() -> list[tuple[int, Job]]:
    for uid in [uid for uid in jobs if not stored(find_mesh(uid))]:
        del jobs[uid]
    return list(jobs.items())


def _tick() -> float | None:
    # An open file browser may be an exporter, and those give no other warning.
    if any(getattr(area.spaces.active, "active_operator", None) for area in viewport.areas("FILE_BROWSER")):
        finish_all()
    for uid, job in _live_jobs()[-1:]:
        _advance(uid, job, SLICE)
    viewport.show_progress(min((job.task.progress for job in jobs.values()), default=None))
    return 0.001 if jobs else None


def finish_all(*_: Any) -> None:
    for uid, job in _live_jobs():
        _advance(uid, job)


def cancel_all() -> None:
    """Return each unfinished island to the settings, guides and shape that it last had whole."""
    for uid, job in _live_jobs():
        mesh = find_mesh(uid)
        if earlier := built_settings(mesh.island):
            write_settings(mesh.island, earlier)
            with quietly():
                poses.restore(mesh)
            if job.rebuild.covered:
                with suppress(HeldError):
                    job.rebuild.uncover()
            request(mesh)


def before_render(*_: Any) -> None:
    if jobs:
        render_job.run_safely(finish_all)


def before_evaluation(*_: Any) -> None:
    """A script that runs an exporter evaluates the scene first; the window's own loop has no Python caller."""
    if jobs and sys._getframe().f_back:
        finish_all()


def forget(*_: Any) -> None:
    jobs.clear()
    holds.clear()


def stop() -> None:
    finish_all()
    forget()
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)
        viewport.show_progress(None)
    pipeline.results.clear()

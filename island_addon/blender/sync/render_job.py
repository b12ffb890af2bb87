"""Lets a render wait while the window's own loop changes the scene for it.

In a window, render handlers run beside that loop, which goes on drawing. Changing data from there crashes Blender.
"""

import time
from collections.abc import Callable

import bpy

POLL = 0.05
PATIENCE = 5  # seconds; the loop never answers if it is itself waiting for the render to stop

_waiting: list[Callable[[], None]] = []
_working = False


def run_safely(work: Callable[[], None]) -> None:
    if not bpy.app.is_job_running("RENDER"):
        work()
        return
    _waiting.append(work)
    deadline = time.monotonic() + PATIENCE
    while _working or (_waiting and time.monotonic() < deadline):
        time.sleep(0.005)
    _waiting.clear()


def serve() -> float:
    global _working
    if _waiting:
        _working = True
        try:
            _waiting.pop()()
        finally:
            _working = False
    return POLL

"""Refuses work that cannot fit in the machine's memory, before any of it is done."""

import ctypes
import os
import sys
from functools import cache
from pathlib import Path

HOST = 500e6  # bytes that Blender takes anyway
CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def require(needed: float, what: str, remedy: str) -> None:
    if needed + HOST > (available := capacity()):
        raise ValueError(
            f"{what} needs about {(needed + HOST) / 1e9:,.1f} GB of memory, and there is {available / 1e9:,.1f} GB."
            f" {remedy}"
        )


def capacity() -> int:
    if sys.platform == "win32":
        return _installed()
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return min([_installed(), *(each for each in limits if each != resource.RLIM_INFINITY)])


@cache
def _installed() -> int:
    if sys.platform == "win32":
        kilobytes = ctypes.c_ulonglong()
        known = ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kilobytes))
        return 1024 * kilobytes.value if known else sys.maxsize
    limits = [path.read_text().strip() for path in map(Path, CONTAINER_LIMITS) if path.is_file()]
    return min([os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *map(int, filter(str.isdigit, limits))])

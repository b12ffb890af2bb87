"""The hidden folders in which outputs are written. One that a killed process left behind is cleared by the next."""

import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PREFIX = ".island-"
LOCK = ".island-lock"  # held while the folder is in use, and let go by the system if the process dies

_next_sweep: dict[Path, float] = {}


@contextmanager
def staging_folder(output: Path) -> Iterator[Path]:
    """An empty folder, on the same disk as the output."""
    _sweep(output)
    with (
        tempfile.TemporaryDirectory(dir=output.parent, prefix=PREFIX) as name,
        Path(name, LOCK).open("wb") as lock,
    ):
        with suppress(OSError):  # on a disk without locks, no sweep can get one either
            _hold(lock)
        (folder := Path(name, "files")).mkdir()
        yield folder


def _sweep(output: Path) -> None:
    if (start := time.monotonic()) < _next_sweep.get(output.parent, 0):
        return
    for folder in output.parent.glob(f"{PREFIX}*"):
        with suppress(OSError):  # it is in use, or another process is clearing it too
            if _is_abandoned(folder, output):
                shutil.rmtree(folder)
    # A batch of many thousand files must not list its growing folder for each.
    _next_sweep[output.parent] = start + 20 * (time.monotonic() - start)


def _is_abandoned(folder: Path, output: Path) -> bool:
    if not re.fullmatch(rf"{re.escape(PREFIX)}\w{{8}}", folder.name):
        return False
    names = [each.name for each in folder.iterdir()]
    if set(names) == {LOCK, "files"}:  # made after the lock was taken
        with (folder / LOCK).open("r+b") as lock:
            _hold(lock)
        return True
    if set(names) <= {LOCK}:  # its process may be about to go on
        return time.time() - folder.stat().st_mtime > 60
    return all(name.startswith(output.stem) for name in names)  # as release 0.2.0 left them


def _hold(lock: BinaryIO) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)

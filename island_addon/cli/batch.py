"""Shares the seeds out among processes, and reports progress."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ..core.formats.contact_sheet import write_sheet
from .order import Order
from .outputs import write_outputs

DONE = "island finished "  # tells a worker's reports from Blender's own output


def run(order: Order, arguments: list[str]) -> int:
    if order.worker:
        number, folder = order.worker
        for report in _reports(order, order.seeds[int(number) :: order.jobs], Path(folder)):
            os.write(1, f"{DONE}{report}\n".encode())  # in one piece, so that workers cannot interleave
        return 0
    with tempfile.TemporaryDirectory() as folder:
        reports = (
            _reports(order, order.seeds, Path(folder)) if order.jobs == 1 else _from_workers(order, arguments, folder)
        )
        for count, report in enumerate(reports, 1):
            print(f"[{count}/{len(order.seeds)}] {report}", flush=True)
        if path := order.outputs.get("sheet"):
            write_sheet(path, {seed: np.load(Path(folder, f"{seed}.npy")) for seed in order.seeds})
            print(f"Wrote {path.name}")
    return 0


def _reports(order: Order, seeds: list[int], folder: Path) -> Iterator[str]:
    return (". ".join([f"Seed {seed}", *write_outputs(order, seed, folder)]) for seed in seeds)


def _own_command() -> list[str]:
    # Inside Blender the package is an extension, which only Blender can import.
    if __name__.startswith("bl_ext."):
        import bpy

        if bpy.app.binary_path:
            return [bpy.app.binary_path, "-c", "island"]
    return [sys.executable, "-m", "island_addon"]


def _from_workers(order: Order, arguments: list[str], folder: str) -> Iterator[str]:
    """All workers write to one pipe, so their reports can be read as they come without threads."""
    reading, writing = os.pipe()
    with ExitStack() as stack, open(reading, errors="replace") as lines:  # noqa: PTH123
        workers = []
        for number in range(order.jobs):
            command = [*_own_command(), *arguments, "--jobs", str(order.jobs), "--worker", str(number), folder]
            workers.append(stack.enter_context(subprocess.Popen(command, stdout=writing)))
        os.close(writing)
        yield from (line.partition(DONE)[2].rstrip() for line in lines if DONE in line)
    if failed := sum(worker.returncode != 0 for worker in workers):
        raise ChildProcessError(f"{failed} of {order.jobs} processes failed, so some seeds are missing")

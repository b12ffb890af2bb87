"""Times several jobs in turn, so that a noisy machine slows them all alike."""

import itertools
import statistics
import time
from collections.abc import Callable, Mapping

import bpy

fresh_seeds = itertools.count(40_000)  # never the same seed twice, and none that the look was tuned on


def median_ms(jobs: Mapping[str, Callable[[int], object]], rounds: int = 5, runs: int = 3) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            job(next(fresh_seeds))
            for _ in range(runs):
                start = time.perf_counter()
                job(next(fresh_seeds))
                times[name].append(1e3 * (time.perf_counter() - start))
    return {name: statistics.median(each) for name, each in times.items()}


def evaluated(change: Callable[[int], object]) -> Callable[[int], None]:
    def job(run: int) -> None:
        change(run)
        bpy.context.view_layer.update()

    return job


def report(resolution: int, times: Mapping[str, float]) -> None:
    """Each time, and its ratio to the first."""
    first = next(iter(times))
    for name, ms in times.items():
        print(f"{resolution:5} {name:26} {ms:8.1f} ms {ms / times[first]:5.2f} × {first}", flush=True)

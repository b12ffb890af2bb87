"""Slow work as generators, which a script runs to the end and a window a little at a time."""

import time
from collections.abc import Generator
from typing import Generic, TypeVar, cast

T = TypeVar("T")
Steps = Generator[float, None, T]  # yields the share done, then returns its result


def part(steps: Steps[T], start: float, end: float) -> Steps[T]:
    """Run steps as the stretch from start to end of a longer job."""
    try:
        while True:
            yield start + (end - start) * next(steps)
    except StopIteration as stop:
        return cast("T", stop.value)


def finish(steps: Steps[T]) -> T:
    try:
        while True:
            next(steps)
    except StopIteration as stop:
        return cast("T", stop.value)


class Task(Generic[T]):
    """Steps that are taken in spells."""

    result: T

    def __init__(self, steps: Steps[T]) -> None:
        self.steps, self.progress = steps, 0.0

    def work(self, seconds: float) -> bool:
        """Takes one step, and more until the time is up. Returns whether there is a result."""
        deadline = time.perf_counter() + seconds
        try:
            self.progress = next(self.steps)
            while time.perf_counter() < deadline:
                self.progress = next(self.steps)
        except StopIteration as stop:
            self.result = stop.value
            return True
        return False

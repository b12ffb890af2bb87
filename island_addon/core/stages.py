"""Runs a graph of pure functions in short steps, and remembers their results.

`stage(function)(arguments)` only notes the call. Arguments may be other such notes, so the
note is a complete recipe and serves as the cache key: nothing is ever invalidated by hand.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable, Generator, Iterator
from types import GeneratorType
from typing import Any, ParamSpec, TypeVar, cast

import numpy as np

P = ParamSpec("P")
T = TypeVar("T")
Steps = Generator[float, None, T]  # yields the share done, then returns its result

CACHE_BYTES = 400 << 20
CACHE_ENTRIES = 600


class Call:
    __slots__ = ("_hash", "arguments", "cost", "function")

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...], cost: float) -> None:
        self.function, self.arguments, self.cost = function, arguments, cost
        self._hash = hash((function, arguments))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and self.function is other.function and self.arguments == other.arguments

    def inputs(self) -> list["Call"]:
        return [argument for argument in self.arguments if isinstance(argument, Call)]


def stage(function: Callable[P, T], cost: float = 0) -> Callable[P, T]:
    """Defer a function. The note is typed as the result, so that mypy checks the wiring."""
    return cast("Callable[P, T]", lambda *arguments: Call(function, arguments, cost))


def slow_stage(function: Callable[P, Steps[T]], cost: float) -> Callable[P, T]:
    """Defer a generator, which can pause. `cost` is its weight in the progress bar."""
    return cast("Callable[P, T]", stage(function, cost))


def _arrays(value: Any) -> Iterator[np.ndarray]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _arrays(item)


class Cache:
    """Keeps the most recently used results, read-only, within a bound."""

    def __init__(self, most_bytes: int = CACHE_BYTES) -> None:
        self.most_bytes = most_bytes
        self.bytes = 0
        self._entries: OrderedDict[Call, tuple[Any, int]] = OrderedDict()

    def clear(self) -> None:
        self._entries.clear()
        self.bytes = 0

    def cost(self, *goals: Any) -> float:
        return sum(call.cost for call in self._plan(goals)[1])

    def run(self, *goals: Any) -> Steps[list[Any]]:
        """Compute whatever the goals need and the cache lacks."""
        results, missing = self._plan(goals)
        uses = Counter([*goals, *(needed for call in missing for needed in call.inputs())])
        done, total = 0.0, sum(call.cost for call in missing) or 1
        for call in missing:
            result = call.function(*(results[each] if isinstance(each, Call) else each for each in call.arguments))
            if isinstance(result, GeneratorType):
                result = yield from part(result, done / total, (done + call.cost) / total)
            results[call] = result
            self._store(call, result)
            for needed in call.inputs():
                uses[needed] -= 1
                if not uses[needed]:
                    del results[needed]
            done += call.cost
            yield done / total
        return [results[goal] for goal in goals]

    def _plan(self, goals: tuple[Call, ...]) -> tuple[dict[Call, Any], dict[Call, None]]:
        """The cached results that the goals need, and the calls still to make, in order."""
        results: dict[Call, Any] = {}
        missing: dict[Call, None] = {}

        def visit(call: Call) -> None:
            if call in results or call in missing:
                return
            if entry := self._entries.get(call):
                self._entries.move_to_end(call)
                results[call] = entry[0]
                return
            for needed in call.inputs():
                visit(needed)
            missing[call] = None

        for goal in goals:
            visit(goal)
        return results, missing

    def _store(self, call: Call, result: Any) -> None:
        size = 0
        for array in _arrays(result):
            array.flags.writeable = False
            size += array.nbytes
        if size > self.most_bytes // 2 or call in self._entries:
            return
        self._entries[call] = result, size
        self.bytes += size
        while self.bytes > self.most_bytes or len(self._entries) > CACHE_ENTRIES:
            self.bytes -= self._entries.popitem(last=False)[1][1]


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

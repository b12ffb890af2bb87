"""Runs a graph of pure functions, and remembers their results.

`stage(function)(arguments)` only notes the call. Arguments may be other such notes, so the
note is a complete recipe and serves as the cache key: nothing is ever invalidated by hand.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable, Container, Iterable
from functools import cache, partial
from operator import attrgetter
from types import GeneratorType
from typing import Any, ClassVar, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np

from .steps import Steps, part

P = ParamSpec("P")
T = TypeVar("T")

CACHE_BYTES = 400 << 20
CACHE_ENTRIES = 160  # a few whole builds; any more, and new arrays keep landing on cold memory


class Call:
    """Equal calls are one object, so a whole recipe is compared by its identity."""

    __slots__ = ("__weakref__", "arguments", "cost", "function", "inputs")
    _known: ClassVar[WeakValueDictionary[Any, "Call"]] = WeakValueDictionary()

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...], cost: float) -> None:
        self.function, self.arguments, self.cost = function, arguments, cost
        self.inputs = [argument for argument in arguments if type(argument) is Call]

    @classmethod
    def of(cls, function: Callable[..., Any], cost: float, *arguments: Any) -> "Call":
        if (call := cls._known.get(key := (function, arguments))) is None:
            call = cls._known[key] = cls(function, arguments, cost)
        return call


def stage(function: Callable[P, T], cost: float = 0) -> Callable[P, T]:
    """Defer a function. The note is typed as the result, so that mypy checks the wiring."""
    return cast("Callable[P, T]", partial(Call.of, function, cost))


def slow_stage(function: Callable[P, Steps[T]], cost: float) -> Callable[P, T]:
    """Defer a generator, which can pause. `cost` is its weight in the progress bar."""
    return cast("Callable[P, T]", stage(function, cost))


_getter = cache(attrgetter)


def piece(result: object, name: str) -> Any:
    """Defer reading one attribute of a result."""
    return stage(_getter(name))(result)


def _frozen(value: Any, sizes: dict[int, int]) -> dict[int, int]:
    """Makes the arrays in a result read-only, and notes the bytes of each block of memory by its identity."""
    if isinstance(value, np.ndarray):
        value.setflags(write=False)
        owner = value.base if isinstance(value.base, np.ndarray) else value
        sizes[id(owner)] = owner.nbytes
    elif isinstance(value, tuple):
        for each in value:
            if isinstance(each, np.ndarray | tuple):
                _frozen(each, sizes)
    return sizes


class Cache:
    """Keeps the most recently used results, read-only, within a bound."""

    def __init__(self, most_bytes: int = CACHE_BYTES, most_entries: int = CACHE_ENTRIES) -> None:
        self.most_bytes, self.most_entries = most_bytes, most_entries
        self.bytes = 0
        self._entries: OrderedDict[Call, tuple[Any, dict[int, int]]] = OrderedDict()
        self._holders: Counter[int] = Counter()  # a step hands on most arrays of its state, which count once

    def clear(self) -> None:
        self._entries.clear()
        self._holders.clear()
        self.bytes = 0

    def cost(self, *goals: Any) -> float:
        missing: dict[Call, None] = {}
        self._plan(goals, {}, missing)
        self._refresh(goals, set())
        return sum(call.cost for call in missing)

    def run(self, *goals: Any, only_keep: Container[object] | None = None) -> Steps[list[Any]]:
        """Compute whatever the goals need and the cache lacks. `only_keep` names the functions worth caching."""
        results: dict[Call, Any] = {}
        missing: dict[Call, None] = {}
        self._plan(goals, results, missing)
        self._refresh(goals, set())
        uses = Counter([*goals, *(needed for call in missing for needed in call.inputs)])
        done, total = 0.0, sum(call.cost for call in missing) or 1
        for call in missing:
            result = call.function(*(results[each] if isinstance(each, Call) else each for each in call.arguments))
            if isinstance(result, GeneratorType):
                result = yield from part(result, done / total, (done + call.cost) / total)
            results[call] = result
            sizes = _frozen(result, {})
            if only_keep is None or call.function in only_keep:
                self._store(call, result, sizes)
            for needed in call.inputs:
                uses[needed] -= 1
                if not uses[needed]:
                    del results[needed]
            done += call.cost
            yield done / total
        return [results[goal] for goal in goals]

    def _plan(self, calls: Iterable[Call], results: dict[Call, Any], missing: dict[Call, None]) -> None:
        """Collect the cached results that the calls need, and the calls still to make, in order."""
        for call in calls:
            if entry := self._entries.get(call):
                results[call] = entry[0]
            elif call not in missing:
                self._plan(call.inputs, results, missing)
                missing[call] = None

    def _refresh(self, calls: Iterable[Call], seen: set[Call]) -> None:
        """Early stages count as used too, or a long drag of a colour would push the erosion out."""
        for call in calls:
            if call not in seen:
                seen.add(call)
                if call.inputs:
                    self._refresh(call.inputs, seen)
                if call in self._entries:
                    self._entries.move_to_end(call)

    def _store(self, call: Call, result: Any, sizes: dict[int, int]) -> None:
        if sum(sizes.values()) > 0.8 * self.most_bytes or call in self._entries:
            return
        self._entries[call] = result, sizes
        for block, size in sizes.items():
            self._holders[block] += 1
            self.bytes += size * (self._holders[block] == 1)
        while self.bytes > self.most_bytes or len(self._entries) > self.most_entries:
            for block, size in self._entries.popitem(last=False)[1][1].items():
                self._holders[block] -= 1
                if not self._holders[block]:
                    del self._holders[block]
                    self.bytes -= size

"""How a parameter is declared. Panels, checks, JSON and the reference page all derive from this."""

import difflib
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from functools import cache, partial
from numbers import Integral, Real
from typing import Any, ClassVar, Self, TypeVar, cast

import numpy as np

from .traits import Has

T = TypeVar("T")
Rgb = tuple[float, float, float]
SPELLINGS = {"PNG": "PNG", "EXR": "EXR", "GEOTIFF": "GeoTIFF", "UINT8": "8-Bit", "UINT16": "16-Bit", "FLOAT32": "Float"}


class Kind(Enum):
    INTEGER = auto()
    REAL = auto()
    SWITCH = auto()
    COLOR = auto()
    CHOICE = auto()


class Unit(Enum):
    NONE = ""
    METRES = " m"
    REAL_METRES = " real metres"  # whatever the scene's units are
    DEGREES = "°"


@dataclass(frozen=True, eq=False)
class Parameter:
    kind: Kind
    default: Any
    tip: str
    low: float = 0
    high: float = 1
    unit: Unit = Unit.NONE
    label: str = ""
    choices: tuple[tuple[str, str], ...] = ()  # name and tip; files store the position, so only ever append
    when: Callable[[Any], bool] | None = None  # whether it has any effect, given its group
    needs: Has = Has.NOTHING  # what a terrain must have for it to have one
    heading: str = ""  # starts a new block in the panel
    slider: tuple[float, float] | None = None  # what dragging covers, where typing may go further

    def title(self, name: str) -> str:
        return self.label or name.replace("_", " ").title()

    @staticmethod
    def choice_title(key: str) -> str:
        return SPELLINGS.get(key) or key.replace("_", " ").title()

    @property
    def allowed(self) -> str:
        span = f"from {self.low:.10g} to {self.high:.10g}{self.unit.value}"
        return {
            Kind.INTEGER: f"a whole number {span}",
            Kind.REAL: f"a number {span}",
            Kind.CHOICE: f"one of {', '.join(dict(self.choices))}",
            Kind.SWITCH: "true or false",
            Kind.COLOR: f'"#rrggbb" or three linear values {span}',
        }[self.kind]

    def checked(self, name: str, value: Any) -> Any:
        """The value as a plain, hashable Python value, or a ValueError naming the parameter."""
        if self.kind is Kind.REAL and self._in_range(value):
            return float(value)
        if self.kind is Kind.INTEGER and self._in_range(value) and (isinstance(value, Integral) or value % 1 == 0):
            return int(value)
        if self.kind is Kind.SWITCH and isinstance(value, bool | np.bool_):
            return bool(value)
        if self.kind is Kind.CHOICE and isinstance(value, str) and value.upper() in dict(self.choices):
            return value.upper()
        if self.kind is Kind.COLOR:
            if isinstance(value, str) and re.fullmatch("#[0-9a-fA-F]{6}", value):
                return linear_rgb(value)
            if isinstance(value, tuple | list) and len(value) == 3 and all(map(self._in_range, value)):
                return tuple(map(float, value))
        raise ValueError(f"{name} must be {self.allowed}, not {value!r:.60}")

    def _in_range(self, value: Any) -> bool:
        is_number = type(value) is float or (isinstance(value, Real) and not isinstance(value, bool))
        return is_number and bool(self.low <= value <= self.high)


@dataclass(frozen=True)
class View:
    """Another way to read and type one stored parameter, such as a height in metres for a ratio."""

    parameter: Parameter
    stored: str
    read: Callable[[Any], float]
    write: Callable[[Any, float], float]

    def __get__(self, group: Any, owner: type) -> float:
        return self.read(group)


def linear_rgb(code: str) -> Rgb:
    red, green, blue = (
        round(c / 12.92 if c <= 0.04045 else math.pow((c + 0.055) / 1.055, 2.4), 5)
        for c in (byte / 255 for byte in bytes.fromhex(code[1:]))
    )
    return red, green, blue


def _declare(parameter: Parameter) -> Any:
    return field(default=parameter.default, metadata={"parameter": parameter})


def integer(default: int, low: int, high: int, tip: str, **options: Any) -> Any:
    return _declare(Parameter(Kind.INTEGER, default, tip, low, high, **options))


def real(default: float, low: float, high: float, tip: str, **options: Any) -> Any:
    return _declare(Parameter(Kind.REAL, float(default), tip, low, high, **options))


def switch(default: bool, tip: str, **options: Any) -> Any:
    return _declare(Parameter(Kind.SWITCH, default, tip, **options))


def choice(choices: Mapping[str, str], tip: str, **options: Any) -> Any:
    """The first is the default."""
    return _declare(Parameter(Kind.CHOICE, next(iter(choices)), tip, choices=tuple(choices.items()), **options))


def color(code: str, tip: str, **options: Any) -> Any:
    return _declare(Parameter(Kind.COLOR, linear_rgb(code), tip, **options))


class _Hashed:
    """Groups key every cached stage, so each works out its hash once. A slot keeps that out of vars()."""

    __slots__ = ("_hash",)
    _hash: int

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **vars(self)), ()


@dataclass(frozen=True, kw_only=True)
class Group(_Hashed):
    """Checked, immutable parameters. A field whose default is a Group nests that group."""

    prefix: ClassVar[str] = ""
    section: ClassVar[str] = ""  # of the sidebar
    needs: ClassVar[Has] = Has.NOTHING  # as a parameter's

    def __init_subclass__(cls, root: bool = False, section: str = "", needs: Has = Has.NOTHING) -> None:
        cls.section, cls.needs = section, needs
        cls.__hash__ = _Hashed.__hash__  # type: ignore[method-assign]
        cls.prefix = "" if root else f"{cls.__name__.lower()}."

    def __post_init__(self) -> None:
        for name, parameter in parameters(type(self)).items():
            value = getattr(self, name)
            if value is not parameter.default:
                object.__setattr__(self, name, parameter.checked(self.prefix + name, value))
        for name, group in groups(type(self)).items():
            if type(value := getattr(self, name)) is not group:
                object.__setattr__(self, name, group().updated(value))
        object.__setattr__(self, "_hash", hash(tuple(vars(self).values())))

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """A copy with some values changed. Keys may be nested, or dotted as in "coast.warp"."""
        if not isinstance(changes, Mapping):
            where = self.prefix.rstrip(".") or "settings"
            raise ValueError(f"{where} must be a group of named values, not {changes!r:.60}")
        cls = type(self)
        values: dict[str, Any] = {}
        for key, value in changes.items():
            name, _, inner = str(key).partition(".")
            if name in groups(cls):
                values[name] = values.get(name, getattr(self, name)).updated({inner: value} if inner else value)
            elif key in parameters(cls):
                values[key] = value
            elif key not in views(cls):
                raise ValueError(self._unknown(str(key)))
        result = replace(self, **values)
        for name, view in views(cls).items():
            if name in changes:
                result = result._with_view(name, view, changes[name])
        return result

    def as_dict(self) -> dict[str, Any]:
        return {name: value.as_dict() if isinstance(value, Group) else value for name, value in vars(self).items()}

    def _with_view(self, name: str, view: View, value: Any) -> Self:
        stored = parameters(type(self))[view.stored]
        ends = sorted(view.read(replace(self, **{view.stored: end})) for end in (stored.low, stored.high))
        low, high = (float(f"{end:.9g}") for end in ends)
        value = replace(view.parameter, low=low, high=high).checked(self.prefix + name, value)
        changes: dict[str, Any] = {view.stored: min(max(view.write(self, value), stored.low), stored.high)}
        return replace(self, **changes)

    def _unknown(self, key: str) -> str:
        known = [*views(type(self)), *groups(type(self)), *(path for path, _ in walk(type(self)))]
        guesses = difflib.get_close_matches(key, known, n=1)
        hint = f"; did you mean '{self.prefix}{guesses[0]}'?" if guesses else ""
        return f"there is no parameter '{self.prefix}{key:.60}'{hint}"


def per_group(function: Callable[[type[Group]], T]) -> Callable[[type[Group]], T]:
    """functools.cache, whose own types do not accept a class as the key."""
    return cast("Callable[[type[Group]], T]", cache(function))


@per_group
def parameters(group: type[Group]) -> dict[str, Parameter]:
    return {each.name: each.metadata["parameter"] for each in fields(group) if each.metadata}


@per_group
def groups(group: type[Group]) -> dict[str, type[Group]]:
    return {each.name: type(each.default) for each in fields(group) if isinstance(each.default, Group)}


@per_group
def views(group: type[Group]) -> dict[str, View]:
    return {name: value for name, value in vars(group).items() if isinstance(value, View)}


def walk(group: type[Group]) -> Iterator[tuple[str, Parameter]]:
    """Every stored parameter with its dotted path."""
    yield from parameters(group).items()
    for name, inner in groups(group).items():
        yield from ((f"{name}.{path}", parameter) for path, parameter in walk(inner))

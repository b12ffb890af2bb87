"""Reads settings from a mesh's properties, and writes them there."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import bpy

from ...core.params.schema import Group, Kind, Parameter, Unit, groups, parameters, per_group
from ...core.params.settings import FORMAT_VERSION, Settings

_assigning = False


def stored(mesh: Any) -> Any:
    """The island properties of a mesh, or None if it is no island."""
    if isinstance(mesh, bpy.types.Mesh) and mesh.is_property_set("island"):
        island = getattr(mesh, "island")  # noqa: B009 - added at run time, so the stubs lack it
        return island if island.format_version else None
    return None


def to_blender(parameter: Parameter, value: Any) -> Any:
    return math.radians(value) if parameter.unit is Unit.DEGREES else value


@lru_cache(maxsize=512)
def _from_blender(parameter: Parameter, value: Any) -> Any:
    """Blender stores float32: round back to what was typed, so scripts and panel make the same island."""
    if parameter.kind is Kind.COLOR:
        return tuple(float(f"{channel:.6g}") for channel in value)
    if parameter.kind is Kind.REAL:
        return float(f"{math.degrees(value):.6g}" if parameter.unit is Unit.DEGREES else f"{value:.7g}")
    return value


@per_group
def _readers(group: type[Group]) -> list[tuple[str, bool]]:
    return [(name, parameter.kind is Kind.COLOR) for name, parameter in parameters(group).items()]


@lru_cache(maxsize=128)
def _checked(group: Any, values: tuple[Any, ...], inner: tuple[Group, ...]) -> Any:
    named = zip(parameters(group).items(), values, strict=True)
    own = {name: _from_blender(parameter, value) for (name, parameter), value in named}
    return group(**own, **dict(zip(groups(group), inner, strict=True)))


def read_group(properties: Any, group: Any) -> Any:
    values = [
        getattr(properties, name)[:] if is_color else getattr(properties, name) for name, is_color in _readers(group)
    ]
    inner = [read_group(getattr(properties, name), each) for name, each in groups(group).items()]
    return _checked(group, tuple(values), tuple(inner))


def read_settings(island: Any) -> Settings:
    settings: Settings = read_group(island, Settings)
    return settings


def is_assigning() -> bool:
    return _assigning


@contextmanager
def quietly() -> Iterator[None]:
    global _assigning
    _assigning = True
    try:
        yield
    finally:
        _assigning = False


def _write(properties: Any, group: Group) -> None:
    for name, parameter in parameters(type(group)).items():
        setattr(properties, name, to_blender(parameter, getattr(group, name)))
    for name in groups(type(group)):
        _write(getattr(properties, name), getattr(group, name))


def write_settings(island: Any, settings: Settings) -> None:
    """Assign every parameter without rebuilding. One never assigned would follow a later release's default."""
    with quietly():
        _write(island, settings)
    island.format_version, island.level_size = FORMAT_VERSION, settings.size


def scale_sea_level(island: Any) -> None:
    """With Size, as Height is, or a smaller island would drown."""
    if island.level_size != island.size and math.isfinite(island.size):
        with quietly():
            island.sea.level *= island.size / (island.level_size or island.size)
        island.level_size = island.size


def assign_all(properties: Any, group: type[Group]) -> None:
    """Gives parameters that a file lacks today's defaults for good."""
    with quietly():
        for name in parameters(group):
            if not properties.is_property_set(name):
                setattr(properties, name, getattr(properties, name))
    for name, inner in groups(group).items():
        assign_all(getattr(properties, name), inner)


def is_newer(mesh: Any) -> bool:
    """Whether a later release made it, which may have stored things that this one would lose."""
    return bool((island := stored(mesh)) and island.format_version > FORMAT_VERSION)

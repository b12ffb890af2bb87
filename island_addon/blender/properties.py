"""Property groups made from the settings' declarations, and the way between the two."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

import bpy

from ..core.inputs import Inputs
from ..core.schema import Group, Kind, Parameter, Unit, View, groups, parameters, per_group, views
from ..core.settings import FORMAT_VERSION, Settings

T = TypeVar("T")

_assigning = False


def stored(mesh: Any) -> Any:
    """The island properties of a mesh, or None if it is no island."""
    if isinstance(mesh, bpy.types.Mesh) and mesh.is_property_set("island"):
        island = getattr(mesh, "island")  # noqa: B009 - added at run time, so the stubs lack it
        return island if island.format_version else None
    return None


def _to_blender(parameter: Parameter, value: Any) -> Any:
    return math.radians(value) if parameter.unit is Unit.DEGREES else value


@lru_cache(maxsize=512)
def _from_blender(parameter: Parameter, value: Any) -> Any:
    """Blender stores float32: round back to what was typed, so scripts and panel make the same island."""
    if parameter.kind is Kind.COLOR:
        return tuple(float(f"{channel:.6g}") for channel in value)
    if parameter.kind is Kind.REAL:
        return float(f"{math.degrees(value):.6g}" if parameter.unit is Unit.DEGREES else f"{value:.7g}")
    return value


def _property(name: str, parameter: Parameter, **extra: Any) -> Any:
    options = {"name": parameter.title(name), "description": parameter.tip, "options": set(), **extra}
    options["default"] = _to_blender(parameter, parameter.default)
    if parameter.kind is Kind.CHOICE:
        items = [(key, parameter.choice_title(key), tip, number) for number, (key, tip) in enumerate(parameter.choices)]
        return bpy.props.EnumProperty(items=items, **options)
    if parameter.kind is Kind.SWITCH:
        return bpy.props.BoolProperty(**options)
    limits = parameter.low, parameter.high, *(parameter.slider or (parameter.low, parameter.high))
    for key, limit in zip(("min", "max", "soft_min", "soft_max"), limits, strict=True):
        options[key] = _to_blender(parameter, limit)
    if parameter.kind is Kind.INTEGER:
        return bpy.props.IntProperty(**options)
    if parameter.kind is Kind.COLOR:
        return bpy.props.FloatVectorProperty(subtype="COLOR", **options)
    subtypes: dict[Unit, Any] = {Unit.NONE: "FACTOR", Unit.METRES: "DISTANCE", Unit.DEGREES: "ANGLE"}
    subtype: Any = "NONE" if parameter.unit is Unit.NONE and parameter.low < 0 else subtypes[parameter.unit]
    return bpy.props.FloatProperty(subtype=subtype, precision=2, **options)


def _view_property(name: str, view: View) -> Any:
    def write(properties: Any, value: float) -> None:
        setattr(properties, view.stored, view.write(properties, value))

    return _property(name, view.parameter, get=view.read, set=write)


def property_classes(group: type[Group], on_change: Callable[[Any], None]) -> list[type]:
    """The classes to register; the last is the group's own."""

    def update(properties: Any, context: bpy.types.Context) -> None:
        if not _assigning:
            on_change(properties.id_data)

    classes: list[type] = []
    members = {name: _property(name, parameter, update=update) for name, parameter in parameters(group).items()}
    members |= {name: _view_property(name, view) for name, view in views(group).items()}
    for name, inner in groups(group).items():
        classes += property_classes(inner, on_change)
        members[name] = bpy.props.PointerProperty(type=classes[-1], description=inner.__doc__)
    if group is Settings:
        hidden: dict[str, Any] = {"options": {"HIDDEN"}}
        members |= {
            "format_version": bpy.props.IntProperty(description="0 on a mesh that is no island", **hidden),
            "built_from": bpy.props.StringProperty(description="Settings of the last finished build", **hidden),
            "checksums": bpy.props.StringProperty(description="Of the data last written, to notice edits", **hidden),
            "heightmap_data": bpy.props.PointerProperty(
                type=bpy.types.Mesh, description="Holds imported heights", **hidden
            ),
            "is_world": bpy.props.BoolProperty(description="An endless world, whose own mesh stays empty", **hidden),
            "follow": bpy.props.PointerProperty(
                type=bpy.types.Object,
                name="Follow",
                description="Chunks gather around this object. Without one, around the view, or the camera in a render",
            ),
            "built_inputs": bpy.props.StringProperty(
                description="Digest of the last build's guides and layers", **hidden
            ),
            "sculpting": bpy.props.PointerProperty(type=bpy.types.Mesh, description="Holds sculpted heights", **hidden),
            "painting": bpy.props.PointerProperty(type=bpy.types.Mesh, description="Holds painted colours", **hidden),
            "guide_owner": bpy.props.StringProperty(description="The object whose guides were last used", **hidden),
            "guide_size": bpy.props.FloatProperty(description="The size that the guides are scaled for", **hidden),
            "erosion_mask": bpy.props.StringProperty(
                name="Erosion Mask", description="Vertex group whose weights spare the land from erosion", update=update
            ),
            "previewing": bpy.props.BoolProperty(description="The mesh holds a coarse stand-in", **hidden),
        }
    return [*classes, type(f"Island{group.__name__}", (bpy.types.PropertyGroup,), {"__annotations__": members})]


def operator_options(group: type[Group], file_filter: str = "") -> Callable[[T], T]:
    """Gives an operator the group's parameters, and a file if it has a filter.

    Whole numbers are unbounded here, since Blender would clamp them where the group refuses them.
    """

    def decorate(operator: Any) -> Any:
        operator.group = group
        if file_filter:
            operator.__annotations__ |= {
                "filepath": bpy.props.StringProperty(subtype="FILE_PATH"),
                "filter_glob": bpy.props.StringProperty(default=file_filter, options={"HIDDEN"}),
                "check_existing": bpy.props.BoolProperty(default="export" in operator.bl_idname, options={"HIDDEN"}),
            }
        for name, each in parameters(group).items():
            if each.kind is Kind.INTEGER:
                each = replace(each, low=1 - 2**31, high=2**31 - 1, slider=each.slider or (each.low, each.high))
            operator.__annotations__[name] = _property(
                name, each, options={"SKIP_SAVE"} if name == "overwrite" else set()
            )
        return operator

    return decorate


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


@contextmanager
def _quietly() -> Iterator[None]:
    global _assigning
    _assigning = True
    try:
        yield
    finally:
        _assigning = False


def _write(properties: Any, group: Group) -> None:
    for name, parameter in parameters(type(group)).items():
        setattr(properties, name, _to_blender(parameter, getattr(group, name)))
    for name in groups(type(group)):
        _write(getattr(properties, name), getattr(group, name))


def write_settings(island: Any, settings: Settings) -> None:
    """Assign every parameter without rebuilding. One never assigned would follow a later release's default."""
    with _quietly():
        _write(island, settings)
    island.format_version = FORMAT_VERSION


@lru_cache(maxsize=128)
def _as_json(item: tuple[str, Any]) -> str:
    """Cached, since an edit changes one group of many."""
    return json.dumps(dict([item]), default=vars)[1:-1]


def record_build(island: Any, settings: Settings, inputs: Inputs) -> None:
    island.built_inputs = inputs.digest()
    island.built_from = "{" + ", ".join(map(_as_json, vars(settings).items())) + "}"
    island.previewing = False
    _recent_builds.clear()
    _recent_builds[island.built_from] = settings


_recent_builds: dict[str, Settings] = {}  # spares parsing what was just written


def built_settings(island: Any) -> Settings | None:
    """What the last finished build was made from. The sea is no part of a build, so it is today's."""
    if not (text := island.built_from):
        return None
    if text not in _recent_builds:
        _recent_builds[text] = Settings().updated(json.loads(text))
    built, sea = _recent_builds[text], read_group(island.sea, type(Settings.sea))
    return built if built.sea == sea else replace(built, sea=sea)


def is_current(island: Any, settings: Settings) -> bool:
    return not island.previewing and built_settings(island) == settings

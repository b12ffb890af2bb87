"""Blender properties made from the settings' declarations."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import bpy

from ...core.formats.options import HeightmapImport
from ...core.params.schema import Group, Kind, Parameter, Unit, View, groups, parameters, views
from ...core.params.settings import Settings
from ...core.scenery.viewpoints import Viewpoint
from ..shading import own_surfaces
from ..shading.ground import SURFACES
from .stored import is_assigning, scale_sea_level, to_blender

T = TypeVar("T")


def _property(name: str, parameter: Parameter, **extra: Any) -> Any:
    options = {"name": parameter.title(name), "description": parameter.tip, "options": set(), **extra}
    options["default"] = to_blender(parameter, parameter.default)
    if parameter.kind is Kind.CHOICE:
        items = [(key, parameter.choice_title(key), tip, number) for number, (key, tip) in enumerate(parameter.choices)]
        return bpy.props.EnumProperty(items=items, **options)
    if parameter.kind is Kind.SWITCH:
        return bpy.props.BoolProperty(**options)
    limits = parameter.low, parameter.high, *(parameter.slider or (parameter.low, parameter.high))
    for key, limit in zip(("min", "max", "soft_min", "soft_max"), limits, strict=True):
        options[key] = to_blender(parameter, limit)
    if parameter.kind is Kind.INTEGER:
        return bpy.props.IntProperty(**options)
    if parameter.kind is Kind.COLOR:
        return bpy.props.FloatVectorProperty(subtype="COLOR", **options)
    if parameter.unit is Unit.REAL_METRES:
        return bpy.props.FloatProperty(precision=0, step=10_000, **options)
    subtypes: dict[Unit, Any] = {Unit.NONE: "FACTOR", Unit.METRES: "DISTANCE", Unit.DEGREES: "ANGLE"}
    subtype: Any = "NONE" if parameter.unit is Unit.NONE and parameter.low < 0 else subtypes[parameter.unit]
    return bpy.props.FloatProperty(subtype=subtype, precision=2, **options)


def _view_property(name: str, view: View) -> Any:
    def write(properties: Any, value: float) -> None:
        setattr(properties, view.stored, view.write(properties, value))

    return _property(name, view.parameter, get=view.read, set=write)


def _material_slot(surface: str) -> Any:
    return bpy.props.PointerProperty(
        type=bpy.types.Material,
        name=surface,
        description="A material of yours in place of the built-in surface. Its textures repeat every 2 m of real size",
        poll=lambda _, material: own_surfaces.can_use(material),
        update=lambda properties, _: own_surfaces.compose(properties.id_data),
    )


def property_classes(group: type[Group], on_change: Callable[[Any], None]) -> list[type]:
    """The classes to register; the last is the group's own."""

    def update(properties: Any, context: bpy.types.Context) -> None:
        if not is_assigning():
            scale_sea_level(properties.id_data.island)
            on_change(properties.id_data)

    classes: list[type] = []
    members = {name: _property(name, parameter, update=update) for name, parameter in parameters(group).items()}
    members |= {name: _view_property(name, view) for name, view in views(group).items()}
    for name, inner in groups(group).items():
        classes += property_classes(inner, on_change)
        members[name] = bpy.props.PointerProperty(type=classes[-1], description=inner.__doc__)
    if group is Settings:
        link = {"object": bpy.props.PointerProperty(type=bpy.types.Object)}
        classes.append(type("IslandGuide", (bpy.types.PropertyGroup,), {"__annotations__": link}))
        guide = classes[-1]
        slots = {name.lower(): _material_slot(name) for name in SURFACES}
        classes.append(type("IslandOwnMaterials", (bpy.types.PropertyGroup,), {"__annotations__": slots}))
        hidden: dict[str, Any] = {"options": {"HIDDEN"}}
        members |= {
            "format_version": bpy.props.IntProperty(description="0 on a mesh that is no island", **hidden),
            "generator": bpy.props.IntProperty(default=1, description="The one that made the land", **hidden),
            "is_shaded": bpy.props.BoolProperty(description="Off while it has an earlier release's look", **hidden),
            "own_materials": bpy.props.PointerProperty(type=classes[-1], **hidden),
            "stored_land": bpy.props.PointerProperty(
                type=bpy.types.ID, description="Holds an earlier generator's land", **hidden
            ),
            "stored_from": bpy.props.StringProperty(description="What that land was made from", **hidden),
            "stored_generator": bpy.props.IntProperty(description="The one that made that land", **hidden),
            "built_from": bpy.props.StringProperty(description="Settings of the last finished build", **hidden),
            "checksums": bpy.props.StringProperty(description="Of the data last written, to notice edits", **hidden),
            "heightmap_data": bpy.props.PointerProperty(
                type=bpy.types.ID, description="Holds imported heights", **hidden
            ),
            "place": bpy.props.StringProperty(description="The coordinates of imported heights", **hidden),
            "is_world": bpy.props.BoolProperty(description="An endless world, whose own mesh stays empty", **hidden),
            "follow": bpy.props.PointerProperty(
                type=bpy.types.Object,
                name="Follow",
                description="Chunks gather around this object. Without one, around the view, or the camera in a render",
            ),
            "built_inputs": bpy.props.StringProperty(
                description="Digest of the last build's guides and layers", **hidden
            ),
            "sculpting": bpy.props.PointerProperty(type=bpy.types.ID, description="Holds sculpted heights", **hidden),
            "uplift": bpy.props.PointerProperty(
                type=bpy.types.ID, description="Holds sculpting that is eroded", **hidden
            ),
            "painting": bpy.props.PointerProperty(type=bpy.types.ID, description="Holds painted colours", **hidden),
            "finest": bpy.props.PointerProperty(
                type=bpy.types.ID, description="Holds weights and attributes from other resolutions", **hidden
            ),
            "own_resolution": bpy.props.IntVectorProperty(
                size=2, description="The resolution before a preset set its own, and that one", **hidden
            ),
            "guides": bpy.props.CollectionProperty(type=guide, description="So that appending brings them", **hidden),
            "level_size": bpy.props.FloatProperty(description="The size that the sea's level is scaled for", **hidden),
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
                name,
                each,
                options={"SKIP_SAVE"} if name == "overwrite" or group in {HeightmapImport, Viewpoint} else set(),
            )
        return operator

    return decorate

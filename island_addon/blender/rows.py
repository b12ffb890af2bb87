"""Draws a group of parameters, in the sidebar or the file browser."""

from typing import Any

from ..core.schema import Group, Kind, parameters, views


def draw_rows(layout: Any, values: Any, group: type[Group], skip: tuple[str, ...] = ()) -> None:
    column = layout.column(align=True)
    for name, parameter in parameters(group).items():
        if name in skip or (parameter.when and not parameter.when(values)):
            continue
        if parameter.heading:
            column = layout.column(align=True)
            column.label(text=parameter.heading)
        if parameter.kind is Kind.COLOR:
            row = column.split(factor=0.55, align=True)
            row.label(text=parameter.title(name))
            row.prop(values, name, text="")
        else:
            column.prop(values, name, **({"text": ""} if parameter.kind is Kind.CHOICE else {}))
    if views(group):
        column = layout.column(align=True)
        column.label(text="Roughness, in other terms")
        for name in views(group):
            column.prop(values, name)

"""Draws a group of parameters, in the sidebar or the file browser."""

from collections.abc import Mapping
from typing import Any

from ...core.params.schema import Kind, Parameter


def draw_rows(layout: Any, values: Any, shown: Mapping[str, Parameter], labelled: bool = False) -> None:
    """A menu has no label unless `labelled`, since its choices mostly say what it is for."""
    column = layout.column(align=True)
    for name, parameter in shown.items():
        if parameter.heading:
            column = layout.column(align=True)
            column.label(text=parameter.heading)
        if parameter.kind is Kind.COLOR or (labelled and parameter.kind is Kind.CHOICE):
            row = column.split(factor=0.55, align=True)
            row.label(text=parameter.title(name))
            row.prop(values, name, text="")
        else:
            column.prop(values, name, **({"text": ""} if parameter.kind is Kind.CHOICE else {}))

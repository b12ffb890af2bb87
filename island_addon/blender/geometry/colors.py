"""The colour attribute, in whichever form the user has converted it to, and the paint that they put on it."""

from typing import Any

import numpy as np

from ...core.handwork.painting import painted_by_hand, tint
from ...core.raster.grid import Field, Mask
from . import arrays

COLOR = "Color"
BASELINE = ".island_tint"  # what was last written, in brief
OUR_FORM = "FLOAT_COLOR", "POINT"
FORMS = {(data_type, domain) for data_type in ("FLOAT_COLOR", "BYTE_COLOR") for domain in ("POINT", "CORNER")}


def form_of(mesh: Any) -> tuple[str, str]:
    attribute = mesh.attributes.get(COLOR)
    return form if attribute and (form := (attribute.data_type, attribute.domain)) in FORMS else OUR_FORM


def read(mesh: Any) -> Field | None:
    """One colour for each vertex. None if there are none, or if the corners at a vertex differ."""
    if not (attribute := mesh.attributes.get(COLOR)) or (attribute.data_type, attribute.domain) not in FORMS:
        return None
    values = arrays.read(mesh, COLOR)
    if attribute.domain == "POINT":
        return values
    vertices, colors = arrays.read(mesh, ".corner_vert")[:, 0], np.zeros((len(mesh.vertices), 4), np.float32)
    colors[vertices] = values
    return colors if np.array_equal(colors[vertices], values) else None


def write(mesh: Any, colors: Field) -> dict[str, int]:
    """With their baseline. Returns the checksum of what is stored, if that is not what was given."""
    sums, form = {}, form_of(mesh)
    colors = colors.reshape(-1, 4)
    arrays.write(mesh, COLOR, colors if form[1] == "POINT" else colors[arrays.read(mesh, ".corner_vert")[:, 0]], *form)
    if form != OUR_FORM and (kept := read(mesh)) is not None:
        colors, sums = kept, {COLOR: arrays.checksum(arrays.read(mesh, COLOR))}
    arrays.write(mesh, BASELINE, tint(colors))
    return sums


def paint_on(mesh: Any, shape: tuple[int, ...]) -> tuple[Field, Mask] | None:
    """The colours on the grid, and where a brush changed them. None if that cannot be told."""
    if (colors := read(mesh)) is None or BASELINE not in mesh.attributes or not np.isfinite(colors).all():
        return None
    colors = colors.reshape(*shape, 4)
    return colors, painted_by_hand(arrays.read(mesh, BASELINE).reshape(shape), colors)

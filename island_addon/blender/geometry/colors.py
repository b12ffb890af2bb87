"""The colour attribute, in whichever form the user has converted it to, and the paint that they put on it."""

from typing import Any

import numpy as np

from ...core.handwork.painting import painted_by_hand, tint
from ...core.meshing.topology import Numbers
from ...core.raster.grid import Field, Mask
from . import arrays

COLOR = "Color"
BASELINE = ".island_tint"  # what was last written, in brief
KEYS = ".island_key"  # on facets: the vertex that colours each
OUR_FORM = "FLOAT_COLOR", "POINT"
FORMS = {(data_type, domain) for data_type in ("FLOAT_COLOR", "BYTE_COLOR") for domain in ("POINT", "CORNER")}


def form_of(mesh: Any) -> tuple[str, str]:
    """Colours that are on corners for the sake of facets return to the vertices with them."""
    attribute = mesh.attributes.get(COLOR)
    form = form if attribute and (form := (attribute.data_type, attribute.domain)) in FORMS else OUR_FORM
    return (form[0], "POINT") if KEYS in mesh.attributes else form


def _owners(mesh: Any) -> Numbers:
    """The vertex whose colour each corner shows."""
    if KEYS in mesh.attributes:
        return arrays.read(mesh, KEYS)[:, 0].repeat(len(mesh.loops) // len(mesh.polygons))
    return arrays.read(mesh, ".corner_vert")[:, 0]


def read(mesh: Any, may_be_painted: bool = True) -> Field | None:
    """One colour for each vertex. None if there are none, or if the corners at a smooth vertex differ."""
    if not (attribute := mesh.attributes.get(COLOR)) or (attribute.data_type, attribute.domain) not in FORMS:
        return None
    values = arrays.read(mesh, COLOR)
    if attribute.domain == "POINT":
        return values
    owners, colors = _owners(mesh), np.zeros((len(mesh.vertices), 4), np.float32)
    if KEYS in mesh.attributes:
        colors[arrays.read(mesh, ".corner_vert")[:, 0]] = values
    colors[owners] = values
    if KEYS not in mesh.attributes:
        return colors if np.array_equal(colors[owners], values) else None
    if may_be_painted and BASELINE in mesh.attributes:  # paint on any corner of a facet is paint on all of it
        change = np.abs(tint(values) - arrays.read(mesh, BASELINE)[owners, 0]).argsort(kind="stable")
        colors[owners[change]] = values[change]
    return colors


def write(mesh: Any, colors: Field, keys: Numbers | None = None) -> dict[str, int]:
    """With their baseline. `keys` name the vertex that colours each face.

    Returns the checksum of what is stored, if that is not what was given.
    """
    sums, form = {}, form_of(mesh)
    colors = colors.reshape(-1, 4)
    if keys is not None:
        form = form[0], "CORNER"
        arrays.write(mesh, KEYS, keys, "INT", "FACE")
    arrays.write(mesh, COLOR, colors if form[1] == "POINT" else colors[_owners(mesh)], *form)
    if form != OUR_FORM and (kept := read(mesh, may_be_painted=False)) is not None:
        colors, sums = kept, {COLOR: arrays.checksum(arrays.read(mesh, COLOR))}
    arrays.write(mesh, BASELINE, tint(colors))
    return sums


def paint_on(mesh: Any, shape: tuple[int, ...]) -> tuple[Field, Mask] | None:
    """The colours on the grid, and where a brush changed them. None if that cannot be told."""
    if (colors := read(mesh)) is None or BASELINE not in mesh.attributes or not np.isfinite(colors).all():
        return None
    colors = colors.reshape(*shape, 4)
    return colors, painted_by_hand(arrays.read(mesh, BASELINE).reshape(shape), colors)

"""What a ground shader needs at each vertex to choose a surface for each pixel.

The shader draws crisp surfaces in the palette's colours, and multiplies them by the vertex colour over `INK`. That
ratio carries all that the surfaces alone do not say: baked light, the palette's rarer colours, and paint, even wet.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..params.settings import Palette
from ..raster.grid import Field, bands
from .biomes import LAYERS, Cover
from .form import Form

BARE = "island_bare"  # the shares of rock, scree and sand
COVERED = "island_covered"  # of snow, forest and grass. What is left is soil
LAVA = "island_lava"
INK = "island_ink"  # the colour that those shares would blend to

TRIPLE = np.dtype((np.void, 12))  # three floats as one item, which numpy copies much faster


@lru_cache(maxsize=8)
def shader_palette(palette: Palette) -> Palette:
    """The colours that the shader draws with. EEVEE lets it read too few values for all of them."""
    red, green, blue = ((rock + scree) / 2 for rock, scree in zip(palette.cliff_rock, palette.scree, strict=True))
    return replace(palette, high_rock=(red, green, blue), marsh=palette.grass, snow=Palette.snow, lava=Palette.lava)


def unlit(form: Form) -> Field:
    return np.broadcast_to(np.float32(1), form.cells.shape)


def without_alpha(colors: Field) -> Field:
    return colors.view(np.dtype({"names": ["rgb"], "formats": [TRIPLE], "itemsize": 16}))["rgb"].copy().view(np.float32)


def surface_shares(form: Form, cover: Cover) -> tuple[Field, Field]:
    """`BARE` and `COVERED`. Under fresh water they are those of its banks, and the seabed is sand."""
    bare, covered = np.zeros((2, *form.window.shape, 3), np.float32)
    bare[..., 2] = 1
    for band in bands(len(form.cells), 3):
        share = dict(zip(LAYERS, cover.shares[:, band], strict=True))
        dry, high = 1 / (1.001 - share["fresh_water"]), 0.5 * share["high_rock"]
        for field, parts in (
            (bare, (share["cliff_rock"] + high, share["scree"] + high, share["sand"])),
            (covered, (share["snow"], share["forest"], share["grass"] + share["marsh"])),
        ):
            triples = np.empty((len(dry), 3), np.float32)
            for column, each in zip(triples.T, parts, strict=True):
                np.multiply(each, dry, out=column)
            field.view(TRIPLE).ravel()[form.cells[band]] = triples.view(TRIPLE).ravel()
    return bare, covered


def one_map(shares: Sequence[Field], number: int) -> Field:
    return shares[number]

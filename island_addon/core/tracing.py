"""Turns a generated island's coast and main ridges into guides, as [point, x y z] in metres."""

import numpy as np

from .engine.steps import finish
from .inputs import Inputs
from .params.settings import Settings
from .pipeline import build
from .raster.curves import evenly, shorelines
from .raster.filters import dilate, soften
from .raster.grid import REFERENCE, Field, Reals
from .raster.window import Window
from .sources.island.layout import lay_out
from .sources.island.ridges import walk


def _heights(settings: Settings, inputs: Inputs) -> Field:
    # A reef lies where the coast would be without it, and it is that line which a guide replaces.
    return finish(build(settings.updated({"landform.lagoon": 0}), inputs, REFERENCE)).heights


def traced_coast(settings: Settings, inputs: Inputs) -> list[Reals]:
    loops = [each for each in shorelines(_heights(settings, inputs)) if len(each) >= 12]
    outlines = (np.stack([each.real, each.imag, 0 * each.real], 1) for each in loops)
    return [evenly(each, 0.045, closed=True)[:-1] * settings.size for each in outlines]


def traced_ridges(settings: Settings, inputs: Inputs) -> list[Reals]:
    """They take the land's own heights, so that its summits and plains stay where they are."""
    form = settings.landform
    layout = lay_out(settings.seed, form.variety, form.elongation)
    main = next(walk(settings.seed, settings.ridges, layout, settings.coast.radius, form.plains))
    places = layout.stretched(np.linspace(main.starts, main.ends, 4, axis=1)) / 2
    tops = soften(dilate(_heights(settings, inputs), 4))
    heights = np.maximum(Window.centred(REFERENCE).at(tops, places), 0.2 * settings.height)
    return list(np.stack([places.real * settings.size, places.imag * settings.size, heights], -1))

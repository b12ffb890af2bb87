"""What a stored land was made from. As long as none of that changes, the land stays."""

import json
from dataclasses import replace
from typing import Any

import numpy as np

from .handwork.sculpting import lift_of
from .inputs import FEWEST_POINTS, Data, Inputs
from .params.relevance import effective
from .params.schema import groups
from .params.settings import Settings
from .raster.grid import Field
from .sources.kinds import source_of, traits_of

SHAPING = [name for name, group in groups(Settings).items() if group.section in {"Shape", "Erosion"}]
ROUNDING = 3e-5  # of the size; a guide's points move so much when it is rescaled


def describe(settings: Settings, inputs: Inputs) -> str:
    mask = inputs.erosion_mask if inputs.erosion_mask and inputs.erosion_mask.values.any() else None
    return json.dumps(
        {
            "settings": settings.as_dict(),
            "guides": {name: [line.values.tolist() for line in getattr(inputs, name)] for name in FEWEST_POINTS},
            "mask": mask and [mask.values.shape, mask.key[1].hex(), _outline(mask.values)],
            "uplift": [each.key[1].hex() for each in inputs.uplift],
        }
    )


def settings_of(origin: str) -> Settings:
    return Settings().updated(json.loads(origin)["settings"])


def still_holds(origin: str, settings: Settings, inputs: Inputs) -> bool:
    then, now, earlier = json.loads(origin), json.loads(describe(settings, inputs)), settings_of(origin)
    if _shaping(earlier, inputs) != _shaping(settings, inputs) or then["uplift"] != now["uplift"]:
        return False
    if then["mask"] != now["mask"] and not _is_regridded(then["mask"], now["mask"]):
        return False
    # The heights of an import, and so of its guides, do not scale with Size.
    scale = np.array([1, 1, earlier.size / settings.size if settings.mode == "HEIGHTMAP" else 1])
    return all(
        len(lines) == len(now["guides"][name])
        and all(
            np.shape(old) == np.shape(new) and np.allclose(old * scale, new, 0, ROUNDING * scale.max())
            for old, new in zip(lines, now["guides"][name], strict=True)
        )
        for name, lines in then["guides"].items()
    )


def _outline(weights: Field) -> list[float]:
    return [
        round(float(block.mean()), 3) for rows in np.array_split(weights, 2) for block in np.array_split(rows, 2, 1)
    ]


def _is_regridded(then: list[Any] | None, now: list[Any] | None) -> bool:
    """On another grid the weights are resampled, so only their outline can be compared."""
    return bool(then and now and then[0] != now[0] and np.allclose(then[2], now[2], 0, 0.1))


def _shaping(settings: Settings, inputs: Inputs) -> list[Any]:
    acting = effective(settings, traits_of(settings, guides=inputs.drawn))
    return [acting.seed, acting.mode, *(getattr(acting, name) for name in SHAPING)]


def as_stored(settings: Settings, inputs: Inputs, heights: Field, wetness: Field) -> tuple[Data, Data]:
    """A mesh's ground without its sculpting, which stays a layer, and its lakes. `heights` are in metres."""
    source = source_of(settings, replace(inputs, stored=None))
    ground = heights / np.float32(source.relief * settings.size) - np.float32(source.datum)
    fixed_size = settings.size if source.has_fixed_heights else 0
    for layer in inputs.sculpting:
        ground -= lift_of(layer, fixed_size, source.edges, heights.shape) * (1 / source.relief)
    is_level = np.zeros(heights.shape, np.bool_)
    for level, values in (is_level, heights), (is_level.T, heights.T):
        same = values[1:] == values[:-1]
        level[1:] |= same
        level[:-1] |= same
    return Data(ground, "the stored land"), Data(is_level & (wetness > 0.99) & (heights > 0), "its lakes")

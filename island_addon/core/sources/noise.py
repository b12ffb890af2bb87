"""The Detail group's random field, for the sources that use it."""

from ..engine.stages import stage
from ..fields import methods
from ..params.settings import Settings
from ..raster.grid import REFERENCE, Field


def detail_field(settings: Settings, features: int, tile: bool, side: int) -> Field:
    """Of deviation 1, and the same land at every size. `features` is about how many of its largest hills fit across."""
    detail = methods.without_amount(settings.detail)
    cost = 200 if detail.method == "CIRCULANT" or detail.warp else 28
    field, reference = (
        stage(methods.raw_field, cost * each**2)(settings.seed, detail, features, tile, each)
        for each in (side, REFERENCE)
    )
    return stage(methods.standardized, side**2)(field, reference)

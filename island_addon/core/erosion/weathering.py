"""Rain, then rockfall."""

import math

import numpy as np

from ..engine.steps import Steps
from ..params.settings import Erosion
from ..raster.arithmetic import positive
from ..raster.filters import soften
from ..raster.grid import Field
from ..raster.indexing import gather, indices_of
from .droplets import rain_on
from .thermal import crumble
from .valleys import Scale

MOST_DROPLETS = 50_000
FINEST_RAIN = 2500  # on a larger grid, so few would not show


def weather(
    heights: Field, erosion: Erosion, scale: Scale, relief: float, random: np.random.Generator
) -> Steps[tuple[Field, Field, Field]]:
    """Returns the heights, and the sediment and scree that were left on them."""
    yield 0
    dry = indices_of(heights > 0)
    sediment = np.zeros_like(heights)
    count = int(erosion.rain * min(0.5 * len(dry), MOST_DROPLETS))
    if count and len(heights) < FINEST_RAIN:
        rows, columns = np.divmod(gather(dry, np.sort(random.integers(0, len(dry), count))), len(heights))
        starts = (columns + 1j * rows + random.uniform(-0.5, 0.5, 2 * count).view(complex)).astype(np.complex64)
        change = soften(rain_on(heights, starts, erosion, typical_drop=3 * scale.peak / scale.cells).change)
        heights, sediment = heights + change, positive(change)
    yield 0.6
    talus = math.tan(math.radians(erosion.talus_angle)) * scale.peak / relief / (scale.cells - 1)
    settled = crumble(heights, talus, erosion.scree) if erosion.scree else heights
    return settled, sediment, positive(settled - heights)

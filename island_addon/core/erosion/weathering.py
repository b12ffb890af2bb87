"""Rain, then rockfall."""

import math

import numpy as np

from ..fields.patterns import pattern
from ..params.settings import Erosion
from ..raster.arithmetic import positive
from ..raster.filters import dilate, soften
from ..raster.grid import Field
from ..raster.indexing import gather, indices_of
from ..state import Domain
from .droplets import LIFETIME, rain_on
from .thermal import crumble

WHITE = 0, 8, 2


def weather(seed: int, erosion: Erosion, relief: float, domain: Domain, ground: Field) -> tuple[Field, Field]:
    """Returns the ground, and the thickness of the scree on it."""
    window, edges = domain.window, domain.edges
    padded = edges.padded(ground, LIFETIME)
    lowest = -dilate(-padded, 3)  # rain digs no moat at the foot of a wall
    if erosion.rain:
        # The droplets are always the same, so that more rain only does more of the same.
        luck = edges.padded(pattern(seed, "rain", window, edges, WHITE), LIFETIME)
        cells = indices_of((luck > 0.7) & (padded > 0))
        rows, columns = np.divmod(cells, padded.shape[1])
        starts = (columns + 1j * rows + 0.4 * np.exp(100j * gather(luck, cells))).astype(np.complex64)
        padded = padded + soften(rain_on(padded, starts, erosion, typical_drop=3 / window.cells).change, 3) * (
            1.2 * erosion.rain
        )
    padded = np.maximum(padded, lowest)
    talus = math.tan(math.radians(erosion.talus_angle)) / (relief * window.cells)
    settled = crumble(padded, talus, erosion.scree)
    return edges.cropped(settled, LIFETIME), edges.cropped(positive(settled - padded), LIFETIME)

from functools import lru_cache

import numpy as np

from island_addon import Settings, generate

PLACE = 2.5 * (np.linspace(-1, 1, 128) + 1j * np.linspace(-1, 1, 128)[:, None])


def degrees(heights, size):
    return np.degrees(np.arctan(np.hypot(*np.gradient(heights, size / (len(heights) - 1)))))


def island(seed, **changes):
    return _generated(Settings(seed=seed, size=4000, resolution=1024).updated(changes))


_generated = lru_cache(maxsize=3)(generate)

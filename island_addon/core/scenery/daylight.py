"""The light and air at an hour of the day. Sun, sky and haze all come from here, so they agree.

Colours are linear, and exposed for the Standard view transform as a camera would be: dusk is darker than noon, but
by far less than in nature.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..params.settings import Settings, Sky
from ..raster.grid import Reals

NOON = math.radians(62)  # the sun's height then
# By the sun's height in degrees: its light (or the moon's), the zenith, and the horizon away from it and under it.
LIGHT = {
    -14: ((0.2, 0.28, 0.45), (0.003, 0.007, 0.022), (0.014, 0.024, 0.05), (0.02, 0.032, 0.06)),
    -6: ((0, 0, 0), (0.025, 0.045, 0.13), (0.09, 0.09, 0.18), (0.34, 0.17, 0.12)),
    -1: ((0, 0, 0), (0.06, 0.1, 0.25), (0.32, 0.25, 0.33), (1.1, 0.42, 0.16)),
    3: ((5.2, 2.3, 0.7), (0.09, 0.15, 0.33), (0.52, 0.43, 0.45), (1.4, 0.7, 0.3)),
    11: ((6.6, 4.4, 2.3), (0.07, 0.17, 0.36), (0.6, 0.62, 0.62), (1.2, 0.9, 0.58)),
    28: ((4.9, 4.45, 3.8), (0.055, 0.19, 0.46), (0.52, 0.68, 0.8), (0.82, 0.85, 0.88)),
    60: ((3.8, 3.65, 3.4), (0.05, 0.19, 0.5), (0.5, 0.68, 0.83), (0.66, 0.76, 0.88)),
}
CLEAREST = 42_000  # metres of air at sea level that let 1/e of the light through
MOODS = {
    "CLEAR_NOON": Sky(time=12.5, haze=0.12, clouds=0.08),
    "AFTERNOON": Sky(),
    "GOLDEN_HOUR": Sky(time=17.25, haze=0.36, clouds=0.32),
    "OVERCAST": Sky(time=13.5, haze=0.46, clouds=0.97),
    "MISTY_DAWN": Sky(time=6.55, haze=0.76, clouds=0.22),
}


class Daylight(NamedTuple):
    toward_sun: Reals  # a unit vector; at night, toward the moon
    sun: Reals  # irradiance
    sun_width: float  # radians; clouds widen it, and so soften the shadows
    zenith: Reals
    horizon: Reals
    glow: Reals  # the horizon under the sun
    cloud_light: Reals
    cloud_shade: Reals
    haze: float  # extinction in each metre, at sea level
    mist: float  # the same for a thin layer over the sea


def with_mood(settings: Settings, mood: str) -> Settings:
    """The sun keeps its bearing, which belongs to the composition."""
    return replace(settings, sky=replace(MOODS[mood], bearing=settings.sky.bearing))


def sun_height(time: float) -> float:
    """In radians, on a day as long as its night."""
    return math.asin(math.sin(NOON) * math.sin(math.pi * (time - 6) / 12))


def daylight(sky: Sky) -> Daylight:
    height, bearing = sun_height(sky.time), math.radians(sky.bearing)
    table = np.array(list(LIGHT.values())).reshape(len(LIGHT), -1)
    row = [np.interp(math.degrees(height), list(LIGHT), column) for column in table.T]
    sun, zenith, horizon, glow = np.reshape(row, (4, 3))
    overcast, misty = float(np.interp(sky.clouds, (0.62, 0.97), (0, 1))), float(np.interp(sky.haze, (0.5, 1), (0, 1)))

    grey = np.array([0.96, 1, 1.07]) * (0.75 * horizon + 0.25 * glow).mean()
    zenith += (horizon - zenith) * 0.6 * sky.haze**2
    cloud_light = 0.155 * sun + 0.35 * horizon + 0.08 * glow
    cloud_shade = 0.42 * horizon + 0.35 * zenith + 0.1 * grey + 0.015 * sun
    lifted = max(abs(height), math.radians(1))
    toward = math.sin(bearing) * math.cos(lifted), math.cos(bearing) * math.cos(lifted), math.sin(lifted)
    return Daylight(
        toward_sun=np.array(toward),
        sun=sun * (1 - 0.72 * overcast) * (1 - 0.35 * misty),
        sun_width=math.radians(0.8 + 45 * overcast**2 + 4 * misty),
        zenith=zenith + (grey - zenith) * overcast,
        horizon=horizon + (0.92 * grey - horizon) * overcast,
        glow=glow + (grey - glow) * 0.85 * overcast,
        cloud_light=cloud_light + (1.25 * grey - cloud_light) * overcast,
        cloud_shade=cloud_shade + (0.68 * grey - cloud_shade) * overcast,
        haze=min(1, 10 * sky.haze) * 2 ** (5.5 * min(sky.haze, 0.3 + 0.4 * sky.haze)) / CLEAREST,
        mist=misty**2 / 450,
    )

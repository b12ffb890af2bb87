"""The sky and the haze. Both read the world's custom properties, so under a world of the user's there is no haze."""

from typing import Any

from ...core.params.settings import Sky
from ...core.scenery.daylight import Daylight
from ..parts import blocks
from .nodes import Wire
from .place import clock, place
from .shader import Shader, node_group
from .uniforms import Values

COLORS = "toward_sun", "sun", "zenith", "horizon", "glow", "cloud_light", "cloud_shade"
AIR = "island_air"  # the extinction of haze and of mist, and the cloud cover
HAZE_HEIGHT, MIST_HEIGHT = 600, 55  # metres over which each thins to 1/e


def world_values(sky: Sky, light: Daylight) -> Values:
    colors: Values = {f"island_{name}": getattr(light, name).tolist() for name in COLORS}
    return colors | {AIR: [light.haze, light.mist, sky.clouds]}


def _value(tree: Shader, name: str) -> Wire:
    return tree.attribute(f"island_{name}", "VIEW_LAYER")["Vector"]


def _horizon(tree: Shader, sunward: Wire) -> Wire:
    """`sunward` is the cosine of the angle to the sun."""
    return (sunward.ramp(-0.6, 1) ** 3).mix(_value(tree, "horizon"), _value(tree, "glow"))


def _thickness(tree: Shader, low: Wire, rise: Wire, scale_height: float) -> Wire:
    """The mean density along a straight line through air that thins exponentially."""
    span = rise / scale_height + 0.01
    return tree.math("EXPONENT", low / -scale_height) * (1 - tree.math("EXPONENT", span * -1)) / span


@node_group("Island Haze")
def haze(tree: Shader) -> None:
    """Veils a surface by the air between it and the eye"""
    surface, here = tree.inputs(Shader="shader")[0], tree.use(place())
    with tree.frame("Air along the line of sight"):
        height, climb = here["Position"].split()[2].at_least(0), here["To Eye"].split()[2]
        low, rise = height + climb.at_most(0), tree.math("ABSOLUTE", climb)
        # The Earth's curve hides the sea beyond the horizon, which therefore stays a line.
        reach = here["To Eye"].length().at_most(tree.math("SQRT", rise + 30) * 2500 + height * 1000)
        dense, misty, _ = tree.attribute(AIR, "VIEW_LAYER")["Vector"].split()
        dense = dense * tree.geometry["Incoming"].split()[2].ramp(0.1, 0.45, 1, 0.4)  # the view from above stays crisp
        mist = misty * _thickness(tree, low, rise, MIST_HEIGHT) * reach
        veil = 1 - tree.math("EXPONENT", (dense * _thickness(tree, low, rise, HAZE_HEIGHT) * reach + mist) * -1)
    with tree.frame("A thin veil is blue, and a thick one is the horizon"):
        horizon = _horizon(tree, tree.geometry["Incoming"].dot(_value(tree, "toward_sun")) * -1)
        color = (veil + mist).ramp(0, 0.9, 0.6, 0).mix(horizon, _value(tree, "zenith") * 1.15)
    tree.outputs(Shader=veil.mix(surface, tree.add("ShaderNodeEmission", {"Color": color})[0]))


@node_group("Island Cloud Shadows")
def cloud_shadows(tree: Shader) -> None:
    """A factor on the ground's colour. It spares the foreground, where other objects would stand in the sun"""
    given, cover = tree.inputs(Position="vector", Pixel="float"), tree.attribute(AIR, "VIEW_LAYER")["Vector"].split()[2]
    drift = tree.use(clock())[0] * (6, 1.5, 0) + _value(tree, "toward_sun") * 7000
    shade = (tree.noise(given[0] + drift, 1100, 2, 0.5, 2) + cover.ramp(0, 1, -0.62, 0.6)).ramp(0, 0.16)
    shade = shade * cover.ramp(0, 0.1) * cover.ramp(0.9, 0.6) * given[1].ramp(0.1, 0.4)
    tree.outputs(Light=shade.mix(1, (0.4, 0.45, 0.55)))


def make_sky(name: str) -> Any:
    world = blocks.new("worlds", name)
    tree: Shader = Shader.of(world)
    way, toward_sun = tree.add("ShaderNodeTexCoord")["Generated"].unit(), _value(tree, "toward_sun")
    dense, misty, cover = tree.attribute(AIR, "VIEW_LAYER")["Vector"].split()
    with tree.frame("Clear sky"):
        up, sunward = way.split()[2].at_least(0), way.dot(toward_sun)
        horizon, sun = _horizon(tree, sunward), _value(tree, "sun")
        low = tree.math("EXPONENT", up * dense.ramp(0, 2.6e-4, -8, -3.6)) * 0.8 + up.ramp(0, 0.7, 0.2, 0)
        near_sun = sunward.at_least(0)
        aureole = near_sun**14 * 0.025 + near_sun**250 * 0.08
        smooth = low.mix(_value(tree, "zenith"), horizon)
        clear = smooth + sun * aureole
        disc = sunward.ramp(0.9999, 0.99997, 0, 6) * tree.add("ShaderNodeLightPath")["Is Camera Ray"]
    with tree.frame("Clouds, as slices from their tops down to their bases"):
        drift = tree.use(clock())[0] * (0.004, 0.001, 0) + toward_sun * (5, 5, 0)  # each hour has other clouds
        overhead = way * (1, 1, 0) / (up + 0.09)
        puffs = tree.noise(
            tree.vector(*(way * (1, 1, 0)).split()[:2], tree.math("SQRT", up + 0.02)) + drift * 0.1, 0.075, 5, 0.6
        )
        gathering = tree.noise(overhead + drift, 3.1, dimensions=2) * 0.4 + cover.ramp(0, 1, -0.85, 1.05) + puffs * 0.32
        light, shade, clouded = _value(tree, "cloud_light"), _value(tree, "cloud_shade"), clear + sun * disc
        shown = up.ramp(0.005, 0.09) * cover.ramp(0, 0.05)
        for rise in 1, 0.66, 0.33, 0:
            density = (
                tree.noise(overhead * (puffs * 0.05 + 1 + 0.13 * rise) + drift, 0.95, 1 if rise else 3, 0.55, 2) * 0.75
                + gathering
                - 0.3 * rise**2
            )
            lit = density.ramp(0, 0.8, 0.62 + 0.38 * rise, rise**0.5 * 0.8 + 0.1) - puffs * 0.3
            clouded = (density.ramp(0, 0.2) * shown).mix(clouded, lit.mix(shade, light) + sun * aureole)
    with tree.frame("Haze in front of both"):
        veil = 1 - tree.math("EXPONENT", (dense * -400 - misty * MIST_HEIGHT) / (up + 0.003))
        color = veil.mix(clouded, horizon + sun * aureole)
    with tree.frame("The light on the land needs only the clouds' average"):
        average = (cover * 0.9).mix(smooth, (_value(tree, "cloud_light") + _value(tree, "cloud_shade")) * 0.5)
        seen, lighting = (tree.add("ShaderNodeBackground", {"Color": each})[0] for each in (color, average))
    tree.add("ShaderNodeOutputWorld", {0: tree.add("ShaderNodeLightPath")["Is Diffuse Ray"].mix(seen, lighting)})
    tree.lay_out()
    # The sky is smooth, so bounced rays find it well enough, and every shadow ray can go to the sun.
    world.cycles.sampling_method = "NONE"
    return world

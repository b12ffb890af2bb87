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
HAZE_HEIGHT, MIST_HEIGHT = 1600, 55  # metres over which each thins to 1/e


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
        mist = misty * _thickness(tree, low, rise, MIST_HEIGHT) * reach
        veil = 1 - tree.math("EXPONENT", (dense * _thickness(tree, low, rise, HAZE_HEIGHT) * reach + mist) * -1)
    with tree.frame("A thin veil is blue, and a thick one is the horizon"):
        horizon = _horizon(tree, tree.geometry["Incoming"].dot(_value(tree, "toward_sun")) * -1)
        color = (veil + mist).ramp(0, 0.9, 0.6, 0).mix(horizon, _value(tree, "zenith") * 1.15)
    veil = veil * (1 - tree.add("ShaderNodeLightPath")["Is Diffuse Ray"])
    tree.outputs(Shader=veil.mix(surface, tree.add("ShaderNodeEmission", {"Color": color})[0]))


def make_sky(name: str) -> Any:
    world = blocks.new("worlds", name)
    tree: Shader = Shader.of(world)
    way, toward_sun = tree.add("ShaderNodeTexCoord")["Generated"].unit(), _value(tree, "toward_sun")
    dense, misty, cover = tree.attribute(AIR, "VIEW_LAYER")["Vector"].split()
    with tree.frame("Clear sky"):
        up, sunward = way.split()[2].at_least(0), way.dot(toward_sun)
        horizon, sun = _horizon(tree, sunward), _value(tree, "sun")
        low = tree.math("EXPONENT", up * dense.ramp(0, 1e-4, -8, -3.6)) * 0.8 + up.ramp(0, 0.7, 0.2, 0)
        near_sun = sunward.at_least(0)
        aureole = near_sun**14 * 0.025 + near_sun**250 * 0.08
        clear = low.mix(_value(tree, "zenith"), horizon) + sun * aureole
        disc = sunward.ramp(0.9999, 0.99997, 0, 6) * tree.add("ShaderNodeLightPath")["Is Camera Ray"]
    with tree.frame("Clouds"):
        drift = tree.use(clock())[0] * (0.004, 0.001, 0)
        overhead = way * (1, 1, 0) / (up + 0.11) + drift + (3, 7, 0)
        gathering = tree.noise(overhead, 2.6, 0, dimensions=2) * 0.45 + cover.ramp(0, 1, -0.95, 0.95)
        density = tree.noise(overhead, 0.8, 6, 0.56, 2) * 0.75 + gathering
        # A cloud is bright where there is less of it toward the sun, and toward the zenith, where its top shows.
        beside = overhead * 0.955 + toward_sun * 0.09
        lit = (density - tree.noise(beside, 0.8, 2, 0.5, 2) * 0.75 - gathering) * 1.1 + density.ramp(0, 0.9, 0.85, 0.3)
        cloud = lit.ramp(0, 1).mix(_value(tree, "cloud_shade"), _value(tree, "cloud_light")) + sun * aureole
        opacity = density.ramp(0, 0.34) * up.ramp(0.005, 0.1) * cover.ramp(0, 0.05)
    with tree.frame("Haze in front of both"):
        veil = 1 - tree.math("EXPONENT", (dense * -900 - misty * MIST_HEIGHT) / (up + 0.003))
        color = veil.mix(opacity.mix(clear + sun * disc, cloud), horizon + sun * aureole)
    tree.add("ShaderNodeOutputWorld", {0: tree.add("ShaderNodeBackground", {"Color": color})[0]})
    tree.lay_out()
    # The sky is smooth, and Cycles would take longer over a fine map of it than over a small picture.
    world.cycles.sampling_method, world.cycles.sample_map_resolution = "MANUAL", 128
    return world

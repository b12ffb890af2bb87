"""The shaders of the sea, and of rivers and lakes.

Water is a Fresnel mix of a mirror and a body, which is as opaque as it is deep. Nothing refracts, so light reaches
the bed without the noise of caustics.
"""

import math

from ...core.tuning import Shore
from . import uniforms
from .air import haze
from .nodes import Wire
from .place import clock, place
from .shader import Shader, node_group

# Attributes of the vertices, in widths of the terrain.
DEPTH = "island_depth"
SHORE_DISTANCE = "shore_distance"
FLOW = "island_flow"
RAPIDS = "rapids"
GRAVITY = 9.81
FOAM = 0.66, 0.69, 0.7


def _slope(tree: Shader, at: Wire, metres: float, octaves: Wire, roughness: float, step: Wire) -> tuple[Wire, Wire]:
    """Of noise whose third axis is time, with its height."""
    here, east, north = (
        tree.noise(each, metres, octaves, roughness) for each in (at, at + step * (1, 0, 0), at + step * (0, 1, 0))
    )
    return tree.vector(here - east, here - north, 0) * (metres / step), here


@node_group("Island Water")
def water(tree: Shader) -> None:
    """A water surface, from its colour, depth, normal and foam"""
    given = tree.inputs(Color="color", Opacity="float", Normal="vector", Roughness="float", Foam="float")
    color, opacity, roughness, foam = (given[name] for name in ("Color", "Opacity", "Roughness", "Foam"))
    normal, clear = tree.turned(given["Normal"], "OBJECT", "WORLD"), tree.add("ShaderNodeBsdfTransparent")[0]
    with tree.frame("A slope that leans far from the eye is hidden behind its own crest"):
        to_eye = tree.geometry["Incoming"]
        back = (to_eye * (1, 1, 0)).unit()
        hidden = (to_eye.split()[2].at_least(0) * -0.3 - normal.dot(back)).at_least(0)
        normal = (normal + back * (hidden * 1.7)).unit()
    # Schlick's approximation, which unlike the Fresnel node has no total reflection from below.
    mirrored = (1 - tree.math("ABSOLUTE", normal.dot(to_eye))) ** 5 * 0.95 + 0.02
    # Nothing bends a low ray down to the bed, so it would show what lies far beyond.
    opacity = opacity.at_least(to_eye.dot(tree.geometry["Normal"]).ramp(0.07, 0.02) * opacity.ramp(0, 0.08))
    shader = mirrored.mix(opacity.mix(clear, tree.diffuse(color)), tree.glossy(roughness, normal))
    tree.outputs(Shader=foam.mix(shader, tree.diffuse(FOAM)))


def _for_each_ray(tree: Shader, shader: Wire, color: Wire, absent: Wire | float = 0) -> Wire:
    with tree.frame("Facets get a calm mirror over the vertex colour"):
        stylised, clear = tree.attribute(uniforms.STYLISED, "OBJECT")["Fac"], tree.add("ShaderNodeBsdfTransparent")[0]
        calm = tree.use(water(), {"Color": color, "Opacity": 1, "Normal": (0, 0, 1), "Roughness": 0.12})[0]
        veiled = tree.use(haze(), {0: stylised.mix(shader, calm)})[0]
        veiled = absent.mix(veiled, clear) if isinstance(absent, Wire) else veiled
    with tree.frame("Light passes to the bed, and bounced light needs only the vertex colour"):
        path = tree.add("ShaderNodeLightPath")
        passes = path["Is Shadow Ray"].at_least(tree.geometry["Backfacing"] * (1 - path["Is Camera Ray"]))
        return passes.mix(path["Is Diffuse Ray"].mix(veiled, tree.diffuse(color)), clear)


@node_group("Island Waves")
def waves(tree: Shader) -> None:
    """Swell and wind waves at their true size and speed"""
    given = tree.inputs(Position="vector", To_Eye="vector", Pixel="float", Swell="float", Wind="float")
    position, to_eye, pixel, swell, wind = (given[number] for number in range(5))
    seconds, level = tree.use(clock())[0], position * (1, 1, 0)
    with tree.frame("Swell"):
        wander, gusts = tree.noise(level, 150, 1, 0.5, 2), tree.noise(level * (0.5, 1, 0), 420, 3, 0.6, 2)
        slope: Wire | tuple[int, ...] = (0, 0, 1)
        for length, bearing, bend in (61, 0.35, 7), (27, -0.3, -11):
            number, way = math.tau / length, (math.cos(bearing), math.sin(bearing), 0)
            phase = position.dot(way) * number - seconds * math.sqrt(GRAVITY * number) + wander * bend + gusts * 9
            slope = tree.math("SINE", phase) * swell * (wander * (bend / 150) + 0.05) * way + slope
    with tree.frame("Wind waves"):
        at = level * (1, 0.55, 0) + seconds * (-1.3, 0, 1.1)
        chop, crests = _slope(tree, at, 7, tree.octaves(7, pixel, 5), 0.5, pixel * 0.3 + 0.01)
        strength = wind * gusts.ramp(-0.7, 0.7, 0.55, 1.35)
        # From low down, the waves' near sides hide their far sides.
        facing = (to_eye * (1, 1, 0)).unit() * (strength * pixel.ramp(0, 0.5, 0.02, 0.17))
        normal = chop * (strength * 0.13) * (1, 0.7, 0) + facing + slope
    caps = (crests + gusts * 0.25 + wind.ramp(0.5, 1, -0.4, 0.32)).ramp(0.85, 1.05) * wind.ramp(0.55, 0.7)
    tree.outputs(Normal=normal, Roughness=pixel.ramp(0, 2.5, 0.16, 0.5) * strength.ramp(0, 0.6, 0.1, 0.7), Caps=caps)


@node_group("Island Surf")
def surf(tree: Shader) -> None:
    """Breakers that run to the shore, and the foam that they leave"""
    given = tree.inputs(Position="vector", Pixel="float", Depth="float", Distance="float", Surf="float", Rim="float")
    position, pixel, depth, distance, amount, rim = (given[number] for number in range(6))
    seconds = tree.use(clock())[0]
    with tree.frame("Breakers"):
        wander = tree.noise(position, 55, 2, 0.5, 2)
        age = tree.math("FRACT", tree.math("SQRT", distance.at_least(0) + 3) * 0.42 + seconds / 8 + wander * 0.7)
        breaker = age.ramp(0, 0.04) * age.ramp(0.75, 0.04) ** 2
        zone = (distance / (amount * 110 + 1) - wander * 0.5).ramp(1, 0.1) * depth.ramp(9, 3) * depth.ramp(-9, -2)
        churn = zone * (breaker * distance.ramp(0, 12, 0.4, 0.8) + distance.ramp(14, 0, 0.14, 0.3))
        churn = churn.at_least(rim**3 * 0.85) * amount.ramp(0, 0.3)
    with tree.frame("Lace"):
        at = position * (1, 1, 0) + seconds * (0, 0, 0.5)
        lace = tree.math("ABSOLUTE", tree.noise(at, 2.2, tree.octaves(2.2, pixel, 7), 0.8))
        # From afar and low down, the breakers' fronts hide the water between them.
        fronts = pixel.ramp(0.03, 0.15) * tree.geometry["Incoming"].split()[2].ramp(0.1, 0.03) * (wander + 0.5)
        foam = (churn * (churn * 1.25 + fronts * 1.6) - lace).ramp(-0.08, 0.85) ** 0.75 * churn.ramp(0.03, 0.35)
    tree.outputs(Foam=foam)


def sea(tree: Shader, color: Wire) -> Wire:
    here, stored = tree.use(place()), tree.attribute(uniforms.WAVES, "OBJECT")
    width = tree.attribute(uniforms.WIDTH, "OBJECT")["Fac"]
    swell, wind, amount = stored["Vector"].split()
    spot = {name: here[name] for name in ("Position", "Pixel")}
    with tree.frame("Depth"):
        share = tree.attribute(DEPTH)["Fac"]
        depth, distance = share * width, tree.attribute(SHORE_DISTANCE)["Fac"] * width
        # The open sea has no bed beyond the grid, so it is opaque at any size.
        murk = 1 - 0.37 ** (depth.at_least(0) / 25 ** stored["Alpha"])
        opacity = (murk * 1.03).at_least(share.ramp(0.05 * Shore.SEA_DEPTH, 0.6 * Shore.SEA_DEPTH))
    moved = tree.use(
        waves(),
        spot | {"To Eye": here["To Eye"], "Swell": swell * depth.ramp(0.2, 2), "Wind": wind * depth.ramp(0, 4, 0.3, 1)},
    )
    foam = tree.use(surf(), spot | {"Depth": depth, "Distance": distance, "Surf": amount})[0].at_least(moved["Caps"])
    with tree.frame("Weed and reefs darken the shelf"):
        reefs = tree.noise(here["Position"], 130, tree.octaves(130, here["Pixel"], 4), 0.68, 2).ramp(0, 0.45)
        reefs = (
            reefs
            * share.ramp(0.02 * Shore.SEA_DEPTH, 0.1 * Shore.SEA_DEPTH)
            * share.ramp(0.8 * Shore.SEA_DEPTH, 0.3 * Shore.SEA_DEPTH)
        )
    inputs = {
        "Color": color * reefs.mix(0.78, (0.55, 0.42, 0.47)),
        "Opacity": opacity,
        "Normal": moved["Normal"],
        "Roughness": moved["Roughness"],
    }
    return _for_each_ray(tree, tree.use(water(), inputs | {"Foam": foam})[0], color)


@node_group("Island Current")
def current(tree: Shader) -> None:
    """Ripples that a river carries along, white water on its rapids and falls, and a breeze on lakes"""
    given = tree.inputs(Flow="vector", Running="float", Pixel="float", Rapids="float", Current="float")
    flow, running, pixel, rapids, speed = (given[number] for number in range(5))
    seconds = tree.use(clock())[0]
    with tree.frame("Ripples"):
        carried = flow - tree.vector(seconds * running * speed * 3, 0, seconds * -0.5)
        ripples, _ = _slope(tree, carried, 1.1, tree.octaves(1.1, pixel, 3), 0.55, pixel * 0.3 + 0.01)
        drops = tree.noise(flow * (1, 0.4, 0), 16, 1, 0.6, 2)  # they stay where they are, with pools between them
        breeze = tree.noise(flow, 45, 2, 0.5, 2).ramp(-0.2, 0.5, 0.004, 0.025)
        strength = breeze + running * speed * (0.018 + rapids * pixel.ramp(0.5, 0.03, 0.03, 0.14)) * drops.ramp(
            -0.5, 0.5, 0.4, 1.6
        )
    with tree.frame("White water"):
        streaks = tree.noise(carried * (0.45, 1, 2), 1.6, tree.octaves(1.6, pixel, 6), 0.85)
        churn = streaks * pixel.ramp(0.05, 0.6, 0.9, 0.35) + drops * 0.9 + rapids.ramp(0, 1, -1.1, 1.1) + speed * 0.4
        foam = churn.ramp(-0.05, 0.9) * rapids.ramp(0, 0.2)
    tree.outputs(Tilt=ripples * strength, Foam=foam)


def fresh_water(tree: Shader, color: Wire) -> Wire:
    here, stored = tree.use(place()), tree.attribute(uniforms.WAVES, "OBJECT")
    width = tree.attribute(uniforms.WIDTH, "OBJECT")["Fac"]
    with tree.frame("Depth and flow"):
        depth, flow = tree.attribute(DEPTH)["Fac"] * width, tree.attribute(FLOW)["Vector"]
        opacity = 1 - 0.37 ** (depth.at_least(0) / (0.25 * 16 ** stored["Alpha"]))
        inputs = {"Flow": flow * (1, 1, 0) * width, "Running": flow.split()[2], "Pixel": here["Pixel"]}
        riffles = (here["Normal"] * (1, 1, 0)).length().ramp(0.015, 0.12, 0, 0.42) * here["Pixel"].ramp(1, 0.2)
        inputs |= {"Rapids": tree.attribute(RAPIDS)["Fac"].at_least(riffles), "Current": stored["Vector"].split()[1]}
    moved = tree.use(current(), inputs)
    inputs = {"Color": color * 0.3, "Opacity": opacity, "Normal": here["Normal"] + moved["Tilt"]}
    inputs |= {"Roughness": here["Pixel"].ramp(0, 2, 0.07, 0.2), "Foam": moved["Foam"] * opacity.ramp(0, 0.2)}
    with tree.frame("From near, the edge is ragged"):
        ragged = tree.noise(here["Position"], 5, 4, 0.85, 2).ramp(-0.8, 0.8) * here["Pixel"].ramp(2, 0.7)
        absent = (depth / (width * 1e-4).at_most(0.5) - ragged).ramp(0.15, 0)
    return _for_each_ray(tree, tree.use(water(), inputs)[0], color, absent)

"""The land's material: which surface each pixel shows, and in which colour."""

from typing import Any

from ...core.params.settings import Palette
from ...core.surface import shader_maps
from ..geometry.colors import COLOR
from . import surfaces, uniforms
from .air import cloud_shadows, haze
from .nodes import Wire
from .place import clock, place
from .shader import Shader, node_group
from .water import surf, water

# From the bottom up: each group, and its colour's name in the palette.
SURFACES = {
    "Soil": (surfaces.soil, "scrub"),
    "Grass": (surfaces.grass, "grass"),
    "Forest": (surfaces.forest, "forest"),
    "Scree": (surfaces.scree, "scree"),
    "Sand": (surfaces.sand, "sand"),
    "Rock": (surfaces.rock, "cliff_rock"),
    "Lava": (surfaces.lava, "lava"),
    "Snow": (surfaces.snow, "snow"),
}
LARGEST_BUMP = 70  # metres


@node_group("Island Relief")
def relief(tree: Shader) -> None:
    """Bumps of every size that a pixel can show, and two noises to break borders with"""
    given = tree.inputs(Position="vector", Normal="vector", Pixel="float")
    position, normal, pixel = given[0], given[1], given[2]
    octaves = tree.octaves(LARGEST_BUMP, pixel, 12)
    with tree.frame("Slope, from three samples; a Bump node would be blocky in EEVEE"):
        step = pixel * 0.7 + position.length() * 1e-6
        along = tree.math("CROSS_PRODUCT", normal, (0.8, 0.6, -0.01)).unit()
        across = tree.math("CROSS_PRODUCT", normal, along)
        here, ahead, beside = (
            tree.noise(each, LARGEST_BUMP, octaves, 0.55)
            for each in (position, position + along * step, position + across * step)
        )
        slope = (along * (here - ahead) + across * (here - beside)) * (0.27 * LARGEST_BUMP * 0.865**octaves / step)
    mottle = tree.noise(position + 500, 48, tree.octaves(48, pixel, 9), 0.78)
    tree.outputs(Relief=slope, Bumps=here, Mottle=mottle)


def _crisp(share: Wire, rest: Wire, noise: Wire, softness: float) -> Wire:
    """Cuts a smooth share of what is left by noise. None of it gives none, and all gives all."""
    return (share / rest.at_least(0.02) - noise.ramp(-0.85, 0.85, 0.1, 0.9)).ramp(-softness, softness)


@node_group("Island Cover")
def cover(tree: Shader) -> None:
    """Where each surface lies over those before it, and the factor on its colour"""
    given = tree.inputs(
        Position="vector", Normal="vector", Relief="vector", Bumps="float", Mottle="float", Pixel="float"
    )
    position, normal, slope, bumps, mottle, pixel = (given[number] for number in range(6))
    rock, scree, sand = tree.attribute(shader_maps.BARE)["Vector"].split()
    snow, forest, grass = tree.attribute(shader_maps.COVERED)["Vector"].split()
    lava, wetness = (tree.attribute(name)["Fac"] for name in (shader_maps.LAVA, "wetness"))
    sea_level = tree.attribute(uniforms.GROUND, "OBJECT")["Vector"].split()[0]
    above = position.split()[2] - sea_level
    with tree.frame("Rock breaks through where bumps are steep, and snow lies where they are not"):
        steep = normal.split()[2] - (normal + slope).unit().split()[2]
        crags = mottle * 0.55 - bumps * 0.6 - steep * 2
        under_snow = 1 - snow
        under_lava = under_snow - lava
        under_rock = under_lava - rock
        under_sand = under_rock - sand
        under_scree = under_sand - scree
    with tree.frame("Crisp borders"):
        # No plant grows where the waves reach, and the seabed has reefs.
        washed = (above + (mottle * 0.9 + bumps * 1.1).at_most(0.7)).ramp(1.35, 1.2)
        reefs = above.ramp(-0.8, -5, 0, 0.3) + normal.split()[2].ramp(0.97, 0.9) * washed
        masks = {
            "Grass": _crisp(grass, under_scree - forest, mottle * -1, 0.09),
            "Forest": _crisp(forest, under_scree, bumps * 0.4 - mottle * 1.1, 0.07),
            "Scree": _crisp(
                scree + wetness.ramp(pixel.ramp(0.1, 0.8, 0.1, 0.8), pixel.ramp(0.1, 0.8, 0.62, 1)),
                under_sand,
                mottle,
                0.04,
            ),
            "Sand": _crisp(sand, under_rock, mottle * 0.9, 0.015).at_least(washed),
            "Rock": _crisp(rock.at_least(reefs), under_lava, crags, 0.012),
            "Lava": _crisp(lava, under_snow, bumps, 0.01),
            "Snow": (snow - (steep * 1.7 + bumps * 0.7 + mottle * 0.3).ramp(-0.8, 0.8, 0.05, 0.95)).ramp(-0.01, 0.01),
        }
    with tree.frame("Baked light and paint"):
        ink, color = tree.attribute(shader_maps.INK)["Vector"], tree.add("ShaderNodeVertexColor", layer_name=COLOR)[0]
        tint = (color + 0.002) / (ink + 0.002)
    with tree.frame("Waves run up the shore, and leave it wet"):
        swash = tree.math("SINE", tree.use(clock())[0] * 0.8 + bumps * 9) * 0.07
        wet = (above + mottle * 0.3 + swash).ramp(0.62, 0.35)
        run_up = above + (mottle * 0.12 + swash - 0.14) * normal.split()[2].ramp(0.97, 0.997, 0.2, 1)
        # Water takes the red first, on the way down and on the way back.
        depth = above.ramp(0, -60, 0, 60)
        through = tree.vector(0.62**depth, 0.93**depth, 0.93**depth)
        tint = tint * through * (wet * above.ramp(-0.8, 0)).ramp(0, 1, 1, 0.55) * wetness.ramp(0.3, 0.85, 1, 0.5)
    tree.outputs(
        **masks,
        Tint=tint * tree.use(cloud_shadows(), {0: position, 1: pixel})[0],
        Shine=wet * above.ramp(-0.03, 0.02),
        Run_Up=run_up,
        Above_Sea=above,
    )


def ground(tree: Shader, color: Wire) -> Wire:
    """The land's shader. `color` is the vertex colour."""
    here, stored = tree.use(place()), tree.attribute(uniforms.GROUND, "OBJECT")
    spot = {name: here[name] for name in ("Position", "Normal")}
    bumps = tree.use(relief(), spot | {"Pixel": here["Pixel"]})
    spot |= {name: bumps[name] for name in ("Relief", "Mottle")}
    found = tree.use(cover(), spot | {"Bumps": bumps["Bumps"], "Pixel": here["Pixel"]})
    _, strata, dip = stored["Vector"].split()
    spot |= {"Pixel": here["Pixel"], "Strata": strata, "Dip": dip, "Above Sea": found["Above Sea"]}
    shader: Any = None
    for name, (make, ink) in SURFACES.items():
        with tree.frame(name):
            key, group = uniforms.INKS.get(ink), make()
            given = spot | {
                "Color": found["Tint"] * (tree.attribute(key, "OBJECT")[0] if key else getattr(Palette, ink))
            }
            wanted = [each.name for each in group.interface.items_tree if each.in_out == "INPUT"]
            surface = tree.use(group, {each: given[each] for each in wanted}, name=name)[0]
            shader = found[name].mix(shader, surface) if shader else surface
    with tree.frame("Wet shore"):
        normal = tree.turned(here["Normal"] + bumps["Relief"] * found["Rock"].ramp(0, 1, 0.12, 0.9), "OBJECT", "WORLD")
        mirrored = tree.add("ShaderNodeFresnel", {"IOR": 1.25, "Normal": normal})[0]
        shader = (found["Shine"] * mirrored * 0.18).mix(shader, tree.glossy(0.2, normal))
    with tree.frame("The surf runs on over it, and so hides the edge of the mesh"):
        sand, run_up = tree.attribute(uniforms.INKS["sand"], "OBJECT"), found["Run Up"]
        inputs = {
            "Position": here["Position"],
            "Pixel": here["Pixel"],
            "Surf": sand["Alpha"],
            "Rim": run_up.ramp(-0.07, 0),
        }
        bed = found["Rock"].mix(sand[0], tree.attribute(uniforms.INKS["cliff_rock"], "OBJECT")[0]) * found["Tint"]
        inputs = {"Color": bed * bumps["Mottle"].ramp(-1, 1, 0.6, 0.85), "Foam": tree.use(surf(), inputs)[0]}
        frothy = tree.use(
            water(), inputs | {"Opacity": 1, "Normal": bumps["Relief"] * 0.1 + surfaces.UP, "Roughness": 0.07}
        )[0]
        shader = (run_up.ramp(0.012, -0.004) * found["Above Sea"].ramp(-0.003, 0)).mix(shader, frothy)
    with tree.frame("Facets, previews and bounced light need only the vertex colour"):
        path, plain = tree.add("ShaderNodeLightPath"), tree.diffuse(color)
        is_seen = path["Is Camera Ray"].at_least(path["Is Singular Ray"])
        has_maps = tree.math("GREATER_THAN", tree.attribute(shader_maps.INK)["Fac"], 0)
        veiled = tree.use(haze(), {0: (is_seen * has_maps * (1 - stored["Alpha"])).mix(plain, shader)})[0]
        return path["Is Diffuse Ray"].mix(veiled, plain)

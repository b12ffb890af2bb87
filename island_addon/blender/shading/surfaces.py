"""One node group for each surface of the ground. Each leaves out the detail that a pixel cannot show."""

from typing import NamedTuple

from .nodes import Wire
from .shader import Shader, node_group

UP, LUMINANCE = (0, 0, 1), (0.3, 0.6, 0.1)


class Spot(NamedTuple):
    """What every surface is given."""

    color: Wire
    position: Wire
    normal: Wire  # of the mesh
    relief: Wire  # what bumps of all sizes add to that
    mottle: Wire  # noise of all sizes
    pixel: Wire
    extra: list[Wire]


def _spot(tree: Shader, *extra: str) -> Spot:
    kinds = {"Color": "color", "Position": "vector", "Normal": "vector", "Relief": "vector"}
    given = tree.inputs(**kinds, **dict.fromkeys(("Mottle", "Pixel", *extra), "float"))
    return Spot(given[0], given[1], given[2], given[3], given[4], given[5], [given[name] for name in extra])


def _stones(tree: Shader, spot: Spot, metres: float, share: Wire | float) -> tuple[Wire, Wire, Wire]:
    """Where stones lie, how they tilt the normal, and their brightness. They fade as they near a pixel's size."""
    distance, way, chance = tree.cells(spot.position + spot.relief * (0.12 * metres), metres)
    pick, size, shade = chance.split()
    edge = distance / size.ramp(0, 1, 0.3, 0.72)
    seen = spot.pixel.ramp(0.8 * metres, 0.3 * metres) * tree.math("LESS_THAN", pick, share)
    stone = edge.ramp(1, 0.92) * seen
    tone = stone.mix(1 - edge.ramp(1.4, 1, 0, 0.6) * seen, shade.ramp(0, 1, 0.7, 1.5))
    return stone, (way * edge * 2.6 + (chance - 0.5) * 0.6) * stone, tone


@node_group("Island Rock")
def rock(tree: Shader) -> None:
    """Bedded and jointed rock. It is solid, so it does not stretch on cliffs"""
    spot = _spot(tree, "Strata", "Dip")
    strata, dip = spot.extra
    with tree.frame("Beds"):
        east, north, up = spot.position.split()
        level = up + east * dip + spot.mottle * 2.5
        beds = tree.noise(level, 17, tree.octaves(17, spot.pixel, 6), 0.78, 1) * spot.normal.split()[2].ramp(0.97, 0.7)
    with tree.frame("Blocks between the joints"):
        bedded = tree.vector(east, north, level * strata.ramp(0, 1, 0.6, 1.7)) + spot.relief * (spot.pixel * 1.2)
        octaves = tree.octaves(16, spot.pixel, 5, 3)
        blocks = tree.add(
            "ShaderNodeTexVoronoi",
            {"Vector": bedded, "Scale": 1 / 26, "Detail": octaves, "Roughness": 0.95, "Lacunarity": 3},
            normalize=True,
        )
        growth = tree.math("SQRT", octaves + 1)  # the mean of more octaves varies less
        facet = (blocks["Color"] - 0.5) * growth
    with tree.frame("Weathering"):
        stain = tree.noise(spot.position * (1, 1, 0.18), 5, tree.octaves(5, spot.pixel, 3), 0.7)
        tone = 1 + beds * strata * 0.6 + facet.split()[0] * 0.45 + stain * 0.22
        cracks = tree.math("ABSOLUTE", stain + facet.split()[1] * 0.5).at_most(
            tree.math("ABSOLUTE", beds + facet.split()[2] * 0.6 + 0.1)
        )
        tone = (
            tone.at_least(0.3)
            * cracks.ramp(0.01, 0.07, 0.45, 1.06)
            * spot.relief.dot(spot.normal + UP).ramp(-1, 1, 0.75, 1.25)
        )
        color = (stain + spot.mottle).ramp(-0.7, 0.7).mix((0.93, 0.99, 1.06), (1.1, 1, 0.88)) * tone
        color = color * (spot.color * 0.78 + spot.color.dot(LUMINANCE) * 0.22)
    normal = spot.normal + spot.relief * 0.8 + facet * 1.15 + beds * strata.ramp(0, 1, 0.15, 0.6) * UP
    tree.outputs(Shader=tree.diffuse(color, normal))


@node_group("Island Scree")
def scree(tree: Shader) -> None:
    """Gravel and loose stones, with a few blocks"""
    spot = _spot(tree)
    with tree.frame("Blocks, which would look flat from near"):
        block, block_tilt, block_tone = _stones(
            tree, spot, 2.7, spot.mottle.ramp(-0.6, 0.6, 0.05, 0.6) * spot.pixel.ramp(0.04, 0.15)
        )
    with tree.frame("Stones"):
        _, tilt, tone = _stones(tree, spot, 0.17, spot.mottle.ramp(-0.7, 0.5, 0.3, 0.95))
    color = spot.color * (block.mix(tone, 1) * block_tone * spot.mottle.ramp(-1, 1, 0.55, 1.15))
    tree.outputs(Shader=tree.diffuse(color, spot.normal + spot.relief * 0.6 + block.mix(tilt, block_tilt)))


@node_group("Island Soil")
def soil(tree: Shader) -> None:
    """Dry earth, with pebbles and low scrub"""
    spot = _spot(tree)
    with tree.frame("Pebbles"):
        _, tilt, tone = _stones(tree, spot, 0.13, 0.25)
    with tree.frame("Scrub"):
        tufts = tree.noise(spot.position, 3.5, tree.octaves(3.5, spot.pixel, 7), 0.72, 2) + spot.mottle * 0.5
        earth = spot.color * (0.84, 0.78, 0.95) * (tone * tufts.ramp(-1, 0.3, 1.15, 0.85))
        color = tufts.ramp(0.3, 0.55).mix(earth, spot.color * (0.36, 0.46, 0.33))
    tree.outputs(Shader=tree.diffuse(color, spot.normal + spot.relief * 0.45 + tilt))


@node_group("Island Grass")
def grass(tree: Shader) -> None:
    """Turf: lush and dry patches, tussocks and blades"""
    spot = _spot(tree)
    with tree.frame("Patches"):
        patches = tree.noise(spot.position, 11, tree.octaves(11, spot.pixel, 7), 0.92, 2)
        hue = (patches * 0.6 + spot.mottle).ramp(-0.9, 0.9).mix((0.5, 0.56, 0.85), (1.12, 0.84, 1.5))
    with tree.frame("Tussocks and blades"):
        blades = tree.noise(spot.position + spot.relief * 0.03, 0.35, tree.octaves(0.35, spot.pixel, 4), 1, 2)
        tone = (blades * spot.pixel.ramp(0.4, 0.1, 0, 0.5) + patches * 0.3).ramp(-0.8, 0.8, 0.25, 1.6)
    tree.outputs(Shader=tree.diffuse(spot.color * hue * tone, spot.normal + spot.relief * 0.4))


@node_group("Island Forest")
def forest(tree: Shader) -> None:
    """Foliage with dark gaps from afar, and from near the moss and fallen leaves under it"""
    spot = _spot(tree)
    with tree.frame("Foliage"):
        clumps = tree.noise(spot.position * (1, 1, 0.6), 4.5, tree.octaves(4.5, spot.pixel, 5), 1)
        hue = (clumps * 0.3 + spot.mottle).ramp(-0.8, 0.9).mix((0.85, 0.75, 1), (1.9, 1.2, 1.1))
        color = spot.color * hue * clumps.ramp(-0.75, 0.65, 0.22, 1.6)
        normal = spot.normal + spot.relief * 0.8
    with tree.frame("Floor"):
        gap, _, leaf = tree.cells(spot.position * (1, 1, 3), 0.09, 3)
        fallen, age, _ = leaf.split()
        litter = age.mix((0.8, 0.6, 0.35), (2.4, 1.8, 0.8)) * spot.color.dot(LUMINANCE)
        floor = (fallen + spot.mottle * 0.4).ramp(0.82, 0.88).mix(color * 1.2, litter) * gap.ramp(0.4, 0.85, 1.2, 0.45)
    near, far = tree.diffuse(floor, normal + (leaf - 0.5) * 0.8), tree.diffuse(color, normal)
    tree.outputs(Shader=spot.pixel.ramp(0.03, 0.08).mix(near, far))


@node_group("Island Sand")
def sand(tree: Shader) -> None:
    """Sand, with the wind's ripples, shells and lines of wrack"""
    spot = _spot(tree, "Above Sea")
    (above,) = spot.extra
    with tree.frame("Ripples"):
        wander = tree.noise(spot.position, 1.1, 1, 0.5, 2)
        ripples = tree.math("SINE", spot.position.dot((31, 17, 0)) + wander * 11) * spot.pixel.ramp(0.04, 0.008)
        ripples = ripples * (spot.mottle + wander * 0.5).ramp(0, 0.7) * above.ramp(0.7, 1.3)  # waves smooth the rest
    with tree.frame("Grains and wrack"):
        grains = tree.noise(spot.position, 0.09, tree.octaves(0.09, spot.pixel, 3), 1, 2) * spot.pixel.ramp(0.2, 0.02)
        line = tree.math("ABSOLUTE", above + spot.mottle * 0.35 + wander * 0.02 - 0.95).ramp(0.1, 0)
        tone = (grains + line * 0.7).ramp(0.85, 1.05, 1, 0.3) * (grains * 0.07 + spot.mottle * 0.12 + 0.86)
    normal = spot.normal + spot.relief * 0.22 + ripples * (0.08, 0.04, 0)
    tree.outputs(Shader=tree.diffuse(spot.color * (0.8, 0.82, 0.96) * tone, normal))


@node_group("Island Snow")
def snow(tree: Shader) -> None:
    """Snow, carved by the wind"""
    spot = _spot(tree)
    ridges = tree.noise(spot.position * (0.3, 1, 1), 0.9, tree.octaves(0.9, spot.pixel, 4), 0.6, 2)
    normal = spot.normal + spot.relief * 0.45 + ridges * spot.pixel.ramp(0.8, 0.1) * (0.03, 0.14, 0)
    tree.outputs(Shader=tree.diffuse(spot.color * spot.mottle.ramp(-1, 1, 0.7, 0.86), normal))


@node_group("Island Lava")
def lava(tree: Shader) -> None:
    """Cooled lava: ropy folds and rusty clinker"""
    spot = _spot(tree)
    with tree.frame("Folds"):
        swirl = tree.noise(spot.position, 9, 2, 0.45, 2)
        folds = tree.math("SINE", swirl * 70) * spot.pixel.ramp(0.4, 0.05) * spot.mottle.ramp(0.2, -0.1)
    color = (spot.mottle + swirl * 0.4).ramp(0.1, 0.9).mix((0.95, 1, 1.1), (1.9, 1.15, 0.9)) * spot.color
    normal = spot.normal + spot.relief * 1.3 + folds * (0.3, 0.3, 0)
    sheen = tree.glossy(0.55, tree.turned(normal, "OBJECT", "WORLD"))
    tree.outputs(
        Shader=spot.mottle.ramp(0.3, -0.3, 0.002, 0.014).mix(tree.diffuse(color * (1 + folds * 0.3), normal), sheen)
    )

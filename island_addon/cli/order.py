"""Turns the arguments into an order."""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..core.blueprint import Blueprint
from ..core.disk.files import with_suffix
from ..core.formats.drawing import read_drawing
from ..core.formats.engines import TARGETS, TARGETS_BY_SUFFIX, nearest_size
from ..core.formats.heightmap_import import read_heightmap, samples_along
from ..core.formats.options import USUAL_RESOLUTION, GameExport, HeightmapExport, HeightmapImport, Region
from ..core.params import presets
from ..core.params.schema import parameters
from ..core.params.settings import Settings
from ..core.pipeline import inputs_of
from ..core.raster.grid import Field
from ..core.scenery.daylight import with_mood
from ..core.scenery.viewpoints import Viewpoint
from .arguments import OUTPUTS, make_parser
from .checks import check, given_options, need_bpy

FINEST_MESH = parameters(Settings)["resolution"].high


class Picture(NamedTuple):
    width: int
    height: int
    samples: int
    resolution: int  # of the mesh


@dataclass(frozen=True)
class Order:
    blueprint: Blueprint
    endless: bool
    seeds: list[int]
    numbered: bool  # whether file names take the seed
    outputs: dict[str, Path]
    heightmap: HeightmapExport
    game: GameExport | None
    picture: Picture
    viewpoint: Viewpoint
    region: Region | None
    jobs: int
    worker: tuple[str, str] | None  # this process's number among the jobs, and the folder for its tiles


def _decode(path: Path) -> Field:
    need_bpy(f"reading {path.name}")
    from ..blender.operators.images import decode

    return decode(path)


def _source(words: argparse.Namespace) -> Blueprint:
    settings, heightmap, scale, place = Settings(), None, 1.0, ""
    if words.imported:
        options = HeightmapImport(**given_options(words, HeightmapImport))
        settings, heightmap, scale, place, report = read_heightmap(words.imported, options, _decode)
        if not words.worker:
            print(report)
    if words.preset or words.settings:
        preset = presets.read_preset(words.settings) if words.settings else presets.find_preset(words.preset)
        settings = preset.applied_to(settings)
    if words.mood:
        settings = with_mood(settings, words.mood)
    changes = {
        "size": None if words.imported else words.size,
        "seed": max(words.seeds) if words.seeds else words.seed,
        "world.kind": words.world,
    }
    # Only a heightmap can be finer than a mesh.
    if not words.heightmap or (words.resolution or 0) <= FINEST_MESH or words.render or words.blend or words.gltf:
        changes["resolution"] = words.resolution
    settings = settings.updated({name: value for name, value in changes.items() if value is not None} | dict(words.set))
    guides = read_drawing(words.guides, settings) if words.guides else None
    return Blueprint(settings, inputs_of(settings, heightmap, guides), scale=(scale, scale), place=place)


def _stated_resolution(words: argparse.Namespace, settings: Settings) -> int | None:
    """Without one, each output takes the resolution that suits it."""
    stated = "resolution" in dict(words.set) or settings.resolution != Settings.resolution
    return words.resolution or (settings.resolution if stated else None)


def _heightmap_options(words: argparse.Namespace, blueprint: Blueprint, resolution: int | None) -> HeightmapExport:
    if not words.heightmap:
        return HeightmapExport()
    implied = {
        "target": TARGETS_BY_SUFFIX[words.heightmap.suffix.lower()],
        "resolution": resolution or 0,
    }
    options = HeightmapExport().updated(implied | given_options(words, HeightmapExport))
    target, imported = TARGETS[options.target], blueprint.inputs.heightmap
    if imported and not words.resolution and "resolution" not in dict(words.set):  # all of its data, not the mesh's
        whole = min(
            max(
                samples_along(imported.values.shape, blueprint.settings.heightmap.aspect), blueprint.settings.resolution
            ),
            target.sizes[-1],
        )
        options = options.updated({"resolution": 0 if options.target == "GEOTIFF" else whole})
    with_suffix(words.heightmap, target.suffixes, options.target)
    nearest_size(options.target, options.resolution or USUAL_RESOLUTION)
    return options


def _game_options(words: argparse.Namespace) -> GameExport | None:
    given = given_options(words, GameExport)
    if not given.keys() - {"resolution"}:
        return None
    return GameExport().updated({"triangles": 0, **given} if "max_error" in given else given)


def _order(words: argparse.Namespace) -> Order:
    outputs = {name: path for name in OUTPUTS if (path := getattr(words, name))}
    check(words, outputs)
    blueprint = _source(words)
    settings, seeds = blueprint.settings, words.seeds or [blueprint.settings.seed]
    resolution = _stated_resolution(words, settings)
    heightmap = _heightmap_options(words, blueprint, resolution)
    # About two pixels to a cell, unless the cells are the look.
    sharp = (
        settings.resolution if settings.faceted else min(max(words.width * (1 if words.world else 3) // 5, 128), 2048)
    )
    picture = Picture(words.width, words.height or max(words.width * 9 // 16, 1), words.samples, resolution or sharp)
    # A render uses every core by itself, and a large grid needs gigabytes.
    alone = words.render or max(settings.resolution, heightmap.resolution) > 2100
    jobs = min(words.jobs or (1 if alone else min(os.cpu_count() or 1, 8, len(seeds) // 4 or 1)), len(seeds))
    return Order(
        blueprint=blueprint,
        endless=bool(words.world or words.tiles),
        seeds=seeds,
        numbered=bool(words.seeds),
        outputs=outputs,
        heightmap=heightmap,
        game=_game_options(words),
        picture=picture,
        viewpoint=Viewpoint(**given_options(words, Viewpoint)),
        region=words.tiles,
        jobs=jobs,
        worker=words.worker,
    )


def parse(arguments: list[str]) -> Order:
    parser = make_parser()
    try:
        return _order(parser.parse_args(arguments))
    except (ValueError, OSError) as error:
        parser.error(str(error))

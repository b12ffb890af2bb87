"""Writes the files for one seed."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..core.blueprint import Blueprint
from ..core.engine.steps import finish
from ..core.formats import contact_sheet
from ..core.formats.game_export import game_steps, grid_steps
from ..core.formats.heightmap_export import heightmap_steps
from ..core.formats.options import RegionExport
from ..core.formats.region_export import region_steps
from ..core.params.presets import save_settings
from .order import Order


def _numbered(path: Path, seed: int, always: bool) -> Path:
    if "{seed}" in path.name:
        return path.with_name(path.name.replace("{seed}", str(seed)))
    return path.with_stem(f"{path.stem}_{seed}") if always else path


def write_outputs(order: Order, seed: int, tile_folder: Path) -> Iterator[str]:
    """Yields a sentence on each file."""
    blueprint = replace(order.blueprint, settings=replace(order.blueprint.settings, seed=seed))
    paths = {name: _numbered(path, seed, order.numbered) for name, path in order.outputs.items()}
    if order.region:
        colors = order.game.colors if order.game else RegionExport.colors
        for each in filter(None, (paths.pop("heightmap", None), paths.pop("gltf", None))):
            target = "AUTO" if each.suffix.lower() == ".glb" else order.heightmap.target
            options = RegionExport(
                **vars(order.region), target=target, colors=colors, overwrite=order.heightmap.overwrite
            )
            yield finish(region_steps(blueprint.settings, each, options))
    if path := paths.get("heightmap"):
        yield finish(heightmap_steps(blueprint, path, order.heightmap))
    if path := paths.get("gltf"):
        yield finish(game_steps(blueprint, path, order.game) if order.game else grid_steps(blueprint, path))
    if path := paths.get("save_settings"):
        save_settings(blueprint.settings, path)
        yield f"Wrote {path.name}"
    if "sheet" in paths:
        np.save(tile_folder / f"{seed}.npy", contact_sheet.tile(blueprint))
    if "render" in paths or "blend" in paths:
        yield from _through_blender(blueprint, paths, order)


def _through_blender(blueprint: Blueprint, paths: dict[str, Path], order: Order) -> Iterator[str]:
    import bpy

    from .. import register
    from ..blender import headless

    if "island" not in bpy.types.Mesh.bl_rna.properties:
        register()
    if path := paths.get("blend"):
        with _silenced():
            notes = headless.save_blend(headless.island_alone(blueprint, order.endless), path, order.viewpoint)
        yield ". ".join([f"Wrote {path.name}", *notes])
    if path := paths.get("render"):
        width, height, samples, resolution = order.picture
        blueprint = replace(blueprint, settings=replace(blueprint.settings, resolution=resolution))
        with _silenced():
            island = headless.island_alone(blueprint, order.endless)
            notes = headless.render(island, path, width, height, samples, order.viewpoint)
        yield ". ".join([f"Wrote {path.name}", *notes])


@contextmanager
def _silenced() -> Iterator[None]:
    """Blender prints a line for every step of a render. Its errors go to the other stream."""
    kept = os.dup(1)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)

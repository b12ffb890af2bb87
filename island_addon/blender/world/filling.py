"""Gives a world the chunks that it lacks, and frees those that it no longer needs."""

from collections import defaultdict
from collections.abc import Collection
from itertools import chain
from typing import Any

from ...core.engine import memory
from ...core.engine.steps import Steps, finish
from ...core.params.settings import Settings
from ...core.world import chunks
from ...core.world.lod import mesh_bytes, wanted_chunks
from ...core.world.signature import signature
from ..parts import family, keeping, tiles, touch
from ..parts.marks import CHUNK
from ..parts.tiles import FROZEN, Place, Version
from ..shading.materials import LAND
from .transforms import gather

# Blender looks through the whole file for each change to it, so a larger world changes in larger batches.
CHUNKS_PER_BATCHED = 100
FREED_AT_ONCE = 16


def check_fits(settings: Settings) -> None:
    steps = wanted_chunks(0, 0, settings.world.distance).values()
    what = f"A View Distance of {settings.world.distance} at this resolution"
    memory.require(
        mesh_bytes(chunks.chunk_cells(settings), steps) + chunks.cache_bytes(settings), what, "Lower one of them"
    )


def fill(world: Any, settings: Settings, point: tuple[float, float], own: set[Place], is_first: bool) -> Steps[None]:
    """`own` gathers the places whose land turns out to be the user's. After the first, only the viewer has moved."""
    check_fits(settings)
    current, wanted = signature(settings, world.data.island.is_shaded), wanted_chunks(*point, settings.world.distance)
    present, batch = _tiles_by_place(world, is_first), 1 + len(wanted) // CHUNKS_PER_BATCHED
    home = tiles.home_of(world, present.values())
    if is_first:
        tiles.follow_outward(chain.from_iterable(present.values()), settings)
    versions = {place: tiles.version_at(found) for place, found in present.items()}
    own.update(place for place, version in versions.items() if version == FROZEN)
    # Redo may return to a mode on a chunk, and Blender crashes if that chunk has gone.
    entered = (place for place, found in present.items() if any(map(keeping.was_entered, found)))
    settled = own | {place for place in entered if (version := versions[place]) and version.settings == current}
    far = [place for place in present if place not in wanted and place not in settled]
    for start in range(0, len(far), FREED_AT_ONCE):
        yield 0
        own |= _vacate(far[start : start + FREED_AT_ONCE], present)
    places = [
        place for place, step in wanted.items() if place not in settled and versions.get(place) != (current, step)
    ]
    for start in range(0, len(places), batch):
        made = {}
        for place in places[start : start + batch]:
            made[place] = yield from chunks.chunk_steps(settings, *place, shaded=home.is_shaded)
        own |= _vacate(made, present)
        for place in [place for place in made if place not in own]:
            version = Version(current, wanted[place])
            tiles.add_tiles(home, settings, made[place], place, version, present.get(place, ()))
        yield 0


def freeze(world: Any, settings: Settings, places: list[Place]) -> int:
    """Give the places full-resolution meshes that streaming leaves alone. Returns how many it made."""
    needed = mesh_bytes(chunks.chunk_cells(settings), [1] * len(places))
    memory.require(needed, f"Freezing {len(places):,} chunks", "Choose fewer, or a lower resolution")
    present = _tiles_by_place(world, True)
    home = tiles.home_of(world, present.values())
    own = _vacate(places, present)
    for place in [place for place in places if place not in own]:
        chunk = finish(chunks.chunk_steps(settings, *place, shaded=home.is_shaded))
        tiles.add_tiles(home, settings, chunk, place, FROZEN, present.get(place, ()))
    return len(places) - len(own)


def _tiles_by_place(world: Any, may_be_moved: bool) -> dict[Place, list[Any]]:
    """A tile that was moved leaves its place free."""
    found = family.parts_of(world, CHUNK)
    if may_be_moved:
        gather(world, found)
    present = defaultdict(list)
    for tile in filter(tiles.is_in_place, found):
        present[tiles.place_of(tile)].append(tile)
    return dict(present)


def _vacate(places: Collection[Place], present: dict[Place, list[Any]]) -> set[Place]:
    """Frees the tiles at the places, but for the user's. Returns where the land is theirs, and so keeps its water."""
    places = [place for place in places if place in present]
    touched, own = touch.touched([tile for place in places for tile in present[place]]), set()
    freed: list[Any] = []
    for place in places:
        kinds = defaultdict(list)
        for tile in present[place]:
            kinds[tiles.kind_of(tile)].append(tile)
        # Two of a kind are the original and a copy.
        kept = [kind for kind, alike in kinds.items() if len(alike) > 1 or touched.intersection(alike)]
        if LAND in kept:
            own.add(place)
        else:
            present[place] = [tile for kind in kept for tile in kinds.pop(kind)]
            freed += chain.from_iterable(kinds.values())
    family.free(freed)
    return own

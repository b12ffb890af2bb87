"""What must hold once the add-on has caught up: no stale mesh, no lost edit, and nothing left over."""

from collections import Counter
from dataclasses import replace

import bpy
import numpy as np

from .actions import TOUCHES, entered, placement
from .scene import addon, colors_of, keys_of, marked, points_of, read, terrains, transformed, viewer


def settings_of(terrain):
    return addon("blender.storage.stored").read_settings(terrain.data.island)


def check_island(island):
    mesh, settings = island.data, settings_of(island)
    inputs = addon("blender.sync.sources").read_inputs(mesh)
    whole, bare = (
        addon("core.engine.steps").finish(addon("core.pipeline").build(settings, each))
        for each in (inputs, replace(inputs, sculpting=()))
    )
    side, close = settings.resolution, 1e-5 * max(settings.size, 500 * (island.location.length > 100))
    assert len(mesh.vertices) == side**2, "stale grid"
    expected, points = addon("core.meshing.topology").vertex_positions(whole.heights, settings.size), points_of(island)
    offsets = np.abs(points.reshape(side, side, 3) - transformed(placement(island), expected)).max(-1)
    colors = colors_of(island).reshape(side, side, 4)
    north = slice(side // 3, None)  # sculpting and paint are in the south-west corner, and may not be layers yet
    assert offsets[north].max() < 20 * close, "stale land"
    shown = np.isin(np.arange(side**2), keys_of(island)).reshape(side, side)[north]
    assert np.array_equal(colors[north][shown], whole.colors[north][shown]), "stale colours"
    expected[0, 0, 2] = bare.heights[0, 0] + mesh.get("lift", 0) * settings.size
    channel = 0.02 * settings.height  # a river may have cut the corner, or may cut it only without the sculpting
    assert np.abs(points[0] - transformed(placement(island), expected)[0, 0]).max() < 20 * close + channel, (
        "lost sculpting"
    )
    if 0 in keys_of(island):
        is_kept = np.allclose(colors[0, 0], mesh["paint"], atol=1e-5) if "paint" in mesh else colors[0, 0, 1] != 0.75
        assert is_kept, "lost paint"
    if "path" in mesh and mesh["path"]["count"] == side**2:
        members = np.flatnonzero(addon("blender.geometry.weights").read_weights(mesh, "Path"))
        assert members.tolist() == list(mesh["path"]["members"]), "lost weights"

    seas = [each for each in island.children if "island_sea" in each and not each.hide_render]
    wanted = settings.sea.enabled and whole.heights.min() < settings.sea.level
    assert len(seas) == wanted or (not seas and "twinned" in mesh), f"{len(seas)} seas"
    for sea in seas:
        if sea.data.vertices[9].co.z != 3:  # else its mesh is the user's
            floor = addon("core.surface.sea").sea_floor(settings.size, whole.heights, settings.sea.level)
            water = addon("core.surface.paint").water_colors(settings.palette, floor)
            half = water.size // 8
            assert np.allclose(colors_of(sea)[half:], water.reshape(-1, 4)[half:], atol=1e-3), "stale sea"
        assert (sea.matrix_world.translation - placement(island).translation).length < 20 * close, "stray sea"
    check_fresh_water(island, settings, whole)
    scale = addon("core.params.settings").real_width(settings) / settings.size
    assert mesh["island_place"][3] == scale, "stale real size"


def check_fresh_water(island, settings, whole):
    found = [each for each in island.children if "island_fresh_water" in each and not each.hide_render]
    surface = addon("core.scenery.fresh_water").water_surface(whole, settings.sea.level)
    wanted = bool(surface and settings.freshwater.enabled)
    if island.data.get("lift"):  # its rivers may not have followed yet
        return
    assert len(found) == wanted or (not found and "twinned" in island.data), f"{len(found)} fresh waters"
    for water in found:
        if water.data.vertices[9].co.z != 3:
            assert np.allclose(
                points_of(water), transformed(placement(island), surface.positions), atol=2e-3 * settings.size
            ), "stale fresh water"


def check_world(world, touched):
    settings, east = settings_of(world), round(viewer().x / 5)
    wanted = {(x, y) for x in range(east - 1, east + 2) for y in range(-1, 2)}
    places = {each: tuple(round(x / 5) for x in each.matrix_world.translation[:2]) for each in world.children}
    own = {each for each in places if each.name in touched or not each["island_chunk"]["version"][0]}
    kept = {places[each] for each in own if each.name.startswith("Chunk")}
    visited = {place for each, place in places.items() if each.session_uid in entered} - wanted
    streamed = {each: place for each, place in places.items() if each not in own and place not in kept | visited}
    lands = {each: place for each, place in streamed.items() if each.name.startswith("Chunk")}
    assert Counter(lands.values()) == Counter(wanted - kept), "missing or doubled chunks"
    assert set(streamed.values()) <= wanted, "stray sea chunks"
    seas = Counter(place for each, place in places.items() if each.name.startswith("Sea"))
    for land, place in lands.items():
        heights = addon("core.world.chunks").generate_chunk(settings, *place).heights
        assert np.array_equal(read(land.data, "position", "vector", 3)[:, 2], heights.ravel()), "stale chunk"
        wet = settings.sea.enabled and heights.min() < settings.sea.level
        assert seas[place] == wet or place in map(places.get, own), "missing or doubled sea"


def check(touched):
    for island in terrains(endless=False):
        if island.data.users > 1:  # one of them may lose its sea, though the switch that they share stays on
            island.data["twinned"] = True
        check_island(island)
    for world in terrains(endless=True):
        check_world(world, touched)
    for name, how in touched.items():
        assert name in bpy.context.scene.objects, f"lost {name}"
        assert TOUCHES[how][1](bpy.data.objects[name]), f"lost the {how} of {name}"
    for mark in "island_sea", "island_fresh_water", "island_guide", "island_chunk":
        assert all(each.parent for each in marked(mark)), f"an {mark} was left behind"
    assert not [each for each in bpy.data.node_groups if not each.users and "arrays" in each], "left-over layers"
    assert not bpy.data.shape_keys
    assert sum(each.get("island_role", "Own").count("Own") == 0 for each in bpy.data.materials) <= 3


def snapshot():
    """What undo must bring back, and what saving and exporting must leave alone."""
    seen = {each.name: (settings_of(each), np.zeros(1), 0) for each in terrains(endless=True)}
    for each in terrains(endless=False):
        guides = sum("island_guide" in child and bool(child.users_collection) for child in each.children)
        land = np.hstack([points_of(each) / each.data.island.size, colors_of(each)])
        if each.data.get("lift"):  # once sculpting is a layer, rivers and colours follow it
            land = land[:1, :3]
        seen[each.name] = settings_of(each), land, guides
    return bpy.data.objects["Cube"].location.x, seen


def check_same(now, then):
    assert (now[0], now[1].keys()) == (then[0], then[1].keys()), "another step"
    for name, (settings, land, guides) in then[1].items():
        assert (now[1][name][0], now[1][name][2]) == (settings, guides), f"{name} has other settings or guides"
        assert np.allclose(now[1][name][1], land, atol=1e-3), f"{name} has other land"

import json
import math

import numpy as np
import pytest
from hypothesis import given

from island_addon import Settings, load_settings, preset, save_settings
from island_addon.core.params.presets import FOLDER, built_in, find_preset
from island_addon.core.params.schema import walk
from island_addon.core.params.settings import Detail

from .strategies import extreme_settings


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"resolution": 7}, "resolution must be a whole number from 8 to 4097, not 7"),
        ({"resolution": 4098}, "resolution .* 8 to 4097"),
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"seed": True}, "seed"),
        ({"size": math.nan}, "size .* from 0.01 to 1000000 m"),
        ({"coast": {"warp": "0.5"}}, r"coast\.warp .* from 0 to 1"),
        ({"coast": {"wrap": 0}}, r"no parameter 'coast\.wrap'; did you mean 'coast\.warp'"),
        ({"coast": 3}, "coast must be a group"),
        ({"palette": {"snow": "white"}}, r"palette\.snow"),
        ({"detail": {"method": "PERLIN"}}, "one of SPECTRAL, OCTAVES"),
        ({"detail": {"beta": 5}}, r"detail\.beta .* from 2.1 to 4"),
    ],
)
def test_a_bad_value_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        Settings(**changes)


def test_numpy_numbers_and_hex_colours_are_taken():
    assert Settings(seed=np.int64(3), size=np.float32(2)) == Settings(seed=3, size=2)
    assert Settings(palette={"snow": "#FFFFFF"}).palette.snow == (1, 1, 1)


def test_defaults_are_within_their_own_ranges():
    assert all(each.checked(path, each.default) == each.default for path, each in walk(Settings))


def test_height_is_a_view_of_relief():
    assert Settings().updated({"height": 600, "size": 4000}).relief == 0.15


@pytest.mark.parametrize("view", [{"hurst": 0.5}, {"beta": 3}, {"gain": 2**-0.5}, {"fractal_dimension": 2.5}])
def test_there_is_one_roughness(view):
    detail = Detail().updated(view)
    assert (detail.roughness, detail.hurst, detail.beta, detail.fractal_dimension) == (0.5, 0.5, 3, 2.5)
    assert detail.updated({"lacunarity": 4, "method": "OCTAVES"}).gain == pytest.approx(0.5)


@given(settings=extreme_settings)
def test_settings_survive_a_file(settings, tmp_path_factory):
    path = tmp_path_factory.mktemp("settings") / "s.json"
    save_settings(settings, path)
    assert load_settings(path) == settings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(encoding, tmp_path):
    text = '{"format_version": 1,\r\n"name": "Île", "settings": {"seed": 4.0}}\r\n'
    (tmp_path / "s.json").write_bytes(text.encode(encoding))
    assert load_settings(tmp_path / "s.json") == Settings(seed=4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format_version": 99, "settings": {}}', "newer Island Generator"),
        ('{"settings": {}}', "format_version must be from 1 to 5"),
        ('{"format_version": 1, "setings": {}}', "unknown key 'setings'"),
        ('{"format_version": 1, "settings": {"sise": 1}}', "did you mean 'size'"),
        ('{"format_version": 1, "settings": {"seed": 1, "seed": 2}}', "'seed' is given twice"),
        ('{"format_version": 1,', "not valid JSON"),
        ("[]", "expected an object"),
        pytest.param(" " * 2**21, "at most 1 MB", id="huge"),
    ],
)
def test_a_bad_file_is_explained(text, message, tmp_path):
    (tmp_path / "s.json").write_text(text)
    with pytest.raises(ValueError, match=f"s.json.*{message}"):
        load_settings(tmp_path / "s.json")


def test_every_preset_has_a_thumbnail_and_keeps_the_seed():
    wanted = {"TROPICAL", "VOLCANO", "ATOLL", "ARCHIPELAGO", "FJORDS", "MESA", "ARCTIC", "LOW_POLY", "CLASSIC"}
    assert wanted <= built_in().keys()
    for name, each in built_in().items():
        assert (FOLDER / f"{name.lower()}.jpg").is_file()
        assert json.loads((FOLDER / f"{name.lower()}.json").read_text())["description"]
        assert each.applied_to(Settings(seed=5, size=90)).seed == 5


def test_a_preset_leaves_nothing_of_the_last():
    assert find_preset("volcano").applied_to(preset("low_poly")) == preset("volcano")

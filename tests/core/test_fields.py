import gstools
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from island_addon import random_field
from island_addon.core.raster.resampling import resample
from island_addon.fields import Covariance, OctaveNoise, cholesky_field, circulant_field, diamond_square, midpoint_line

HURST_TOLERANCE = {"SPECTRAL": 0.07, "OCTAVES": 0.07, "DIAMOND_SQUARE": 0.07, "CIRCULANT": 0.02}
METHODS = list(HURST_TOLERANCE)
MODELS = [
    ("EXPONENTIAL", 0.5),
    ("GAUSSIAN", 0.5),
    ("POWERED_EXPONENTIAL", 0.7),
    ("FRACTIONAL_BROWNIAN", 0.3),
    ("FRACTIONAL_BROWNIAN", 0.9),
]
rng = np.random.default_rng


def spectrum(fields):
    size = len(fields[0])
    window = np.outer(np.hanning(size), np.hanning(size))
    frequencies = np.fft.fftfreq(size, 1 / size)
    return frequencies + 1j * frequencies[:, None], np.mean(
        [np.abs(np.fft.fft2(each * window)) ** 2 for each in fields], 0
    )


def hurst_of(values, lags):
    """From second differences, which the largest waves do not bias."""
    bends = [
        np.mean((values[..., 2 * lag :] - 2 * values[..., lag:-lag] + values[..., : -2 * lag]) ** 2) for lag in lags
    ]
    return np.polyfit(np.log(lags), np.log(bends), 1)[0] / 2


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("hurst", [0.3, 0.6, 0.9])
def test_fields_follow_the_power_law_alike_in_all_directions(method, hurst):
    fields = np.array([random_field(method, resolution=512, hurst=hurst, seed=seed) for seed in range(4)])
    assert fields.std((1, 2)) == pytest.approx(1, rel=1e-3)
    waves, power = spectrum(fields)
    edges = 2 ** np.arange(3, 6.6, 0.5)
    rings = [power[(np.abs(waves) >= edge) & (np.abs(waves) < edge * 2**0.5)].mean() for edge in edges[:-1]]
    assert -np.polyfit(np.log(edges[:-1]), np.log(rings), 1)[0] == pytest.approx(2 * hurst + 2, abs=0.1)
    assert hurst_of(fields, [4, 8, 16, 32]) == pytest.approx(hurst, abs=HURST_TOLERANCE[method])
    bends = [
        np.mean(
            (
                fields[:, 2 * n :, 2 * e :]
                - 2 * fields[:, n : 512 - n, e : 512 - e]
                + fields[:, : 512 - 2 * n, : 512 - 2 * e]
            )
            ** 2
        )
        for n, e in ((0, 10), (10, 0), (6, 8))
    ]
    assert max(bends) / min(bends) < 1.1


@pytest.mark.parametrize("method", METHODS)
def test_large_shapes_outlast_a_change_of_resolution(method):
    coarse, fine = random_field(method, resolution=128, seed=5), random_field(method, resolution=505, seed=5)
    assert np.corrcoef(coarse.ravel(), resample(fine, 128).ravel())[0, 1] > 0.98


@pytest.mark.parametrize("method", METHODS)
def test_tiles_have_equal_edges(method):
    field = random_field(method, resolution=100, tile=True)
    np.testing.assert_allclose([field[0], field[:, 0]], [field[-1], field[:, -1]], atol=1e-4)


@pytest.mark.parametrize(("model", "hurst"), MODELS)
def test_samples_have_the_covariance_of_the_model(model, hurst):
    covariance, random = Covariance(model, hurst, 0.25), rng(1)
    points = np.stack(np.meshgrid(*[np.linspace(0, 1, 5)] * 2), -1).reshape(-1, 2)
    exact = covariance.matrix(points)
    for sample in lambda: cholesky_field(points, covariance, random), lambda: circulant_field(5, covariance, random):
        samples = np.array([sample().ravel() for _ in range(4000)])
        assert np.abs(samples.T @ samples / 4000 - exact).max() < 0.08 * exact.max()


def test_the_variogram_agrees_with_gstools():
    covariance, along = Covariance("POWERED_EXPONENTIAL", 0.7, 0.05), np.linspace(0, 1, 200)
    estimates = [
        gstools.vario_estimate_axis(circulant_field(200, covariance, rng(seed)).astype(float)) for seed in range(8)
    ]
    model = gstools.Stable(dim=2, len_scale=0.05, alpha=1.4)
    np.testing.assert_allclose(np.mean(estimates, 0)[1:30], model.variogram(along[1:30]), rtol=0.07)


def test_impossible_fields_are_refused():
    with pytest.raises(ValueError, match="at most 4096 points"):
        cholesky_field(np.zeros((4097, 2)), Covariance("GAUSSIAN"), rng(0))
    with pytest.raises(ValueError, match="eigenvalues are negative"):
        circulant_field(32, Covariance("GAUSSIAN", length=5), rng(0))
    with pytest.raises(ValueError, match="cannot tile"):
        random_field("CIRCULANT", tile=True, covariance="FRACTIONAL_BROWNIAN")
    with pytest.raises(ValueError, match="past the limit"):
        random_field("CIRCULANT", resolution=8000)
    with pytest.raises(ValueError, match="hurst must be"):
        random_field("SPECTRAL", hurst=0)


def test_voss_additions_reduce_the_creases():
    def crease(voss):
        fields = np.array([diamond_square(64, 0.7, rng(seed), voss) for seed in range(300)])
        bends = np.mean(np.diff(fields, 2, axis=2)[:, 16:64:16] ** 2, (0, 1))
        return bends[15::16].mean() / np.median(bends)

    assert crease(False) > 2
    assert crease(True) < 1.25


@pytest.mark.parametrize("voss", [False, True])
@pytest.mark.parametrize("hurst", [0.3, 0.5, 0.8])
def test_midpoint_lines_have_their_hurst_exponent(hurst, voss):
    lines = np.array([midpoint_line(4096, hurst, rng(seed), voss) for seed in range(10)])
    assert hurst_of(lines, [16, 32, 64, 128]) == pytest.approx(hurst, abs=0.06)


@given(
    st.sampled_from(["PLAIN", "RIDGED", "BILLOWED"]),
    st.floats(1.5, 3),
    st.sampled_from([0, 0.2]),
    st.sampled_from([0, -1e9]),
)
def test_octave_noise_is_the_same_on_a_grid_and_at_points(style, lacunarity, warp, origin):
    noise, along = (
        OctaveNoise(seed=3, octaves=4, style=style, lacunarity=lacunarity, warp=warp),
        origin + np.linspace(0, 1, 23),
    )
    np.testing.assert_allclose(noise.on_grid(along, along[:9]), noise.at(along, along[:9, None]), atol=2e-3)


@pytest.mark.parametrize("style", ["PLAIN", "RIDGED", "BILLOWED"])
def test_octave_noise_is_standard_and_smooth_far_away(style):
    noise = OctaveNoise(style=style)
    values = noise.at(*(1e8 + rng(0).uniform(0, 1000, (2, 50_000))))
    assert (values.mean(), values.std()) == pytest.approx((0, 1), abs=0.03)
    near, far = (np.abs(np.diff(noise.at(origin + np.arange(20_000) * 1e-4, 0.3))).mean() for origin in (0, 1e8))
    assert far == pytest.approx(near, rel=0.1)

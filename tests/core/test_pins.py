"""Land must not move without a new generator number.

After raising `GENERATOR`, run `python -m tests.core.test_pins` to write that generator's pins. It replaces none.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from island_addon import Settings, generate, generate_chunk, preset
from island_addon.core.params.presets import built_in
from island_addon.core.params.settings import GENERATOR

from .test_combinations import GUIDES, IMPORTED, REAL

FIXTURES = Path(__file__).parent.parent / "fixtures"
PINS = FIXTURES / f"generator-{GENERATOR}.json"
CASES = {
    **{name: lambda name=name: generate(preset(name, seed=5)) for name in built_in()},
    "fine": lambda: generate(Settings(seed=5, resolution=600)),
    "drawn": lambda: generate(Settings(seed=5), guides=GUIDES),
    "plain": lambda: generate(Settings(seed=5, mode="PLAIN")),
    "tile": lambda: generate(Settings(seed=5, mode="PLAIN", resolution=200, plain={"tile": True, "sea_level": 0.3})),
    "import": lambda: generate(IMPORTED.updated({"resolution": 200}), heightmap=REAL),
    "continent": lambda: generate_chunk(Settings(seed=5), 2, 3),
    "ocean": lambda: generate_chunk(Settings(seed=5, world={"kind": "OCEAN"}), 0, 0),
}


def pins(name):
    """Single heights, in thousandths of the highest, and the share under fresh water."""
    terrain = CASES[name]()
    rows, columns = (np.linspace(0.15, 0.85, 7) * (side - 1) for side in terrain.heights.shape)
    samples = terrain.heights[rows.astype(int)][:, columns.astype(int)] / terrain.heights.max()
    return (
        np.rint(1000 * np.append(samples, [terrain.heights.max(), np.isfinite(terrain.water).mean()]))
        .astype(int)
        .tolist()
    )


@pytest.mark.parametrize("name", CASES)
def test_the_land_is_its_generators(name):
    np.testing.assert_allclose(pins(name), json.loads(PINS.read_text())[name], atol=1)


@pytest.mark.parametrize("seed", range(6))
def test_a_default_seed_keeps_the_coast_of_the_first_generator(seed):
    then = np.load(FIXTURES / "generator-1-coasts.npz")["land"][seed]
    now = generate(Settings(seed=seed)).heights > 0
    assert (now & then).sum() >= 0.9 * (now | then).sum()


if __name__ == "__main__":
    lines = [f"  {json.dumps(name)}: {json.dumps(pins(name), separators=(',', ':'))}" for name in CASES]
    with PINS.open("x") as file:
        file.write("{\n" + ",\n".join(lines) + "\n}\n")

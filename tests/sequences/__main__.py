"""Runs in a process of its own, since a failure may be a crash: python -m tests.sequences FIRST_SEED SEEDS ACTIONS"""

import faulthandler
import sys
import tempfile
from pathlib import Path

import island_addon

from .use import Use

faulthandler.enable()
island_addon.register()
first, seeds, actions = map(int, sys.argv[1:])
for seed in range(first, first + seeds):
    print("seed", seed, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for _ in Use(seed, Path(folder)).run(actions):
            pass
print(f"{seeds * actions} actions passed", flush=True)

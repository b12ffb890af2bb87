"""Our files in three.js, in a real browser. NODE_PATH leads to npm's `three`, and Chromium is on the PATH."""

import json
import os
import shutil
import subprocess
import time
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest

from .scenes import FILES, assert_is_the_land, brightness, export_all

THREE, CHROMIUM = Path(os.environ.get("NODE_PATH", ""), "three"), shutil.which("chromium")
FLAGS = "headless no-first-run disable-quic disable-background-networking disable-component-update disable-sync"
pytestmark = pytest.mark.skipif(
    not (THREE.is_dir() and CHROMIUM), reason="three.js was not run: it or Chromium is missing"
)


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    export_all(folder := tmp_path_factory.mktemp("three"))
    shutil.copy(Path(__file__).with_name("look.html"), folder)
    (folder / "three").symlink_to(THREE)
    posted = {}

    class Page(SimpleHTTPRequestHandler):
        timeout = 1  # a browser opens connections that it never uses

        def do_POST(self):
            posted.update(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    flags = [
        *FLAGS.split(),
        "use-angle=swiftshader",
        "enable-unsafe-swiftshader",
        f"user-data-dir={folder / 'profile'}",
    ]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    with HTTPServer(("127.0.0.1", 0), partial(Page, directory=folder)) as server:
        server.timeout, deadline = 1, time.monotonic() + 90
        command = [CHROMIUM, *(f"--{each}" for each in flags), f"http://127.0.0.1:{server.server_port}/look.html"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
            while not posted and time.monotonic() < deadline:
                server.handle_request()
            browser.terminate()
    assert posted.keys() == FILES.keys(), posted.get("error")
    return posted


@pytest.mark.parametrize("name", FILES)
def test_one_level_of_the_land_is_there_and_lit(seen, name):
    assert_is_the_land(name, seen[name])
    ratio, likeness = brightness(name, np.reshape(seen[name]["pixels"], (64, 64, 4))[::-1])
    assert ratio == pytest.approx(1, abs=0.15)
    assert likeness > 0.9

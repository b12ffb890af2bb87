import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from docs import make_reference
from island_addon import random_field

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_reference_is_up_to_date():
    assert make_reference.PAGE.read_text(encoding="utf-8") == make_reference.page()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_examples_run(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()] == []
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, {})


COMMANDS = [
    line for page in PAGES for line in re.findall(r"(?m)(?:^|&& )island (--.*)$", page.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("line", COMMANDS)
def test_commands_run(line, tmp_path):
    pytest.importorskip("bpy")
    Image.fromarray(1000 + 200 * random_field(resolution=40)).save(tmp_path / "survey.tif")
    drawing = re.search(r"```json\n(.*?)```", (ROOT / "docs/art-direction.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "drawing.json").write_text(drawing[1])
    words = [*shlex.split(line), "--resolution=33", "--width=32", "--samples=1"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-m", "island_addon", *words], cwd=tmp_path, env=environment, check=True)
    assert len(list(tmp_path.iterdir())) > 2

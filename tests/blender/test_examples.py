"""The docs' examples for Blender, which are fenced as `py`. Those of a page run in order."""

import re

import bpy
import pytest

from ..test_docs import PAGES

EXAMPLES = {page.name: re.findall(r"```py\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL) for page in PAGES}


@pytest.mark.parametrize("name", [name for name, examples in EXAMPLES.items() if examples])
def test_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in EXAMPLES[name]:
        exec(example, {"bpy": bpy})
    assert bpy.context.object.data.vertices

"""Brings a settings file of an earlier format up to this one. A format that only added parameters needs no step."""

from collections.abc import Callable
from typing import Any

from .settings import FORMAT_VERSION

Document = dict[str, Any]


def _with_generator(document: Document) -> Document:
    """Until format 4 there was only one, and files did not name it."""
    return {"generator": 1} | document


STEPS: dict[int, Callable[[Document], Document]] = {4: _with_generator}  # by the format that each leads to


def upgraded(document: Document) -> Document:
    for version in range(document["format_version"] + 1, FORMAT_VERSION + 1):
        document = STEPS[version](document) if version in STEPS else document
    return document | {"format_version": FORMAT_VERSION}

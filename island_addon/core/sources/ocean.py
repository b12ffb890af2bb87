"""An endless ocean, whose islands are made from the same controls as a single one."""

from collections.abc import Collection
from typing import Any

from ..params.traits import Has
from .island.source import Island


class Ocean(Island):
    @staticmethod
    def traits(settings: Any, guides: Collection[str]) -> Has:
        return Island.traits(settings, ()) & ~(Has.MESH | Has.HORIZON) | Has.CHUNKS

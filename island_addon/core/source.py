"""A terrain that is yet to be generated, at whatever resolution an export wants."""

import operator
from dataclasses import dataclass

from .graph import Graph
from .grid import Field
from .inputs import Inputs
from .settings import Settings
from .stages import stage


@dataclass(frozen=True)
class Source:
    settings: Settings
    inputs: Inputs = Inputs()
    name: str = "Island"
    scale: tuple[float, float] = (1, 1)  # metres in one unit of Size, across and up
    unit: float = 1  # the part of that which is the scene's, and not the object's
    place: str = ""  # of an import, as JSON

    @property
    def width(self) -> float:
        return self.settings.size * self.scale[0]

    def heights(self, graph: Graph) -> Field:
        return graph.heights if self.scale[1] == 1 else stage(operator.mul)(graph.heights, self.scale[1])

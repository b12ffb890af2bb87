"""A terrain that is yet to be generated, at whatever resolution an export wants."""

import operator
from dataclasses import dataclass

from .engine.stages import stage
from .inputs import Inputs
from .outputs import Outputs
from .params.settings import Settings
from .raster.grid import Field


@dataclass(frozen=True)
class Blueprint:
    settings: Settings
    inputs: Inputs = Inputs()
    name: str = "Island"
    scale: tuple[float, float] = (1, 1)  # metres in one unit of Size, across and up
    unit: float = 1  # the part of that which is the scene's, and not the object's
    place: str = ""  # of an import, as JSON

    @property
    def width(self) -> float:
        return self.settings.size * self.scale[0]

    @property
    def sea_level(self) -> float:
        return self.settings.sea.level * self.scale[1]

    def outputs(self, resolution: int) -> Outputs:
        return Outputs.of(self.settings, resolution, self.inputs)

    def scaled(self, heights: Field) -> Field:
        return heights if self.scale[1] == 1 else stage(operator.mul)(heights, self.scale[1])

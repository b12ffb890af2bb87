"""Adding, freezing and exporting an endless world."""

import math
from pathlib import Path
from typing import Any

from bpy.props import IntProperty, StringProperty

from ...core.engine.steps import Steps
from ...core.formats.options import Region, RegionExport
from ...core.formats.region_export import region_steps, region_suffixes
from ...core.params.schema import parameters
from ...core.params.settings import Settings
from ..islands import active_island, add_world
from ..staging.flight import fly_over
from ..storage.properties import operator_options
from ..storage.stored import read_group, read_settings
from ..sync import guards
from ..ui.rows import draw_rows
from ..world import filling, streaming
from .base import DECLARED, AddingOperator, ChangingOperator, IslandOperator
from .exporting import Exporter, source_of


def _start_at_view(operator: Any, context: Any) -> None:
    east, north = streaming.focus(active_island(context), context.scene)
    operator.x, operator.y = round(east) - operator.columns // 2, round(north) - operator.rows // 2


class AddWorld(AddingOperator):
    """Add terrain without end, which appears in chunks around the view or a camera"""

    bl_idname = "mesh.island_world_add"
    bl_label = "Endless World"

    seed: IntProperty(name="Seed", description=DECLARED["seed"].tip, options={"SKIP_SAVE"})
    kind: StringProperty(name="Kind", description="CONTINENT or OCEAN", default="CONTINENT", options={"SKIP_SAVE"})

    def act(self, context: Any, island: Any) -> None:
        add_world(context, Settings().updated({"seed": self.seed, "world.kind": self.kind}))


class FlyOver(IslandOperator):
    """Set up the scene, and animate its camera on a flight north"""

    bl_idname = "island.fly_over"
    bl_label = "Fly Over"
    for_worlds = True

    def act(self, context: Any, island: Any) -> None:
        fly_over(context.scene, island)


@operator_options(Region)
class FreezeRegion(ChangingOperator):
    """Turn a block of chunks into ordinary meshes at full resolution, which stay as they are"""

    bl_idname = "island.freeze_region"
    bl_label = "Freeze Region"
    for_worlds = True

    def invoke(self, context: Any, event: Any) -> Any:
        _start_at_view(self, context)
        return context.window_manager.invoke_props_dialog(self)

    def act(self, context: Any, island: Any) -> None:
        guards.refuse_older_world(island.data)
        count = filling.freeze(island, read_settings(island.data.island), read_group(self, Region).places())
        self.report({"INFO"}, f"Froze {count} chunks")


@operator_options(RegionExport, ";".join(f"*{suffix}" for suffix in region_suffixes("AUTO")))
class ExportRegion(Exporter):
    """Export a block of chunks as one .glb, or as heightmap tiles for an engine"""

    bl_idname = "island.export_region"
    bl_label = "Export Region"
    for_worlds = True

    def suffixes(self) -> tuple[str, ...]:
        chosen: Any = self.properties
        return region_suffixes(chosen.target)

    def draw(self, context: Any) -> None:
        draw_rows(self.layout, self, parameters(RegionExport), labelled=True)

    def invoke(self, context: Any, event: Any) -> Any:
        _start_at_view(self, context)
        return super().invoke(context, event)

    def steps(self, island: Any, path: Path, options: Any) -> Steps[str]:
        blueprint = source_of(island)
        guards.refuse_older_world(island.data)
        if not math.isclose(*blueprint.scale, rel_tol=1e-4):
            raise ValueError("A world's scale must be equal on all axes")
        return region_steps(blueprint.settings.updated({"size": blueprint.width}), path, options)


CLASSES = AddWorld, FlyOver, FreezeRegion, ExportRegion

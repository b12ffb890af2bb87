"""What a terrain's sea and its fresh water have in common: one child each, which comes and goes with a switch."""

from typing import Any, NamedTuple

from ..geometry import grid as meshes
from ..shading import materials
from ..storage.stored import quietly
from . import applied, blocks, family, touch
from .marks import FRESH_WATER, SEA

HIDDEN = "island_was_hidden"  # on one that is put away


class Water(NamedTuple):
    mark: str
    title: str
    group: str  # of the settings, which has its switch
    present: str  # on the island, so that one that is missing can be known to be deleted
    role: str  # of its material

    def of(self, island: Any) -> Any:
        return next(iter(family.parts_of(island, self.mark)), None)

    def note_present(self, island: Any, present: bool) -> None:
        if island.get(self.present) != present:
            island[self.present] = present

    def note_lost(self, island: Any) -> None:
        """If the user deleted it, the switch should say so. Linked duplicates share that switch."""
        if island.get(self.present) and island.data.users == 1 and family.is_local(island.data):
            with quietly():
                blocks.assign(getattr(island.data.island, self.group), enabled=False)

    def add(self, island: Any) -> Any:
        part = family.new_part(island, f"{island.name} {self.title}", blocks.new("meshes", self.title))
        part[self.mark] = True
        part.data.materials.append(materials.shared(self.role, older=not island.data.island.is_shaded))
        self.note_present(island, True)
        return part

    def bring_out(self, part: Any) -> None:
        """Shows it, with a mesh that is its alone."""
        if not part[self.mark]:
            in_viewport, in_render = part.pop(HIDDEN, (False, False))
            blocks.assign(part, hide_viewport=in_viewport, hide_render=in_render)
            part[self.mark] = True
        if part.data.users > 1:
            blocks.assign(part, data=blocks.copy(part.data))

    def put_away(self, island: Any, part: Any) -> None:
        """One that the user has made their own is hidden. Any other is deleted."""
        if not part or not part[self.mark]:
            return
        if family.collections_of(part) != family.collections_of(island) or family.free_untouched([part]):
            part[HIDDEN] = part.hide_viewport, part.hide_render
            blocks.assign(part, hide_viewport=True, hide_render=True)
            part[self.mark] = False
        else:
            self.note_present(island, False)


SALT = Water(SEA, "Sea", "sea", "island_has_sea", materials.SEA)
FRESH = Water(FRESH_WATER, "Water", "freshwater", "island_has_fresh_water", materials.FRESH_WATER)
WATERS = SALT, FRESH


def islands_of(mesh: Any) -> list[Any]:
    return list(filter(family.is_local, family.users_of(mesh)))


def has_our_shape(part: Any) -> bool:
    """Vertices that were edited by hand are never written over."""
    if (mesh := part.data).is_editmode or mesh.shape_keys:
        return False
    if not mesh.vertices:
        return touch.RECORD in mesh
    if not touch.is_as_written(mesh, "position"):
        applied.unapply(part)
        return touch.is_as_written(mesh, "position")
    return True


def land_of(mesh: Any, sea_level: float, *layers: str) -> str:
    """What water is made for. Undo may bring back the land of one step with the water of another."""
    sums = meshes.recorded_checksums(mesh)
    words = sums.get("position"), mesh.island.mode, *map(sums.get, layers), *([sea_level] if sea_level else [])
    return " ".join(map(str, words))

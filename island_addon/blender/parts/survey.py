"""One look at every terrain and part in the file, and the copying and deleting that it calls for.

What has happened is read from the objects and their stamps, so it reads the same after an undo or a redo.
"""

from collections import defaultdict
from typing import Any

import bpy
from mathutils import Matrix

from ..storage import migration
from ..storage.stored import is_newer, stored
from . import blocks, family, guides, touch
from .marks import GUIDE
from .waters import WATERS, Water


def _is_newer(thing: Any) -> bool:
    return is_newer(thing.data) or bool(thing.parent and family.kind_of(thing) and is_newer(thing.parent.data))


class Survey:
    def __init__(self, placements: dict[int, Any]) -> None:
        self.placements = placements
        self.disturbed: set[int] = set()
        self.objects: dict[int, Any] = {each.session_uid: each for each in bpy.data.objects}
        self.collections = {each.session_uid for each in family.places()}
        self.links: dict[Any, list[Any]] = defaultdict(list)
        for collection in family.places():
            for each in collection.objects:
                self.links[each].append(collection)
        local = [each for each in self.objects.values() if family.is_local(each) and not _is_newer(each)]
        self.terrains: dict[Any, list[Any]] = {
            each: [] for each in local if stored(each.data) and not self._was_unlinked(each)
        }
        self.deleted, self.orphans, self.detached = [], [], []
        for part in filter(family.kind_of, local):
            stamp = self._stamp(part)
            if self._was_unlinked(part):
                self.deleted.append(part)
                continue
            if GUIDE not in part and part.type != "MESH":  # converted
                self.detached.append(part)
                continue
            if part.parent in self.terrains:
                self.terrains[part.parent].append(part)
            if stamp and (former := self.objects.get(stamp.terrain)) and not self._was_unlinked(former):
                if part.parent != former or former not in self.terrains:
                    self.detached.append(part)
            elif stamp and part.parent not in self.terrains:
                self.orphans.append(part)

    @staticmethod
    def _stamp(thing: Any) -> family.Stamp | None:
        """None for an object that is new here."""
        return stamp if (stamp := family.stamp_of(thing)) and stamp.own == thing.session_uid else None

    def _was_unlinked(self, thing: Any) -> bool:
        """It has left a collection that is still there. One that is appended, or whose scene went, has not."""
        return not self.links[thing] and bool(
            (stamp := self._stamp(thing)) and self.collections.intersection(stamp.collections)
        )

    def _own(self, terrain: Any, kind: str) -> list[Any]:
        return [part for part in self.terrains[terrain] if kind in part]

    def react(self) -> set[int]:
        """Returns the meshes whose terrains gained or lost parts."""
        for part in self.detached:
            if GUIDE not in part and part in self.terrains.get(part.parent, ()):
                self.terrains[part.parent].remove(part)
            family.release(part)
        for terrain in self.terrains:
            self._complete(terrain)
        self._rest([each for each in self.orphans if each.parent and stored(each.parent.data)])
        self._drop(self.deleted + self.orphans)
        return self.disturbed.union(self.take_note())

    def _complete(self, terrain: Any) -> None:
        own, is_new = self.terrains[terrain], not self._stamp(terrain)
        self._move_along(terrain)
        for part in own:
            if not self.links[part]:  # it came into the file behind its terrain
                family.adopt(terrain, part, self.links[terrain])
                self.links[part] = self.links[terrain]
        for water in WATERS:
            # A second is the user's copy of the first.
            for extra in sorted(self._own(terrain, water.mark), key=lambda each: not self._stamp(each))[1:]:
                own.remove(extra)
                family.release(extra)
            if is_new or water.present not in terrain:
                self.disturbed.add(terrain.data.session_uid)
            if is_new:
                self._copy_water(terrain, water)
            elif not self._own(terrain, water.mark):
                water.note_lost(terrain)
        if terrain.data.island.guides and ((is_new and terrain.data.users == 1) or not self._guides(terrain.data)):
            self._inherit_guides(terrain)

    def _move_along(self, terrain: Any) -> None:
        """Parts leave the collections that their terrain has left, for those that it has joined."""
        before = stamp.collections if (stamp := self._stamp(terrain)) else []
        left = set(before) - {each.session_uid for each in self.links[terrain]}
        for part in self.terrains[terrain] if left else ():
            if old := [each for each in self.links[part] if each.session_uid in left]:
                new = [
                    each
                    for each in self.links[terrain]
                    if each.session_uid not in before and each not in self.links[part]
                ]
                blocks.link(part, new)
                blocks.unlink(part, old)
                self.links[part] = [each for each in self.links[part] if each not in old] + new

    def _copy_water(self, terrain: Any, water: Water) -> None:
        """A copy still has the stamp of its original."""
        if not self._own(terrain, water.mark) and (stamp := family.stamp_of(terrain)):
            alike = (each for each in self.objects.values() if water.mark in each and each not in self.deleted)
            originals = (each for each in alike if (its := self._stamp(each)) and its.terrain == stamp.own)
            if original := next(originals, None):
                self._gain(terrain, family.copy_part(terrain, original))

    def _guides(self, mesh: Any) -> list[Any]:
        """Linked duplicates share a mesh, which the first of them with any guides steers."""
        return next(filter(None, (self._own(each, GUIDE) for each in self.terrains if each.data == mesh)), [])

    def _inherit_guides(self, terrain: Any) -> None:
        """A copy gets copies of the guides that its mesh lists, and a linked duplicate that is left gets the guides."""
        copied = {stamp.own for each in self._own(terrain, GUIDE) if (stamp := family.stamp_of(each))}
        for guide in guides.listed(terrain.data):
            if guide.session_uid in copied or guide.parent == terrain:
                continue
            if guide in self.orphans:
                self.orphans.remove(guide)
                family.adopt(terrain, guide, self.links[terrain], self.links[guide])
                self._gain(terrain, guide)
            elif guide.parent in self.terrains and guide not in self.detached + self.deleted:
                self._gain(terrain, family.copy_part(terrain, guide))

    def _gain(self, terrain: Any, part: Any) -> None:
        self.terrains[terrain].append(part)
        self.links[part] = self.links[part] or self.links[terrain]

    def _rest(self, parts: list[Any]) -> None:
        """Their terrain is in no collection, but may return. Guides wait with it, and the rest can be made again."""
        self.orphans = [each for each in self.orphans if each not in parts]
        for part in parts:
            for water in WATERS:
                part.parent.pop(water.present, None)
        drawn = [each for each in parts if GUIDE in each]
        family.free_untouched([each for each in parts if each not in drawn])
        for guide in set(drawn) - touch.touched(drawn):
            blocks.unlink(guide, self.links[guide])
            family.stamp(guide, guide.parent, ())

    def _drop(self, parts: list[Any]) -> None:
        """Those that the user has made their own stay where they were."""
        for part in family.free_untouched(parts):
            if not part.parent and (placement := (stamp := self._stamp(part)) and self.placements.get(stamp.terrain)):
                part.matrix_basis = placement @ part.matrix_parent_inverse @ part.matrix_basis
                part.matrix_parent_inverse = Matrix()
            elif not self.links[part]:
                blocks.assign(part, parent=None)
            family.release(part)

    def take_note(self) -> list[int]:
        """Returns the meshes whose guides are not the ones that they listed."""
        for terrain, own in self.terrains.items():
            self.placements[terrain.session_uid] = terrain.matrix_world.copy()
            family.stamp(terrain, terrain, self.links[terrain])
            for part in own:
                migration.upgrade_part(part)
                family.stamp(part, terrain, self.links[part])
            for water in WATERS:
                water.note_present(terrain, bool(self._own(terrain, water.mark)))
        meshes = {each.data for each in self.terrains if family.is_local(each.data)}
        return [mesh.session_uid for mesh in meshes if guides.relist(mesh, self._guides(mesh))]

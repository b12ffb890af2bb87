"""Seeded random use with undo and redo, as steps, so that a window's own loop can run between them."""

import random
import time
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

import bpy

from . import checks
from .actions import ACTIONS, delete, duplicate
from .scene import in_view, select, view

REMEMBERED = 10  # steps; Blender keeps 32, with its own hidden ones
PATIENCE = 40  # seconds that a window may take to catch up


class StoreStep(bpy.types.Operator):
    bl_idname = "sequences.step"
    bl_label = "Step"
    bl_options = {"UNDO"}

    def execute(self, context):
        return {"FINISHED"}


class Step(NamedTuple):
    touched: dict
    seen: object  # None in Edit Mode


@contextmanager
def unheard():
    handlers = bpy.app.handlers.depsgraph_update_post
    listeners = handlers[:] if bpy.app.background else []
    del handlers[: len(listeners)]
    yield
    handlers.extend(listeners)
    bpy.data.objects["Cube"].update_tag()


class Use:
    def __init__(self, seed, folder):
        self.choose, self.folder = random.Random(seed), folder
        self.buttons = self.choose.choice([0, 0.3, 1])
        self.touched, self.steps, self.now = {}, [], -1

    def run(self, count):
        bpy.utils.register_class(StoreStep)
        try:
            yield from self.play(count)
        finally:
            bpy.utils.unregister_class(StoreStep)  # or the bpy module hangs at exit

    def play(self, count):
        bpy.ops.wm.read_homefile(use_factory_startup=True)
        yield
        if not bpy.app.background:  # so that the panels are drawn in every state
            view().spaces.active.show_region_ui, view().spaces.active.overlay.show_overlays = True, False
            yield from range(8)
            next(each for each in view().regions if each.type == "UI").active_panel_category = "Island"
        camera = bpy.context.scene.camera
        for frame in range(1, 30):
            camera.location = frame, 0, 8
            camera.keyframe_insert("location", frame=frame)
        yield from self.store()
        for number in range(count):
            luck = self.choose.random()
            if luck < 0.17 and self.now > 0:
                yield from self.travel(number, -min(self.now, self.choose.choice([1, 1, 2, 3])))
            elif luck < 0.5 and self.now < len(self.steps) - 1:
                yield from self.travel(number, 1)
            elif not self.steps[self.now].seen:
                print(number, "leave Edit Mode", flush=True)
                in_view(bpy.ops.object.mode_set, mode="OBJECT")
                yield from self.store()
            elif luck > 0.985:
                yield from self.reopen(number)
            else:
                yield from self.act(number)

    def act(self, number):
        targets, action, is_step = self.choose.choice([each for each in ACTIONS if each[0]()])
        target = self.choose.choice(targets())
        print(number, action.__name__, target.name, flush=True)
        select(target)
        # A window stores the step before the add-on hears that objects came or went.
        with unheard() if action in {delete, duplicate} and self.choose.random() < 0.7 else nullcontext():
            in_view(action, target, self)
            if is_step:
                self.push()
        yield from self.note_step() if is_step else self.caught_up(self.steps[self.now].seen)

    def store(self):
        in_view(bpy.ops.ed.undo_push)
        yield from self.note_step()

    def push(self):
        """As a button would, which Python cannot see, or as an operator would."""
        if self.choose.random() < self.buttons:
            in_view(bpy.ops.ed.undo_push)
        else:
            in_view(bpy.ops.sequences.step, "EXEC_DEFAULT", True)

    def note_step(self):
        seen = yield from self.caught_up()
        self.steps = [*self.steps[: self.now + 1], Step(dict(self.touched), seen)][-REMEMBERED:]
        self.now = len(self.steps) - 1

    def travel(self, number, by):
        print(number, "undo" if by < 0 else "redo", abs(by), flush=True)
        for _ in range(abs(by)):
            if bpy.app.background:
                (bpy.ops.ed.undo if by < 0 else bpy.ops.ed.redo)()
                continue
            window, at = bpy.context.window_manager.windows[0], {"x": view().x + 300, "y": view().y + 300}
            window.event_simulate("MOUSEMOVE", "NOTHING", **at)
            window.event_simulate("Z", "PRESS", **at, ctrl=True, shift=by > 0)
            window.event_simulate("Z", "RELEASE", **at)
            yield from range(2)
        self.now += by
        self.touched = dict(self.steps[self.now].touched)
        yield from self.caught_up(self.steps[self.now].seen)

    def reopen(self, number):
        print(number, "reopen", flush=True)
        for operator in bpy.ops.wm.save_as_mainfile, bpy.ops.wm.open_mainfile:
            operator(filepath=str(self.folder / "saved.blend"))
        yield
        bpy.data.orphans_purge()  # what a deleted island pointed to outlasts it by one save
        bpy.data.objects["Cube"].update_tag()  # without a window, chunks stream only once something changes
        yield from self.caught_up(self.steps[self.now].seen)
        self.steps, self.now = [], -1
        yield from self.store()

    def caught_up(self, expected=None):
        deadline = time.monotonic() + PATIENCE
        while True:
            if bpy.app.background:
                bpy.context.view_layer.update()
            yield
            if bpy.context.mode != "OBJECT":
                assert not expected, "still in Edit Mode"
                return None
            try:
                checks.check(self.touched)
                seen = checks.snapshot()
                checks.check_same(seen, expected or seen)
                return seen
            except AssertionError:
                if bpy.app.background or time.monotonic() > deadline:
                    raise

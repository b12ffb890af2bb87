"""Everything that the add-on hooks into Blender, and its removal."""

import atexit
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy

from ..core.params.settings import Settings
from .operators import art as art_operators
from .operators import exporting, importing, presets, staging
from .operators import terrain as operators
from .operators import world as world_operators
from .parts import holders, keeping, undo
from .storage import migration
from .storage.properties import property_classes
from .storage.stored import stored
from .sync import live, poses, render_job, triggers
from .ui import main_panel, sub_panels
from .world import streaming

_hooks = ExitStack()


def _after_evaluation(scene: Any, depsgraph: Any) -> None:
    triggers.follow_updates(depsgraph)
    triggers.catch_up()
    if bpy.app.background:
        triggers.follow_objects()
        streaming.after_change(scene, depsgraph)


def _tick() -> float:
    """In a window, objects come and go here, where no other add-on is reading the depsgraph's updates."""
    if not bpy.app.is_job_running("RENDER"):
        undo.watch_steps()
        triggers.follow_objects()
    return 0.1


def _stop_timer(timer: Callable[[], float]) -> None:
    if bpy.app.timers.is_registered(timer):
        bpy.app.timers.unregister(timer)


def _before_undo(*_: Any) -> None:
    undo.before_undo()
    keeping.doubt()


def _after_undo(*_: Any) -> None:
    undo.after_undo()
    triggers.after_undo()
    streaming.after_change(bpy.context.scene)


def _before_save(*_: Any) -> None:
    triggers.follow_objects()
    live.finish_all()
    for mesh in filter(stored, bpy.data.meshes):
        holders.make_local(mesh)


def _before_load(*_: Any) -> None:
    keeping.begin_file()


def _after_load(*_: Any) -> None:
    undo.begin_file()
    live.forget()
    poses.forget()
    keeping.follow()
    for mesh in filter(stored, bpy.data.meshes):
        migration.upgrade(mesh)
        poses.remember(mesh, stored(mesh).built_inputs)


MENUS = {
    "VIEW3D_MT_mesh_add": main_panel.draw_add_menu,
    "TOPBAR_MT_file_export": exporting.draw_export_menu,
    "TOPBAR_MT_file_import": importing.draw_import_menu,
}
HANDLERS = (
    ("depsgraph_update_pre", live.before_evaluation),
    ("depsgraph_update_post", _after_evaluation),
    ("frame_change_post", streaming.after_frame),
    ("undo_pre", _before_undo),
    ("redo_pre", _before_undo),
    ("load_pre", _before_load),
    ("undo_post", _after_undo),
    ("redo_post", _after_undo),
    ("load_post", _after_load),
    ("save_pre", _before_save),
    ("render_init", live.before_render),
    ("render_init", streaming.render_begins),
    ("render_complete", streaming.render_ends),
    ("render_cancel", streaming.render_ends),
)


def _let_the_module_exit() -> None:
    """The bpy module hangs or crashes at exit if anything still refers to it."""
    atexit.register(unregister)
    _hooks.callback(atexit.unregister, unregister)
    # Blender 4.2 never lets go of a property's callback. Python clears the globals of the modules that it keeps alive.
    vars(live.request)["package"] = sys.modules[__name__.rpartition(".blender.")[0]]


def register(command: Callable[[list[str]], int]) -> None:
    """`command` is what `blender -c island` runs."""
    properties = property_classes(Settings, live.request)
    for each in (
        *properties,
        *operators.CLASSES,
        *staging.CLASSES,
        *presets.CLASSES,
        *exporting.CLASSES,
        importing.ImportHeightmap,
        *art_operators.CLASSES,
        *world_operators.CLASSES,
        main_panel.MainPanel,
        *sub_panels.CLASSES,
    ):
        bpy.utils.register_class(each)
        _hooks.callback(bpy.utils.unregister_class, each)
    setattr(bpy.types.Mesh, "island", bpy.props.PointerProperty(type=properties[-1]))  # noqa: B010
    _hooks.callback(delattr, bpy.types.Mesh, "island")

    presets.load_thumbnails()
    _hooks.callback(presets.free_thumbnails)
    for name, draw in MENUS.items():
        menu = getattr(bpy.types, name)
        menu.append(draw)
        _hooks.callback(menu.remove, draw)
    if getattr(bpy.app, "module", not bpy.app.binary_path):
        _let_the_module_exit()
    else:  # a command would crash the bpy module at exit
        _hooks.callback(bpy.utils.unregister_cli_command, bpy.utils.register_cli_command("island", command))

    for name, handler in HANDLERS:
        handlers = getattr(bpy.app.handlers, name)
        handlers.append(bpy.app.handlers.persistent(handler))
        _hooks.callback(handlers.remove, handler)

    manager: Any = bpy.context.window_manager
    if keys := manager.keyconfigs.addon:
        items = keys.keymaps.new(name="Window").keymap_items
        _hooks.callback(items.remove, items.new(operators.CancelBuild.bl_idname, "ESC", "PRESS"))
    for timer in _tick, streaming.tick, render_job.serve:
        bpy.app.timers.register(timer, first_interval=0.1, persistent=True)
        _hooks.callback(_stop_timer, timer)
    _hooks.callback(undo.store_changes)
    _hooks.callback(keeping.begin_file)
    _hooks.callback(streaming.stop)
    _hooks.callback(live.stop)


def unregister() -> None:
    _hooks.close()

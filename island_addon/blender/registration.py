"""Everything that the add-on hooks into Blender, and its removal."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import bpy

from ..core.settings import Settings
from .operators import art as art_operators
from .operators import exporting, importing, presets
from .operators import terrain as operators
from .operators import world as world_operators
from .parts import guides, holders, sea_keeping
from .storage import migration
from .storage.properties import property_classes
from .storage.stored import stored
from .sync import live, render_job, triggers
from .ui import main_panel, sub_panels
from .world import streaming

_undo = ExitStack()


def _after_evaluation(scene: Any, depsgraph: Any) -> None:
    # First, since removing any object leaves the depsgraph's list of updates dangling.
    triggers.follow_guides(depsgraph)
    triggers.after_evaluation()
    if bpy.app.background:
        sea_keeping.follow_objects()
        streaming.after_change(scene, depsgraph)


def _tick() -> float:
    """In a window, objects come and go here, where no other add-on is reading those updates."""
    if not bpy.app.is_job_running("RENDER"):
        sea_keeping.follow_objects()
    return 0.1


def _stop_timer(timer: Callable[[], float]) -> None:
    if bpy.app.timers.is_registered(timer):
        bpy.app.timers.unregister(timer)


def _after_undo(*_: Any) -> None:
    triggers.after_undo()
    sea_keeping.follow_objects(undone=True)


def _before_save(*_: Any) -> None:
    live.finish_all()
    for mesh in filter(stored, bpy.data.meshes):
        holders.make_local(mesh)


def _after_load(*_: Any) -> None:
    live.forget()
    for mesh in filter(stored, bpy.data.meshes):
        migration.upgrade(mesh)
        if not mesh.library:
            guides.remember(mesh)
    sea_keeping.note_objects()


MENUS = {
    "VIEW3D_MT_mesh_add": main_panel.draw_add_menu,
    "TOPBAR_MT_file_export": exporting.draw_export_menu,
    "TOPBAR_MT_file_import": importing.draw_import_menu,
}
HANDLERS = (
    ("depsgraph_update_pre", live.before_evaluation),
    ("depsgraph_update_post", _after_evaluation),
    ("frame_change_post", streaming.after_frame),
    ("undo_post", _after_undo),
    ("redo_post", _after_undo),
    ("load_post", _after_load),
    ("save_pre", _before_save),
    ("render_init", live.before_render),
    ("render_init", streaming.render_begins),
    ("render_complete", streaming.render_ends),
    ("render_cancel", streaming.render_ends),
)


def register(command: Callable[[list[str]], int]) -> None:
    """`command` is what `blender -c island` runs."""
    properties = property_classes(Settings, live.request)
    for each in (
        *properties,
        *operators.CLASSES,
        *presets.CLASSES,
        *exporting.CLASSES,
        importing.ImportHeightmap,
        *art_operators.CLASSES,
        *world_operators.CLASSES,
        main_panel.MainPanel,
        *sub_panels.CLASSES,
    ):
        bpy.utils.register_class(each)
        _undo.callback(bpy.utils.unregister_class, each)
    setattr(bpy.types.Mesh, "island", bpy.props.PointerProperty(type=properties[-1]))  # noqa: B010
    _undo.callback(delattr, bpy.types.Mesh, "island")

    presets.load_thumbnails()
    _undo.callback(presets.free_thumbnails)
    for name, draw in MENUS.items():
        menu = getattr(bpy.types, name)
        menu.append(draw)
        _undo.callback(menu.remove, draw)
    _undo.callback(bpy.utils.unregister_cli_command, bpy.utils.register_cli_command("island", command))

    for name, handler in HANDLERS:
        handlers = getattr(bpy.app.handlers, name)
        handlers.append(bpy.app.handlers.persistent(handler))
        _undo.callback(handlers.remove, handler)

    manager: Any = bpy.context.window_manager
    if keys := manager.keyconfigs.addon:
        items = keys.keymaps.new(name="Window").keymap_items
        _undo.callback(items.remove, items.new(operators.CancelBuild.bl_idname, "ESC", "PRESS"))
    for timer in _tick, streaming.tick, render_job.serve:
        bpy.app.timers.register(timer, first_interval=0.1, persistent=True)
        _undo.callback(_stop_timer, timer)
    _undo.callback(streaming.stop)
    _undo.callback(live.stop)


def unregister() -> None:
    _undo.close()

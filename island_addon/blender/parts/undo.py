"""Makes undo safe after data-blocks were made, freed or linked outside an undo step.

Blender's undo keeps, unread, every data-block that is the same in both steps. If a timer, a handler or a script has
since pointed one at a newer data-block, undo frees the target and leaves the pointer. So until a step is known to
hold such a change, undo and redo are made to read their whole step.
"""

from typing import Any

import bpy

_unstored = False  # there is a change that no step is known to hold
# Reading a whole step moves every data-block, and the quick way can take an address in an older step for a new one's.
_older_steps = 0
_last_operator = 0
_reading_whole = False


def note_change() -> None:
    global _unstored
    watch_steps()
    _unstored = True


def watch_steps() -> None:
    """Python is not told of a step, but sees the operator that ended with one. Steps that it misses only cost time."""
    global _unstored, _older_steps, _last_operator
    context: Any = bpy.context
    operator = operators[-1] if (operators := context.window_manager.operators) else None
    if (address := operator.as_pointer() if operator else 0) != _last_operator:
        _last_operator = address
        if operator and "UNDO" in operator.bl_options and context.mode == "OBJECT":
            _unstored, _older_steps = False, max(_older_steps - 1, 0)


def before_undo() -> None:
    """Blender reads a step whole while Global Undo is off, since it then trusts nothing in memory."""
    global _reading_whole
    watch_steps()
    if (_unstored or _older_steps) and _preferences().edit.use_global_undo:
        _reading_whole = True
        _switch_global_undo(False)


def after_undo() -> None:
    global _reading_whole, _older_steps
    if _reading_whole:
        _switch_global_undo(True)
        watch_steps()
        _reading_whole, _older_steps = False, _preferences().edit.undo_steps + 1


def begin_file() -> None:
    global _unstored, _older_steps
    _unstored, _older_steps = False, 0


def store_changes() -> None:
    """Once the add-on is off, nothing guards the next undo, so the changes get a step of their own."""
    steps: Any = bpy.ops.ed
    if _unstored and (steps.undo.poll() or steps.redo.poll()):
        steps.undo_push(message="Disable Island Generator")


def _preferences() -> Any:
    return bpy.context.preferences


def _switch_global_undo(on: bool) -> None:
    preferences = _preferences()
    unsaved = preferences.is_dirty
    preferences.edit.use_global_undo, preferences.is_dirty = on, unsaved

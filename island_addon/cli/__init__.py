"""The command line, for both `island` and `blender -c island`."""

import os
import sys
from collections.abc import Sequence

from . import batch
from .order import parse


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns 0 on success, 1 if the work failed and 2 for bad arguments."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        return batch.run(parse(words), words)
    except SystemExit as stop:  # from argparse
        return int(stop.code or 0)
    except (ValueError, OSError, MemoryError) as error:
        print(f"island: error: {error or 'out of memory'}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def run() -> None:
    status = main()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # the bpy module can hang or crash while the interpreter shuts down

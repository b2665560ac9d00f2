"""The `ids-pipeline` command: it parses, calls and prints."""

import errno
import gc
import os
import re
import sys

from ids_pipeline.cli import interrupts
from ids_pipeline.errors import PipelineError

_FIXABLE_BY_THE_USER = (errno.ENOENT, errno.EACCES, errno.EISDIR, errno.ENOTDIR, errno.EROFS, errno.ENAMETOOLONG)
_NO_ROOM = re.compile(r"No space left|File too large|disk is full|disk I/O error|\d+ requested and \d+ written")
"""As the system, SQLite and numpy put it. polars and SQLAlchemy wrap it in errors of their own."""


def main() -> None:
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    # By default an idle OpenMP thread spins so long that one busy neighbour makes a fit several times slower.
    os.environ.setdefault("GOMP_SPINCOUNT", "500")
    # Most objects come from imports and live to the end: collecting less often shortens the start-up.
    gc.set_threshold(200_000, 20, 100)
    interrupts.listen()
    status = execute(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def execute(arguments: list[str]) -> int:
    """Run one command and return its exit status."""
    from ids_pipeline.cli.app import app

    try:
        app(arguments, prog_name="ids-pipeline")
    except SystemExit as done:
        return int(done.code or 0)
    except PipelineError as error:
        print(f"Error: {error}", file=sys.stderr)
        return error.exit_status
    except Exception as error:
        if cause := _NO_ROOM.search(str(error)):
            advice = "Free some space, as with `ids-pipeline gc`, and run again: finished work is kept."
            print(f"Error: A file could not be written ({cause[0]}). {advice}", file=sys.stderr)
            return 1
        if not isinstance(error, OSError):
            raise
        print(f"Error: {error}", file=sys.stderr)
        return 2 if error.errno in _FIXABLE_BY_THE_USER else 1
    return 0

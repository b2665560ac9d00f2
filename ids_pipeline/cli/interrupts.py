"""Keeping Ctrl-C from getting lost: a finaliser drops its exception, and native code may drop or replace it."""

import os
import select
import signal
import sys

_heard, _bell = os.pipe()


def listen() -> None:
    """This outlasts Dagster's changes of the signal's handler."""
    os.set_blocking(_bell, False)
    signal.set_wakeup_fd(_bell)
    sys.unraisablehook = lambda lost: sys.__unraisablehook__(lost) if issubclass(lost.exc_type, Exception) else None


def stop_if_interrupted() -> None:
    if select.select([_heard], [], [], 0)[0] and signal.SIGINT in os.read(_heard, 512):
        raise KeyboardInterrupt

"""The failures that users can act on. Each carries the command's exit status."""

import difflib
from collections.abc import Iterable


class PipelineError(Exception):
    """Something went wrong whose message is enough: no traceback is shown."""

    exit_status = 1


class InputError(PipelineError):
    """Bad data, configuration or usage. The message says what, where and how to fix it."""

    exit_status = 2


class AbsentTargetError(InputError):
    """The data does not offer the target. A grid goes on with those that it does offer."""


class GateError(PipelineError):
    """A quality gate refused the data."""

    exit_status = 3


def suggestion(given: str, choices: Iterable[str]) -> str:
    """Name the valid choice nearest to a mistyped one, then the others."""
    names = list(choices)
    nearest = difflib.get_close_matches(given, names, n=1, cutoff=0.5)
    listed = ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")
    return (f"Did you mean {nearest[0]!r}? " if nearest else "") + f"Choose from: {listed or 'nothing yet'}."

"""The outcomes of an unfinished search, on disk.

A search resumes by starting again from its seed: it proposes the same recipes, and finds their outcomes here.
"""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from ids_pipeline.flows.schema import Frozen
from ids_pipeline.search.trial import Outcome


class Entry(Frozen):
    key: str
    outcome: Outcome
    elapsed: float
    """The search's clock when the outcome came in."""


def read_journal(path: Path) -> dict[str, Entry]:
    """A line that an interruption tore is skipped, and its recipe is scored again."""
    entries = []
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(ValidationError):
            entries.append(Entry.model_validate_json(line))
    return {entry.key: entry for entry in entries}


def append_to_journal(path: Path, entry: Entry) -> None:
    """Failures are left out: their cause may be gone by the next run."""
    if entry.outcome.state != "failed":
        with path.open("a", encoding="utf-8") as file:
            file.write("\n" + entry.model_dump_json())

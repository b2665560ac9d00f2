"""What the runner and its worker tell each other, one line of JSON each way."""

from pathlib import Path

from ids_pipeline.flows.schema import Frozen
from ids_pipeline.resources.gate.suites import Suite


class Check(Frozen):
    """The verdict of one expectation."""

    suite: str
    """Its file's name, without `.json`."""
    name: str
    """Unique within the suite."""
    passed: bool
    blocking: bool
    """A failure refuses the data; otherwise it only warns."""
    detail: str


class Job(Frozen):
    suites: tuple[Suite, ...]
    tables: tuple[Path, ...]
    """A Parquet file for each suite."""
    docs: Path


class Reply(Frozen):
    checks: tuple[Check, ...] = ()
    refusal: str | None = None
    """What is wrong with a suite."""

"""An experiment's detectors: numbered versions, and the history that says which is champion.

It stands alone: a copy of its folder scores on another machine, and the artifact store may be deleted.
"""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock
from pydantic import Field, ValidationError

from ids_pipeline.atomic import replacing, write_text
from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.flows.schema import Frozen
from ids_pipeline.home import Home
from ids_pipeline.resources.formats import claim_format
from ids_pipeline.resources.versions import Version

FORMAT = 1


class Choices(Frozen):
    """The settings that a person chose, apart from the data that they apply to."""

    settings: str
    files: tuple[str, ...]

    def follows(self, earlier: "Choices") -> bool:
        """Adding files is new data, not a change of settings."""
        return self.settings == earlier.settings and set(self.files) >= set(earlier.files)


class Event(Frozen):
    action: Literal["promoted", "rejected", "rolled back"]
    version: int
    """The version that became champion, or that was refused."""
    previous: int | None
    """The champion until then."""
    reason: str
    comparison: str = ""
    contrasts: list[dict[str, Any]] = Field(default_factory=list)
    choices: Choices | None = None
    """What the run that led to it was set to; None for `promote` and `rollback`."""
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @property
    def champion(self) -> int:
        return self.previous if self.previous and self.action == "rejected" else self.version


class History(Frozen):
    events: tuple[Event, ...] = ()

    @property
    def by_runs(self) -> list[Event]:
        """The decisions of the pipeline, without those of `promote` and `rollback`."""
        return [event for event in self.events if event.choices]

    @property
    def line(self) -> list[int]:
        """The champions that `rollback` steps back through, the current one last."""
        line: list[int] = []
        for event in self.events:
            if event.action == "rolled back":
                line.pop()
            elif event.action == "promoted" and line[-1:] != [event.version]:
                line.append(event.version)
        return line


class Registry:
    def __init__(self, home: Home, name: str) -> None:
        self.name, self.folder = name, home.detectors(name)
        self.lock = FileLock(self.folder / ".lock")
        """Held from reading the history to extending it. Readers need none."""
        if self.folder.is_dir():
            claim_format(self.folder, FORMAT, "detector registry")

    def history(self) -> History:
        path = self.folder / "history.json"
        try:
            return History.model_validate_json(path.read_bytes()) if path.exists() else History()
        except ValidationError as error:
            raise InputError(f"{path} is damaged. Restore it, or delete it and `promote` a version.") from error

    def versions(self) -> list[Version]:
        found = [Version(path) for path in self.folder.glob("*") if path.name.isdecimal()]
        return sorted(found, key=lambda version: version.number)

    def version(self, number: int) -> Version:
        if not (self.folder / str(number)).is_dir():
            numbers = ", ".join(str(version.number) for version in self._trained())
            raise InputError(f"{self.name} has no version {number}. Choose from: {numbers}.")
        return Version(self.folder / str(number))

    def champion(self) -> Version:
        if not (line := self.history().line):
            newest = self._trained()[-1].number
            raise InputError(f"{self.name} has no champion. Choose one: ids-pipeline promote {self.name} {newest}")
        return self.version(line[-1])

    def add(self, write: Callable[[Path], None]) -> Version:
        with self.lock:
            claim_format(self.folder, FORMAT, "detector registry")
            used = [version.number for version in self.versions()] + [e.version for e in self.history().events]
            path = self.folder / str(max(used, default=0) + 1)
            with replacing(path) as partial:
                partial.mkdir()
                write(partial)
        return Version(path)

    def append(self, event: Event) -> Event:
        with self.lock:
            history = History(events=(*self.history().events, event))
            write_text(self.folder / "history.json", history.model_dump_json(indent=1))
        return event

    def promote(self, number: int) -> Event:
        self.version(number).verify()
        with self.lock:
            previous = next(reversed(self.history().line), None)
            return self.append(Event(action="promoted", version=number, previous=previous, reason="chosen by hand"))

    def rollback(self) -> Event:
        self.champion()
        with self.lock:
            *earlier, current = self.history().line
            if not earlier:
                raise InputError(f"{self.name} had no champion before version {current}, so it cannot roll back.")
            self.version(earlier[-1]).verify()
            return self.append(Event(action="rolled back", version=earlier[-1], previous=current, reason="by hand"))

    def _trained(self) -> list[Version]:
        if not (versions := self.versions()):
            others = sorted(path.parent.name for path in self.folder.parent.glob("*/history.json"))
            raise InputError(
                f"There is no detector {self.name!r} in {self.folder.parent}. `train` or `run` makes one. "
                + suggestion(self.name, others)
            )
        return versions

"""Which inbox files have been scored. A file is known by its bytes, so a copy or a new name is not scored again."""

from datetime import datetime
from pathlib import Path
from typing import Any

from ids_pipeline.flows.schema import Frozen
from ids_pipeline.resources.state import transaction

SCHEMA = """
CREATE TABLE IF NOT EXISTS files (sha256 TEXT PRIMARY KEY, scored_at REAL, drifted INTEGER, entry TEXT);
CREATE INDEX IF NOT EXISTS by_time ON files (scored_at);
"""


class Entry(Frozen):
    sha256: str
    file: str
    scored_at: datetime
    version: int
    output: str | None = None
    """Relative to the home."""
    error: str | None = None
    """Why the whole file could not be scored."""
    rows: int | None = None
    alerts: int | None = None
    unreadable: int | None = None
    incidents: int | None = None
    drift: str | None = None
    """What has drifted: empty if nothing has, None if the file was not judged."""
    offenders: tuple[str, ...] = ()
    """The sources with enough alerts for the blocklist."""


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "ledger.sqlite"

    def __contains__(self, sha256: str) -> bool:
        return bool(self._entries("WHERE sha256 = ?", sha256))

    def add(self, entry: Entry) -> None:
        row = entry.sha256, entry.scored_at.timestamp(), bool(entry.drift), entry.model_dump_json()
        with transaction(self.path, SCHEMA) as database:
            database.execute("INSERT INTO files VALUES (?, ?, ?, ?)", row)

    def since(self, seconds: float) -> list[Entry]:
        """The files scored after this Unix time."""
        return self._entries("WHERE scored_at > ?", seconds)

    def drifted_since(self, seconds: float) -> bool:
        return bool(self._entries("WHERE scored_at > ? AND drifted LIMIT 1", seconds))

    def latest(self) -> list[Entry]:
        """The last file, if there is one."""
        return self._entries("ORDER BY scored_at DESC LIMIT 1")

    def last_alert_rate(self) -> float | None:
        """Of the last file that was judged for drift."""
        for entry in self._entries("WHERE json_extract(entry, '$.drift') IS NOT NULL ORDER BY scored_at DESC LIMIT 1"):
            return (entry.alerts or 0) / ((entry.rows or 0) - (entry.unreadable or 0))
        return None

    def _entries(self, clause: str, *values: Any) -> list[Entry]:
        with transaction(self.path, SCHEMA) as database:
            rows = database.execute(f"SELECT entry FROM files {clause}", values).fetchall()
        return [Entry.model_validate_json(entry) for (entry,) in rows]

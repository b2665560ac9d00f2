"""Notifications wait here until the webhook has taken them. Each id is queued once, however often it is offered."""

import json
import logging
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout

from ids_pipeline.operations.settings import WebhookSettings
from ids_pipeline.resources.state import transaction

if TYPE_CHECKING:
    import httpx

SCHEMA = """
CREATE TABLE IF NOT EXISTS messages (id TEXT PRIMARY KEY, body TEXT, failures INTEGER DEFAULT 0);
CREATE INDEX IF NOT EXISTS waiting ON messages (failures) WHERE body IS NOT NULL;
"""
"""A delivered message keeps its id and loses its body."""
PAUSES = (0, 0.2, 1)
"""Seconds before each attempt at a message. After the last, it waits for the next delivery."""


class Outbox:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "outbox.sqlite"

    def queue(self, messages: Iterable[dict[str, Any]]) -> None:
        rows = ((message["id"], json.dumps(message, default=str)) for message in messages)
        with transaction(self.path, SCHEMA) as database:
            database.executemany("INSERT OR IGNORE INTO messages (id, body) VALUES (?, ?)", rows)

    @property
    def waiting(self) -> int:
        with transaction(self.path, SCHEMA) as database:
            return database.execute("SELECT count(*) FROM messages WHERE body IS NOT NULL").fetchone()[0]

    def deliver(self, webhook: WebhookSettings, seconds: float) -> str | None:
        """Send for about this long. Returns what stands in the way, in words that never hold the address."""
        if not self.waiting:
            return None
        if not (address := os.environ.get(webhook.variable)):
            return f"${webhook.variable} is not set"
        try:
            with FileLock(self.path.with_name(".outbox.lock"), timeout=0):
                return self._send(address, webhook.timeout_seconds, time.monotonic() + seconds)
        except Timeout:
            return None

    def _send(self, address: str, timeout: float, deadline: float) -> str | None:
        """A message that fails moves to the back, so that one the receiver refuses holds up no other."""
        import httpx

        for library in ("httpx", "httpcore"):
            logging.getLogger(library).setLevel(logging.WARNING)
        first = "SELECT id, body FROM messages WHERE body IS NOT NULL ORDER BY failures, rowid LIMIT 1"
        with transaction(self.path, SCHEMA) as database, httpx.Client(timeout=timeout) as client:
            while time.monotonic() < deadline and (row := database.execute(first).fetchone()):
                problem = _post(client, address, row[0], row[1], deadline)
                change = "failures = failures + 1" if problem else "body = NULL"
                with database:
                    database.execute(f"UPDATE messages SET {change} WHERE id = ?", [row[0]])
                if problem:
                    return problem
        return None


def _post(client: "httpx.Client", address: str, key: str, body: str, deadline: float) -> str | None:
    import httpx

    headers = {"Content-Type": "application/json", "Idempotency-Key": key}
    for pause in PAUSES:
        time.sleep(pause)
        try:
            with client.stream("POST", address, content=body, headers=headers) as response:
                if response.is_success:
                    return None
                problem = f"the receiver answered {response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            problem = f"the receiver cannot be reached ({type(error).__name__})"
        if time.monotonic() > deadline:
            break
    return problem

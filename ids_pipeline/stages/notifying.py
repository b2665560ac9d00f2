"""Announcing events through an experiment's webhook, if it has one."""

from collections.abc import Iterable
from typing import Any

from ids_pipeline.errors import GateError
from ids_pipeline.resources.digests import digest_of
from ids_pipeline.resources.outbox import Outbox
from ids_pipeline.stages.data import raw
from ids_pipeline.stages.run import Run

DELIVERY_SECONDS = 20


def message(run: Run, event: str, key: Any, text: str, details: dict[str, Any]) -> dict[str, Any]:
    """Equal keys make one message. Chat services read `<` and `&` in `text` as markup, so those are escaped."""
    plain = f"{run.name}: {text}".replace("&", "&amp;").replace("<", "&lt;")
    return {"id": digest_of([run.name, event, key]), "event": event, "experiment": run.name, "text": plain} | details


def notify(run: Run, event: str, key: Any, text: str, details: dict[str, Any]) -> list[str]:
    queue(run, [message(run, event, key, text, details)])
    return deliver(run)


def announce_failure(run: Run, error: Exception) -> None:
    """Once for each failure and state of the data, however often the run is repeated."""
    data = [cell.artifacts[raw].digest for cell in run.cells if raw in cell.artifacts]
    event, reason = "gate_failed" if isinstance(error, GateError) else "run_failed", str(error) or repr(error)
    notify(run, event, [reason, data], reason, {"reason": reason})


def queue(run: Run, messages: Iterable[dict[str, Any]]) -> None:
    if run.experiment.webhook:
        Outbox(run.home.operations(run.name)).queue(messages)


def deliver(run: Run, seconds: float = DELIVERY_SECONDS) -> list[str]:
    """Returns a note if some messages still wait."""
    if not run.experiment.webhook:
        return []
    outbox = Outbox(run.home.operations(run.name))
    problem = outbox.deliver(run.experiment.webhook, seconds) or "sending takes longer"
    waiting = outbox.waiting
    return [f"Notifications waiting: {waiting:,}, because {problem}. They are sent later."] if waiting else []

"""Scoring the inbox with the champion, and acting on its alerts.

Neither stage asks for the training stages' results, so both go on while the gate refuses new training data.
"""

import time
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from ids_pipeline.atomic import write_text
from ids_pipeline.operations.blocklist import blocked, nftables
from ids_pipeline.resources.arrivals import Arrivals, arrivals
from ids_pipeline.resources.ledger import Entry, Ledger
from ids_pipeline.resources.registry import Registry
from ids_pipeline.resources.store import Artifact, Summary
from ids_pipeline.resources.warehouse import Warehouse
from ids_pipeline.stages.champion import champion
from ids_pipeline.stages.notifying import deliver
from ids_pipeline.stages.run import Cell, Run
from ids_pipeline.stages.stage import stage

REFRESH_SECONDS = 300


@stage(
    after=[champion],
    per_cell=False,
    applies=lambda e: e.inbox,
    checks={"drift": "The scored files resemble the flows that the champion was trained on."},
)
def inbox(cell: Cell) -> Artifact:
    """Each new file of the inbox, scored once by the champion and compared with its training flows."""
    run, folder = cell.run, cell.run.home.operations(cell.run.name)
    ledger, found, scored = Ledger(folder), inbox_files(run), []
    with FileLock(folder / ".inbox.lock"):
        for path, stamp in found.settled.items():
            if entry := _score_if_new(run, ledger, path, stamp):
                ledger.add(entry)
                scored.append(entry)
    Warehouse(run.home).publish()
    shown = scored or ledger.latest()
    summary = {
        "files": [entry.model_dump(mode="json", exclude={"offenders", "sha256"}) for entry in shown],
        "checks": [_check(entry) for entry in shown if entry.error or entry.drift is not None],
        "notes": [*map(_note, scored), *(f"{path.name} is still changing and waits." for path in found.changing)],
    }
    return Artifact(folder, summary, {}, computed=bool(scored))


@stage(after=[inbox], per_cell=False, applies=lambda e: e.inbox, settings=lambda e: e.blocklist)
def incidents(cell: Cell) -> Artifact:
    """The inbox's alerts by source, class and time window: sent to the webhook, with an nftables set of the sources."""
    run, scored = cell.run, inbox(cell)
    summary = {
        "incidents": sum(file["incidents"] or 0 for file in scored.summary["files"]),
        "blocked_sources": _write_blocklist(run),
        "notes": deliver(run),
    }
    return Artifact(scored.path, summary, {}, computed=scored.computed)


def inbox_files(run: Run) -> Arrivals:
    """Never the scored copies, which would feed the inbox for ever."""
    found = arrivals([run.experiment.inbox or ""], run.home.root, run.layouts, run.experiment.settle_seconds)
    own = run.home.operations(run.name)
    return Arrivals({path: stamp for path, stamp in found.settled.items() if own not in path.parents}, found.changing)


def refresh_blocklist(run: Run) -> None:
    """Its time-outs count from loading, so they must shrink even while no file arrives."""
    path = _blocklist_path(run)
    if run.experiment.inbox and path.exists() and time.time() - path.stat().st_mtime > REFRESH_SECONDS:
        _write_blocklist(run)


def _blocklist_path(run: Run) -> Path:
    return run.home.operations(run.name) / "blocklist.nft"


def _write_blocklist(run: Run) -> int:
    settings = run.experiment.blocklist
    recent = Ledger(run.home.operations(run.name)).since(time.time() - settings.hours * 3600)
    sources = ((source, entry.scored_at) for entry in recent for source in entry.offenders)
    addresses = blocked(sources, settings, datetime.now(UTC))
    write_text(_blocklist_path(run), nftables(run.name, addresses))
    return len(addresses)


def _score_if_new(run: Run, ledger: Ledger, path: Path, stamp: str) -> Entry | None:
    """A file that goes or changes meanwhile is left for the next run."""
    try:
        if (digest := run.store.digest(path)) in ledger:
            return None
        from ids_pipeline.stages.intake import Intake

        live = Registry(run.home, run.name).champion()
        return Intake(run, live, path, digest, ledger.last_alert_rate()).process(stamp)
    except FileNotFoundError:
        if path.exists():
            raise
        return None


def _check(entry: Entry) -> Summary:
    problem = entry.error or (entry.drift and f"{entry.file} differs from the training flows in {entry.drift}.")
    detail = problem or f"{entry.file} resembles the training flows."
    return {"group": "drift", "name": entry.file, "passed": not problem, "blocking": False, "detail": detail}


def _note(entry: Entry) -> str:
    if entry.error:
        return f"{entry.file} could not be scored: {entry.error}"
    counts = f"{entry.rows:,} rows, {entry.alerts:,} alerts, {entry.unreadable:,} unreadable"
    drift = f" It differs from the training flows in {entry.drift}." if entry.drift else ""
    return f"Version {entry.version} scored {entry.file} into {entry.output}: {counts}.{drift}"

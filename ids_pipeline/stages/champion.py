"""Registering the best detector, and deciding whether it goes live."""

import shutil
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from ids_pipeline.config.experiment import Experiment
from ids_pipeline.resources.digests import digest_of
from ids_pipeline.resources.registry import Choices, Event, Registry
from ids_pipeline.resources.registry_tables import record_history, record_run
from ids_pipeline.resources.store import Artifact
from ids_pipeline.resources.versions import Card, Version, write_version
from ids_pipeline.stages.data import raw
from ids_pipeline.stages.evaluation import evaluation
from ids_pipeline.stages.model import best_cell, detector, model
from ids_pipeline.stages.notifying import notify
from ids_pipeline.stages.partition import side
from ids_pipeline.stages.publishing import run_id
from ids_pipeline.stages.run import Cell, Run
from ids_pipeline.stages.stage import stage

OPERATING = ("schedule", "watch", "settle_seconds", "inbox", "drift", "incidents", "blocklist", "webhook")
NOT_CHOICES = ("description", "compute", "gate", "promotion", *OPERATING)
"""Changing these is no decision to replace the champion."""


@stage(after=[evaluation], per_cell=False, settings=lambda e: e.promotion)
def champion(cell: Cell) -> Artifact:
    """The version that scores flows. Each new detector becomes a version, and replaces it only if it is no worse."""
    run, best = cell.run, best_cell(cell.run)
    evaluation(best)
    registry = Registry(run.home, run.name)
    with registry.lock:
        version = _registered(registry, best)
        decided = _decide(registry, version, run)
        if decided:
            registry.append(decided)
        live, event = registry.champion(), registry.history().by_runs[-1]
    record_history(run.home, registry)
    record_run(run.home, run.name, version, run_id(best))
    notes = _notes(event, live, fresh=bool(decided))
    if event.action == "rejected":
        details = {"version": event.version, "champion": event.previous, "reason": event.reason}
        text = f"Version {event.version} was not promoted: {event.reason}."
        notes += notify(run, "challenger_rejected", event.at, text, details)
    summary = {"champion": live.number, "latest": version.number, "metrics": live.metrics, "notes": notes}
    return Artifact(live.path, summary, live.card.files, computed=bool(decided))


def _registered(registry: Registry, cell: Cell) -> Version:
    """The version that holds the cell's detector, added if there is none."""
    trained = model(cell)
    files = {name: digest for name, digest in trained.files.items() if name.startswith("detector/")}

    def write(folder: Path) -> None:
        card = Card(
            run_id=run_id(cell),
            created_at=datetime.now(UTC),
            model=trained.summary["model"],
            data=digest_of(sorted(file["digest"] for file in raw(cell).summary["files"] if file["role"] == "train")),
            files=files,
            metrics=evaluation(cell).summary["metrics"],
            drift=cell.experiment.drift,
        )
        shutil.copytree(trained.path / "detector", folder / "detector")
        sides = {name: side(cell, name) for name in ("train", "calibration", "holdout", "test")}
        write_version(folder, card, detector(cell), sides)

    return next((found for found in registry.versions() if found.card.files == files), None) or registry.add(write)


def _decide(registry: Registry, version: Version, run: Run) -> Event | None:
    """None if this version has had its decision: a rerun does not undo a rollback."""
    history, choices = registry.history(), _choices(run.experiment)
    if not history.line:
        first = "it is the first"
        return Event(action="promoted", version=version.number, previous=None, reason=first, choices=choices)
    accepted = [event.choices for event in history.by_runs if event.action == "promoted" and event.choices]
    chosen = not run.unattended and any(not choices.follows(latest) for latest in accepted[-1:])
    if not chosen and any(latest.version == version.number for latest in history.by_runs[-1:]):
        return None
    return _challenge(registry.champion(), version, run.experiment, chosen=chosen)


def _challenge(live: Version, version: Version, experiment: Experiment, *, chosen: bool) -> Event:
    from ids_pipeline.operations.promotion import Verdict, judge

    verdict, reason = Verdict(None, []), "it already was"
    if version != live:
        new_data = version.card.data != live.card.data
        verdict = judge(live.contender(), version.contender(), experiment.promotion, new_data=new_data)
        reason = verdict.objection or f"it is no worse than version {live.number}"
        if chosen:
            reason = "the settings were changed by hand" + (f", although {reason}" if verdict.objection else "")
    return Event(
        action="rejected" if verdict.objection and not chosen else "promoted",
        version=version.number,
        previous=live.number,
        reason=reason,
        comparison=verdict.overall,
        contrasts=[asdict(contrast) | {"worse": contrast.worse} for contrast in verdict.contrasts],
        choices=_choices(experiment),
    )


def _choices(experiment: Experiment) -> Choices:
    """Defaults are left out, so that a release that adds a setting changes nobody's choices."""
    settings = experiment.model_dump(exclude=set(NOT_CHOICES), exclude_defaults=True)
    settings["data"].pop("files", None)
    return Choices(settings=digest_of(settings), files=experiment.data.files)


def _notes(event: Event, live: Version, *, fresh: bool) -> list[str]:
    if event.action == "rejected" and live.number != event.version:
        notes = [
            f"Version {live.number} stays champion. Version {event.version} was not promoted: {event.reason}.",
            event.comparison,
        ]
    elif fresh:
        undo = f" `rollback` restores version {event.previous}." if event.previous not in (None, event.version) else ""
        notes = [f"Version {live.number} is the champion: {event.reason}.{undo}", event.comparison]
    else:
        newer = f", chosen by hand over version {event.version}" if live.number != event.version else ""
        notes = [f"Version {live.number} is the champion{newer}."]
    return [note for note in notes if note]

"""Between parsing and cleaning: labels from rules, and the rolling window. Each file is cached on its own."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from ids_pipeline.config.files import read, validated_as
from ids_pipeline.errors import InputError
from ids_pipeline.resources.store import Artifact, Summary
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.stage import Job, ensure


def labelled(cell: Cell, files: list[Summary]) -> tuple[list[Summary], list[str]]:
    """The parsed files with the rules' labels, and notes on what the rules did."""
    data = cell.experiment.data
    if not data.rules:
        return files, []
    path = cell.run.home.root / Path(data.rules).expanduser()
    if not path.is_file():
        raise InputError(f"There is no rules file {path}. Write it, or take `rules` out of the experiment.")

    def label(folder: Path, out: Path) -> Summary:
        from ids_pipeline.flows import revising
        from ids_pipeline.flows.rules import Rules

        return revising.label(folder, out, validated_as(Rules, read(path), str(path)), data, cell.run.layouts)

    settings = ["rules", cell.run.store.digest(path), data.label, data.target, data.benign]
    made = [_derived(cell, file, settings, label) for file in files]
    conflicts = sum((Counter(artifact.summary["conflicts"]) for artifact in made), Counter[str]())
    notes = [f"The rules in {path.name} label {sum(artifact.summary['labelled'] for artifact in made):,} flows."]
    notes += [f"{rows:,} flows are left out because {conflict}." for conflict, rows in conflicts.most_common(10)]
    return list(map(_replaced, files, made)), notes


def windowed(cell: Cell, files: list[Summary]) -> tuple[list[Summary], list[str]]:
    """Without the training rows from before the window, which ends at the newest of them."""
    if not (days := cell.experiment.data.window_days):
        return files, []
    spans = [_span(cell, file) if file["role"] == "train" else [] for file in files]
    if not any(spans):
        raise InputError("`window_days` needs times, and no row has one that can be read. Write 2024-01-31 13:45:00.")
    start = max(span[1] for span in spans if span) - timedelta(days=days)

    def recent(folder: Path, out: Path) -> Summary:
        from ids_pipeline.flows import revising

        return revising.since(folder, out, start, cell.run.layouts)

    kept = [
        _replaced(file, _derived(cell, file, ["since", start], recent)) if span and span[0] < start else file
        for file, span in zip(files, spans, strict=True)
        if not span or span[1] >= start
    ]
    older = sum(file["rows"] for file in files) - sum(file["rows"] for file in kept)
    return kept, [f"The window starts at {start:%Y-%m-%d %H:%M}, and leaves out {older:,} older flows."]


def _span(cell: Cell, file: Summary) -> list[datetime]:
    def measure(folder: Path, out: Path) -> Summary:
        from ids_pipeline.flows import revising

        return {"span": [time.isoformat() for time in revising.time_span(folder, cell.run.layouts) or ()]}

    return [datetime.fromisoformat(time) for time in _derived(cell, file, ["span"], measure).summary["span"]]


def _derived(cell: Cell, file: Summary, settings: Sequence[object], make: Callable[[Path, Path], Summary]) -> Artifact:
    folder = cell.run.store.root / "file" / file["folder"]
    job = Job(file["digest"], lambda work: make(folder, work.out), ["polars"])
    return ensure(cell, "file", [1, *settings, cell.run.layouts.digest], job)


def _replaced(file: Summary, artifact: Artifact) -> Summary:
    counts = {key: artifact.summary[key] for key in ("rows", "rejected_rows")}
    return file | counts | {"folder": artifact.path.name, "digest": artifact.digest}

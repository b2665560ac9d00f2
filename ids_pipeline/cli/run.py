"""`run`: materialise experiments and print their results."""

import json
from contextlib import closing

from ids_pipeline.assets.session import Session
from ids_pipeline.cli.console import err, out, print_table, progress
from ids_pipeline.config.files import load
from ids_pipeline.errors import AbsentTargetError, PipelineError
from ids_pipeline.home import Home
from ids_pipeline.resources.gate import GateRunner
from ids_pipeline.stages.evaluation import evaluation, marks
from ids_pipeline.stages.model import best_cell, model
from ids_pipeline.stages.run import Cell, Run

SHOWN = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "detection_rate": "detection",
    "false_alarm_rate": "false alarms",
}


def run(home: Home, names: list[str], until: str | None, as_json: bool, gate: GateRunner | None = None) -> None:
    session = materialised(home, names, until, gate)
    evaluated = [each for each in session.runs if any(evaluation in cell.artifacts for cell in each.cells)]
    if as_json:
        metrics = {each.name: _metrics(best_cell(each)) for each in evaluated}
        print(json.dumps({"computed": session.computed, "reused": session.reused, "metrics": metrics}))
    elif evaluated:
        rows = [_row(cell) for each in evaluated for cell in each.cells if evaluation in cell.artifacts]
        print_table(["experiment", "model", "features", *SHOWN.values()], rows)
    for each in session.runs:
        for note in _notes(each):
            (err if as_json else out).print(f"{each.name}: {note}")
    err.print(f"{len(session.computed)} assets computed, {len(session.reused)} reused.")
    raise_errors(session)


def materialised(home: Home, names: list[str], until: str | None, gate: GateRunner | None = None) -> Session:
    """One experiment's failure does not stop the next."""
    for name in names:
        load(home, name)
    with closing(gate or GateRunner()) as gate:
        if not home.store.exists():
            gate.warm()
        from ids_pipeline.assets.running import run_experiment

        session = Session(home, progress, gate)
        for name in dict.fromkeys(names):
            run_experiment(session, name, until)
    return session


def raise_errors(session: Session) -> None:
    """Print each distinct failure. The first decides the exit status."""
    errors = list({str(error): error for error in session.errors}.values())
    for error in errors[1:]:
        err.print(f"Error: {error if isinstance(error, PipelineError) else repr(error)}")
    if errors:
        raise errors[0]


def _metrics(cell: Cell) -> dict[str, object]:
    return evaluation(cell).summary["metrics"] | {"synthetic": bool(cell.experiment.data.simulate)}


def _row(cell: Cell) -> list[object]:
    title = " ".join(filter(None, [cell.run.name, cell.label, "(synthetic)" if cell.experiment.data.simulate else ""]))
    fitted, metrics = model(cell).summary, _metrics(cell)
    return [title, fitted["model"], fitted["features"], *(metrics[key] for key in SHOWN)]


def _notes(run: Run) -> list[str]:
    """What the stages have to say of the best cell and of the whole, and which cells failed."""
    fitted = any(model in cell.artifacts for cell in run.cells)
    artifacts = [*(best_cell(run) if fitted else run.cells[0]).artifacts.values(), *run.whole.artifacts.values()]
    failed = list(dict.fromkeys(_failure(cell) for cell in run.cells if fitted and evaluation in cell.errors))
    marked = [f"Marked: {mark}." for mark in (marks(best_cell(run)) if fitted else ())]
    return marked + [note for artifact in artifacts for note in artifact.summary.get("notes", ())] + failed


def _failure(cell: Cell) -> str:
    if isinstance(cell.errors[evaluation], AbsentTargetError):
        return f"The data has no target {cell.experiment.data.target}, so those cells are left out."
    return f"The cell {cell.label} failed."

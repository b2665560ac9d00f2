"""The resource that assets run with. The command reads from it what happened."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ids_pipeline.config.files import load
from ids_pipeline.errors import AbsentTargetError, GateError
from ids_pipeline.home import Home
from ids_pipeline.resources.gate import GateRunner
from ids_pipeline.resources.store import Artifact
from ids_pipeline.stages.data import clean, gated
from ids_pipeline.stages.graph import stages_of, warehouse
from ids_pipeline.stages.notifying import announce_failure
from ids_pipeline.stages.requirements import require_all
from ids_pipeline.stages.run import Cell, Progress, Run, silent
from ids_pipeline.stages.stage import Stage


@dataclass
class Session:
    home: Home
    progress: Progress = silent
    gate: GateRunner = field(default_factory=GateRunner)
    runs: list[Run] = field(default_factory=list)
    computed: list[str] = field(default_factory=list)
    """Asset keys."""
    reused: list[str] = field(default_factory=list)
    errors: list[Exception] = field(default_factory=list)

    @contextmanager
    def open(self, name: str, *, unattended: bool = False) -> Iterator[Run]:
        """Read the experiment's file as it is now. A second run of one experiment waits for the first."""
        experiment = load(self.home, name)
        require_all(experiment)
        run = Run(self.home, name, experiment, stages_of(experiment), unattended, self.progress, self.gate)
        self.runs.append(run)
        with run.store.in_use(name):
            yield run

    def resolve(self, run: Run, stage: Stage) -> list[tuple[Cell, Artifact]]:
        """The stage's artifact for each cell that gets that far."""
        built = run.built
        cells = run.cells if stage.per_cell else [run.whole]
        results = [(cell, artifact) for cell in cells if (artifact := cell.attempt(stage))]
        if results:
            computed = run.built > built or any(artifact.computed for _, artifact in results)
            (self.computed if computed else self.reused).append(f"{run.name}/{stage.name}")
        return results

    def conclude(self, run: Run) -> Exception | None:
        """The first error of any cell. After a whole run without one, what it did not use is superseded."""
        errors = [error for cell in (*run.cells, run.whole) for error in cell.errors.values()]
        if not all(isinstance(cell.errors.get(clean), AbsentTargetError) for cell in run.cells):
            errors = [error for error in errors if not isinstance(error, AbsentTargetError)]
        errors = errors or [refusal for cell in run.cells if clean in cell.artifacts and (refusal := _refusal(cell))]
        if not errors and warehouse in run.whole.artifacts:
            run.store.keep(run.name, run.used)
        self.errors += dict.fromkeys(errors)
        if errors:
            announce_failure(run, errors[0])
        return errors[0] if errors else None


def _refusal(cell: Cell) -> Exception | None:
    try:
        gated(cell)
    except GateError as refusal:
        return refusal
    return None

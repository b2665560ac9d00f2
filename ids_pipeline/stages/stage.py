"""What a stage is, and how it finds its result in the store or computes it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ids_pipeline.config.experiment import Experiment
from ids_pipeline.models.requirements import library_versions
from ids_pipeline.resources.digests import digest_of
from ids_pipeline.resources.store import Artifact, Summary

if TYPE_CHECKING:
    import polars as pl

    from ids_pipeline.stages.run import Cell


@dataclass(frozen=True)
class Work:
    """What a stage builds its artifact with."""

    out: Path
    scratch: Path
    """Survives an interruption, so that the next run can resume from it."""
    progress: Callable[[float], None]
    """Takes the share done."""

    def table(self, name: str, rows: "pl.DataFrame | Sequence[dict[str, Any]]") -> None:
        """Rows for the warehouse table of this name, which adds `run_id`. No rows, no file."""
        import polars as pl

        frame = rows if isinstance(rows, pl.DataFrame) else pl.DataFrame(rows, infer_schema_length=None)
        if frame.height:
            (self.out / "tables").mkdir(exist_ok=True)
            frame.write_parquet(self.out / "tables" / f"{name}.parquet")


@dataclass(frozen=True)
class Job:
    """How to build an artifact, and what it depends on besides the stage's version and settings."""

    inputs: Any
    """Content hashes of what it reads."""
    build: Callable[[Work], Summary]
    libraries: Iterable[str] = ()
    """Distributions whose version can change the result."""


@dataclass(frozen=True, eq=False)
class Stage:
    """Calling a stage on a cell returns its artifact; the stage calls those before it in the same way.

    A summary may hold `checks`: a list of dicts with `group` (one of `checks`), `name`, `passed`, `blocking`, `detail`.
    PNG files in the artifact's `figures/` are shown in the UI.
    """

    plan: Callable[["Cell"], Job | Artifact]
    """Runs on every rerun, so heavy imports and work belong in `Job.build`. A stage that keeps its own state outside
    the store does its work here and returns an Artifact that says whether anything was `computed`."""
    version: int = 1
    """Raise it when a change of code changes the result."""
    settings: Callable[[Experiment], Any] = lambda experiment: None
    after: Sequence["Stage"] = ()
    applies: Callable[[Experiment], Any] = lambda experiment: True
    per_cell: bool = True
    """Otherwise it runs once, on `run.whole`."""
    on_demand: bool = False
    """An asset that `run` and `train` leave out."""
    checks: dict[str, str] = field(default_factory=dict)
    """Asset checks: name to description."""

    @property
    def name(self) -> str:
        return self.plan.__name__

    def __call__(self, cell: "Cell") -> Artifact:
        return cell.remembered(self, lambda: self._resolve(cell))

    def _resolve(self, cell: "Cell") -> Artifact:
        job = self.plan(cell)
        if isinstance(job, Artifact):
            return job
        return ensure(cell, self.name, [self.version, self.settings(cell.experiment)], job)


def stage(**options: Any) -> Callable[[Callable[["Cell"], Job | Artifact]], Stage]:
    return lambda plan: Stage(plan, **options)


def ensure(cell: "Cell", kind: str, settings: Any, job: Job) -> Artifact:
    """Find or build one artifact. Stages use it directly for parts that they cache apart, such as each parsed file."""

    def build(out: Path, scratch: Path) -> Summary:
        with cell.run.progress(f"{kind} {cell.label}".strip()) as progress:
            return job.build(Work(out, scratch, progress))

    fingerprint = digest_of([settings, job.inputs, library_versions(*sorted(job.libraries))])
    return cell.run.note(cell.run.store.ensure(kind, fingerprint, build))

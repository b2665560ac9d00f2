"""Recording each cell's tables in the warehouse."""

import json
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from ids_pipeline.atomic import write_text
from ids_pipeline.errors import GateError
from ids_pipeline.models.requirements import library_versions
from ids_pipeline.resources.digests import digest_of
from ids_pipeline.resources.store import Artifact
from ids_pipeline.resources.warehouse import Warehouse
from ids_pipeline.stages.data import raw
from ids_pipeline.stages.evaluation import evaluation
from ids_pipeline.stages.model import best_cell
from ids_pipeline.stages.partition import split
from ids_pipeline.stages.run import Cell, Run
from ids_pipeline.stages.stage import Stage

if TYPE_CHECKING:
    import polars as pl

LIBRARIES = (
    "ids-pipeline", "dagster", "great-expectations", "imbalanced-learn", "lightgbm", "numpy", "optuna", "polars",
    "scikit-learn", "torch", "xgboost",
)  # fmt: skip


def run_id(cell: Cell) -> str:
    """The same for as long as the experiment's settings and the cell's artifacts are."""
    digests = {stage.name: artifact.digest for stage, artifact in _artifacts(cell, per_cell=True).items()}
    return digest_of([cell.run.name, cell.options, cell.run.experiment.model_dump(exclude={"compute"}), digests])[:16]


def warehouse(whole: Cell) -> Artifact:
    """The DuckDB warehouse, with this experiment's tables added. Refused and failed runs are recorded too."""
    run, target = whole.run, Warehouse(whole.run.home)
    for cell in run.cells:
        if cell.attempt(raw) and not target.has(run_id(cell)):
            target.record(run_id(cell), _tables(cell, _artifacts(cell, per_cell=True)) | {"runs": _run_row(cell)})
    try:
        _make_current(run, target)
    finally:
        computed = target.publish()
    summary = {"database": str(target.database), "run_id": run_id(best_cell(run))}
    return Artifact(target.root, summary, {}, computed=computed)


def _make_current(run: Run, target: Warehouse) -> None:
    done, best = [cell for cell, _ in run.finished(evaluation)], best_cell(run)
    spanning = {stage: artifact for stage, artifact in _artifacts(run.whole, per_cell=False).items() if artifact.tables}
    if spanning and not target.has(batch := f"{run_id(best)}-all"):
        target.record(batch, _tables(best, spanning))
    rows = [{"run_id": run_id(cell), "best": cell is best, "split": split(cell).path.name} for cell in done]
    marker, text = target.results / "current" / f"{run.name}.json", json.dumps(rows)
    if not marker.exists() or marker.read_bytes() != text.encode():
        now = _now()
        publication = _frame([row | {"experiment": run.name, "published_at": now} for row in rows])
        target.record(f"{run.name}-{now:%Y%m%dT%H%M%S%f}", {"publications": publication})
        write_text(marker, text)


def _artifacts(cell: Cell, *, per_cell: bool) -> dict[Stage, Artifact]:
    stages = [s for s in cell.run.stages if s.per_cell == per_cell and not s.on_demand and s.plan is not warehouse]
    return {stage: artifact for stage in stages if (artifact := cell.attempt(stage))}


def _tables(cell: Cell, artifacts: dict[Stage, Artifact]) -> dict[str, "pl.LazyFrame"]:
    import polars as pl

    tables = {
        name: pl.scan_parquet(artifact.path / "tables" / f"{name}.parquet", glob=False)
        for artifact in artifacts.values()
        for name in artifact.tables
    }
    checks = [
        {"stage": stage.name, "suite": check.get("suite", check["group"])}
        | {key: check[key] for key in ("name", "passed", "blocking", "detail")}
        for stage, artifact in artifacts.items()
        for check in artifact.summary.get("checks", ())
    ]
    tables |= {"check_results": _frame(checks)} if checks else {}
    return {name: rows.select(pl.lit(run_id(cell)).alias("run_id"), pl.all()) for name, rows in tables.items()}


def _run_row(cell: Cell) -> "pl.LazyFrame":
    error = cell.errors.get(evaluation)
    row = {
        "run_id": run_id(cell),
        "experiment": cell.run.name,
        "cell": cell.label,
        "status": "done" if error is None else "refused" if isinstance(error, GateError) else "failed",
        "error": error and str(error),
        "recorded_at": _now(),
        "data_hash": digest_of([[file["role"], file["sha256"]] for file in raw(cell).summary["files"]]),
        "seed": cell.experiment.seed,
        "options": json.dumps(cell.options),
        "settings": cell.experiment.model_dump_json(),
        "libraries": json.dumps(library_versions(*LIBRARIES)),
    }
    return _frame([row])


def _frame(rows: list[dict[str, Any]]) -> "pl.LazyFrame":
    import polars as pl

    return pl.LazyFrame(rows).cast({pl.Null: pl.String})


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)

"""From files to cleaned flows that have passed the gate."""

from pathlib import Path
from typing import TYPE_CHECKING

from ids_pipeline.errors import GateError, InputError
from ids_pipeline.flows.files import locate
from ids_pipeline.flows.schema import Cleaned
from ids_pipeline.flows.settings import SimulationSettings
from ids_pipeline.home import DEFAULTS
from ids_pipeline.resources.arrivals import is_settled
from ids_pipeline.resources.digests import stamp
from ids_pipeline.resources.gate import Check, suite_files
from ids_pipeline.resources.store import Artifact, Summary
from ids_pipeline.stages.revising import labelled, windowed
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.stage import Job, Work, ensure, stage

if TYPE_CHECKING:
    import polars as pl


@stage(
    settings=lambda e: e.data.model_dump(
        include={"files", "test", "simulate", "layout", "label", "rules", "window_days"}
    )
)
def raw(cell: Cell) -> Job:
    """The input files, each parsed once into typed rows."""
    data, run = cell.experiment.data, cell.run
    paths = {
        "train": [_simulated(cell, data.simulate)]
        if data.simulate
        else locate(data.files, run.home.root, run.layouts, data.layout),
        "test": locate(data.test, run.home.root, run.layouts, data.layout) if data.test else [],
    }
    if run.unattended and data.files:
        paths["train"] = _settled(cell, paths["train"])
    if both := set(paths["train"]) & set(paths["test"]):
        raise InputError(f"{min(both)} is both a training and a test file. Keep the test files apart from the others.")
    files = [{"role": role} | parsed(cell, path) for role in paths for path in paths[role]]
    files, on_rules = labelled(cell, files)
    files, on_window = windowed(cell, files)

    def build(work: Work) -> Summary:
        work.table("files", [{k: v for k, v in file.items() if k not in ("folder", "digest")} for file in files])
        rows = sum(file["rows"] for file in files)
        return {"rows": rows, "synthetic": bool(data.simulate), "files": files, "notes": on_rules + on_window}

    return Job([files, on_rules, on_window], build)


def _settled(cell: Cell, paths: list[Path]) -> list[Path]:
    if settled := [path for path in paths if is_settled(path, cell.experiment.settle_seconds)]:
        return settled
    raise InputError(f"{paths[0]} is still being written.")


def parsed(cell: Cell, path: Path) -> Summary:
    """Parse one file unless the store has it, and say where its rows are."""
    data, layouts, before = cell.experiment.data, cell.run.layouts, stamp(path)
    digest = cell.run.store.digest(path)

    def build(work: Work) -> Summary:
        from ids_pipeline.flows.parsing import parse_file

        cell.run.gate.warm()
        summary = parse_file(path, work.out, layouts, layout=data.layout, label=data.label, progress=work.progress)
        if stamp(path) != before:
            raise InputError(f"{path} changed while it was being read. Run again once it is complete.")
        return summary

    file = ensure(
        cell, "file", [1, data.layout, data.label, layouts.digest], Job([path.name, digest], build, ["polars"])
    )
    counts = {key: file.summary[key] for key in ("layout", "rows", "rejected_rows")}
    return {"file": path.name, "sha256": digest, **counts, "folder": file.path.name, "digest": file.digest}


def _simulated(cell: Cell, settings: SimulationSettings) -> Path:
    def build(work: Work) -> Summary:
        from ids_pipeline.flows.simulation import simulate

        cell.run.gate.warm()
        simulate(settings.rows, work.out / "synthetic.csv", settings.seed, work.progress)
        return {}

    return ensure(cell, "simulation", [1, settings], Job(None, build, ["numpy"])).path / "synthetic.csv"


@stage(
    after=[raw],
    settings=lambda e: [e.data.model_dump(exclude={"files", "test", "simulate"}), e.gate],
    checks={"gate": "The Great Expectations suites. Nothing downstream can use data that fails them."},
)
def clean(cell: Cell) -> Job:
    """The features and labels that remain after cleaning, each dropped column's reason, and the gate's verdict."""
    source, run = raw(cell), cell.run
    suites = suite_files(cell.experiment.gate, [run.home.expectations, DEFAULTS / "expectations"])

    def build(work: Work) -> Summary:
        from ids_pipeline.flows import cleaning

        run.gate.warm()
        train, test = folders(cell, "train"), folders(cell, "test")
        cleaned = cleaning.clean(train, test, cell.experiment.data, run.layouts)
        (work.out / "cleaned.json").write_text(cleaned.model_dump_json(), encoding="utf-8")
        checks = run.gate.validate(cleaned, lambda: cleaning.scan(cleaned, train, run.layouts), suites, work.out)
        work.table("rejected_rows", rejected := cleaning.rejections(cleaned, train + test, run.layouts))
        verdicts = [{"group": "gate"} | dict(check) for check in checks]
        return _recorded(work, cleaned, source) | {"checks": verdicts, "notes": _notes(rejected, checks)}

    suite_digests = [(suite.name, run.store.digest(suite)) for suite in suites]
    return Job([source.digest, suite_digests], build, ["polars", "great-expectations"])


def _notes(rejected: "pl.DataFrame", checks: list[Check]) -> list[str]:
    first = "{0}, line {1}: {3}".format(*rejected.row(0)) if rejected.height else ""
    notes = [f"{rejected.height:,} rows are left out and listed in `rejected_rows`. The first is {first}."] * bool(
        first
    )
    if warnings := [check.name for check in checks if not check.passed and not check.blocking]:
        notes.append(f"These checks warn: {', '.join(warnings)}. `check_results` has the details.")
    return notes


def _recorded(work: Work, cleaned: Cleaned, source: Artifact) -> Summary:
    columns = cleaned.columns
    dataset = {
        "layout": columns.layout,
        "label": columns.label,
        "synthetic": source.summary["synthetic"],
        "rows_read": cleaned.rows_read,
        "rows_kept": cleaned.rows_kept,
        "rows_rejected": cleaned.rows_read - cleaned.rows_kept,
        "features": len(columns.features),
        "kept_by_hand": ", ".join(columns.kept) or None,
    }
    work.table("datasets", [dataset])
    work.table("dropped_columns", [{"name": name, "reason": reason} for name, reason in cleaned.dropped.items()])
    work.table("repairs", [{"kind": kind, "count": count} for kind, count in cleaned.repairs.items()])
    work.table("columns", [dict(column) for column in cleaned.profile])
    return dataset | {
        "schema": {column.name: column.kind for column in columns.features},
        "classes": cleaned.class_rows,
        "dropped_columns": cleaned.dropped,
        "rejected": cleaned.rejected,
        "repairs": cleaned.repairs,
    }


def gated(cell: Cell) -> Cleaned:
    """The only way to cleaned flows, so that no stage can use data that the gate refused."""
    artifact = clean(cell)
    if failed := [check["detail"] for check in artifact.summary["checks"] if check["blocking"] and not check["passed"]]:
        findings = "".join(f"\n  - {detail}" for detail in failed)
        docs = artifact.path / "docs" / "index.html"
        raise GateError(f"The gate refused the data of {cell.run.name}:{findings}\nData Docs: {docs}")
    return Cleaned.model_validate_json((artifact.path / "cleaned.json").read_bytes())


def flows(cell: Cell, role: str, *, times: bool = False) -> "pl.LazyFrame":
    from ids_pipeline.flows.cleaning import scan

    return scan(gated(cell), folders(cell, role), cell.run.layouts, times=times)


def folders(cell: Cell, role: str) -> list[Path]:
    return [
        cell.run.store.root / "file" / file["folder"] for file in raw(cell).summary["files"] if file["role"] == role
    ]

"""The evaluations that an experiment asks for: leaving each attack out, and testing on other data."""

import shutil
from typing import Any

from ids_pipeline.errors import InputError
from ids_pipeline.flows.schema import LABEL, NAME, ROW_HASH
from ids_pipeline.resources.store import Summary
from ids_pipeline.stages.alarms import reference_of, trained_names
from ids_pipeline.stages.data import flows, gated, raw
from ids_pipeline.stages.evaluation import benign_classes, evaluation
from ids_pipeline.stages.model import detector, model
from ids_pipeline.stages.partition import side, split
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.stage import Job, Work, ensure, stage


@stage(
    after=[evaluation],
    settings=lambda e: [e.evaluation.leave_one_out, e.evaluation.transfer],
    applies=lambda e: e.evaluation.leave_one_out or e.evaluation.transfer,
)
def unseen(cell: Cell) -> Job:
    """Recall on each attack when the whole pipeline is run without it, and the detector's figures on other data."""
    asked = cell.experiment.evaluation
    transfers = [_transfer(cell, files) for files in asked.transfer]
    attacks = [_left_out(cell, name) for name in _testable(cell)] if asked.leave_one_out else []

    def build(work: Work) -> Summary:
        from ids_pipeline.evaluation.unseen import left_out_sentence, means, transfer_sentence

        work.table("leave_one_out", attacks)
        work.table("transfer", transfers)
        notes = [*([left_out_sentence(attacks)] if attacks else []), *map(transfer_sentence, transfers)]
        return {"leave_one_out": attacks, "transfer": transfers, "notes": notes} | (means(attacks) if attacks else {})

    return Job([attacks, transfers], build)


def _testable(cell: Cell) -> list[str]:
    """The attacks that have both training and test rows."""

    def build(work: Work) -> Summary:
        trained, tested = trained_names(cell), set(side(cell, "test").select(NAME).unique().collect().to_series())
        if len(trained) < 2 or not tested.intersection(trained):
            raise InputError(
                "`evaluation.leave_one_out` needs two or more attack names in training, and test rows of one of them. "
                f"Training has: {', '.join(trained[:40])}. Set `data.label` to a column that names the attacks."
            )
        return {"names": [name for name in trained if name in tested]}

    return ensure(cell, "attacks", 1, Job([split(cell).files, benign_classes(cell)], build)).summary["names"]


def _left_out(cell: Cell, name: str) -> Summary:
    blind, rate = _blind_to(cell, name), cell.experiment.false_alarms
    assert rate

    def build(work: Work) -> Summary:
        import polars as pl

        from ids_pipeline.evaluation.unseen import left_out
        from ids_pipeline.search.calibration.budget import scores

        fitted, benign = detector(blind), pl.col(LABEL).is_in(benign_classes(cell))
        test = side(cell, "test").filter(benign | (pl.col(NAME) == name))
        attack, first = (
            test.select(~benign, first=pl.struct(LABEL, ROW_HASH).is_first_distinct()).collect().to_numpy().T
        )
        return {"attack": name} | left_out(reference_of(blind, fitted), scores(fitted, test), attack, first, rate)

    inputs = [model(blind).digest, split(cell).files, benign_classes(cell)]
    return ensure(blind, "left-out", [1, name], Job(inputs, build)).summary


def _blind_to(cell: Cell, name: str) -> Cell:
    """A cell whose split lacks one attack, which so chooses no feature, no parameter and no share of the budget."""
    whole, benign = split(cell), benign_classes(cell)

    def build(work: Work) -> Summary:
        import polars as pl

        train = side(cell, "train").filter((pl.col(NAME) != name) | pl.col(LABEL).is_in(benign))
        train.sink_parquet(work.out / "train.parquet")
        shutil.copyfile(whole.path / "calibration.parquet", work.out / "calibration.parquet")
        return {"rows": {"calibration": whole.summary["rows"].get("calibration")}}

    blind = Cell(cell.run, cell.experiment, cell.options | {"without": name}, {raw: raw(cell)})
    blind.artifacts[split] = ensure(blind, "split-without", [1, name], Job([whole.files, benign], build, ["polars"]))
    return blind


def _transfer(cell: Cell, files: str) -> dict[str, Any]:
    """The other data is read as test files are, so it is cleaned by training's rules and refused if it is unlike."""
    other = cell.variant(data=cell.experiment.data.model_copy(update={"test": (files,)}))
    cleaned, benign = gated(other), benign_classes(cell)

    def build(work: Work) -> Summary:
        from ids_pipeline.evaluation.metrics import metrics
        from ids_pipeline.evaluation.predictions import predict

        rows = flows(other, "test")
        if rows.head(1).collect().is_empty():
            raise InputError(f"{files} has no readable labelled row to evaluate on. `inspect` it to see why.")
        figures = metrics(predict(detector(cell), rows, work.progress), benign)
        read = sum(file["rows"] for file in raw(other).summary["files"] if file["role"] == "test")
        kept = ("test_rows", "accuracy", "macro_f1", "binary_accuracy", "detection_rate", "false_alarm_rate", "roc_auc")
        return {"data": files, "rows_read": read} | {name: figures[name] for name in kept}

    return ensure(cell, "transfer", [1, files], Job([model(cell).digest, raw(other).digest, cleaned], build)).summary

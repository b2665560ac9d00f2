"""Judging the detector on the test rows."""

import time
from typing import TYPE_CHECKING

from ids_pipeline.resources.store import Summary
from ids_pipeline.stages.data import gated, raw
from ids_pipeline.stages.model import detector, model
from ids_pipeline.stages.partition import side, split
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.stage import Job, Work, stage

if TYPE_CHECKING:
    import polars as pl


@stage(after=[model])
def evaluation(cell: Cell) -> Job:
    """The detector's prediction for every test row, and the metrics that follow from them."""
    trained, benign = model(cell), benign_classes(cell)

    def build(work: Work) -> Summary:
        from ids_pipeline.evaluation.metrics import class_metrics, confusion_rows, metrics
        from ids_pipeline.evaluation.predictions import predict

        fitted, start = detector(cell), time.perf_counter()
        predictions = predict(fitted, side(cell, "test"), work.progress)
        costs = {"scoring_seconds": time.perf_counter() - start}
        costs |= {name: trained.summary[name] for name in ("training_seconds", "size_bytes")}
        figures = metrics(predictions, benign) | costs
        classes = class_metrics(predictions, benign, fitted.header.classes)
        work.table("predictions", predictions)
        work.table("metrics", [figures])
        work.table("class_metrics", classes)
        work.table("confusion", confusion_rows(predictions))
        _sketch(work, predictions, fitted.header.synthetic)
        return {"metrics": figures, "class_metrics": classes.to_dicts()}

    return Job([trained.digest, split(cell).files["test.parquet"], benign], build)


def benign_classes(cell: Cell) -> list[str]:
    """Those of the training files, and any that the experiment names and only the test files have."""
    return sorted({*gated(cell).columns.benign, *cell.experiment.data.benign})


def marks(cell: Cell) -> list[str]:
    """What a reader must know wherever the cell's figures are shown."""
    kept = gated(cell).columns.kept
    return ["synthetic data"] * raw(cell).summary["synthetic"] + [f"kept by hand: {', '.join(kept)}"] * bool(kept)


def _sketch(work: Work, predictions: "pl.DataFrame", synthetic: bool) -> None:
    from ids_pipeline.evaluation.metrics import confusion_matrix
    from ids_pipeline.evaluation.sketch import confusion_svg

    title = f"{'Synthetic test' if synthetic else 'Test'} flows by true class (rows) and prediction (columns)"
    (work.out / "figures").mkdir()
    (work.out / "figures" / "confusion.svg").write_text(
        confusion_svg(*confusion_matrix(predictions), title), encoding="utf-8"
    )

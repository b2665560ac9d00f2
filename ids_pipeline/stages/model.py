"""Fitting the detector."""

import time
from typing import TYPE_CHECKING

from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.resources.store import Summary
from ids_pipeline.stages.calibration import calibration_digest
from ids_pipeline.stages.data import gated, raw
from ids_pipeline.stages.partition import balanced, folds
from ids_pipeline.stages.run import Cell, Run
from ids_pipeline.stages.search import features, screening, tuning
from ids_pipeline.stages.sizing import finished
from ids_pipeline.stages.stage import Job, Work, stage

if TYPE_CHECKING:
    from ids_pipeline.flows.folds import Folds
    from ids_pipeline.models.detector import Detector
    from ids_pipeline.models.model import Model


@stage(
    after=[features, screening],
    settings=lambda e: [tuning.settings(e), e.false_alarms, e.novelty, e.compute.spreads_fit(e.model.family)],
)
def model(cell: Cell) -> Job:
    """The detector: the best recipe that tuning found, fitted on all training rows, with its decision rule."""
    calibration = calibration_digest(cell)
    tuned, schema, synthetic = tuning(cell), gated(cell).columns, raw(cell).summary["synthetic"]
    recipe = Recipe.model_validate(tuned.summary["recipe"])

    def build(work: Work) -> Summary:
        from ids_pipeline.models.decision import Decision
        from ids_pipeline.models.detector import Detector, DetectorHeader

        data, start = folds(cell), time.perf_counter()
        fitted, where = _fitted(cell, work, recipe, data)
        seconds = time.perf_counter() - start
        decision = Decision(benign=data.header.benign, factors=_factors(cell))
        header = DetectorHeader(data=schema, classes=data.header.classes, decision=decision, synthetic=synthetic)
        made, further = finished(cell, work, Detector(header, fitted))
        made.save(work.out / "detector")
        row = {
            "model": recipe.family,
            "features": len(recipe.features),
            "recipe": made.model.header.recipe.model_dump_json(),
            "validation_score": further.get("validation_score", tuned.summary["validation_score"]),
            "training_rows": fitted.header.training_rows,
            "training_seconds": seconds,
            "size_bytes": sum(file.stat().st_size for file in (work.out / "detector").rglob("*") if file.is_file()),
        }
        work.table("models", [row])
        work.table("trials", tuned.table("trials"))
        return row | {"recipe": made.model.header.recipe.model_dump()} | further | where

    inputs = [balanced(cell).digest, tuned.digest, synthetic, calibration]
    return Job([inputs, cell.experiment.compute.spreads_fit(recipe.family)], build, FAMILIES[recipe.family].libraries)


def _fitted(cell: Cell, work: Work, recipe: Recipe, data: "Folds") -> tuple["Model", Summary]:
    """A fit on a cluster is close to the local one but not equal, so the store keeps the two apart."""
    from ids_pipeline.models.model import fit_final

    if not cell.experiment.compute.spreads_fit(recipe.family):
        params = FAMILIES[recipe.family].defaults | recipe.params
        steps = int(params.get("rounds") or params.get("epochs") or 1)
        return fit_final(recipe, data, cell.run.threads, lambda step, loss: work.progress(step / steps)), {}
    from ids_pipeline.resources.cluster.boosting import fit_on_cluster

    fitted, workers = fit_on_cluster(cell.run.cluster, recipe, data, cell.run.threads)
    return fitted, {"cluster_workers": workers}


def _factors(cell: Cell) -> tuple[float, ...]:
    import numpy as np

    from ids_pipeline.search.rule import best_factors
    from ids_pipeline.search.trial import Predictions

    with np.load(tuning(cell).path / "out_of_fold.npz") as stored:
        return best_factors(Predictions(**stored), cell.experiment.metric)


def detector(cell: Cell) -> "Detector":
    from ids_pipeline.models.detector import Detector

    return Detector.load(model(cell).path / "detector")


def best_cell(run: Run) -> Cell:
    """By validation score, never by test score; among the cells of the first target and seed, whose scores compare."""
    fitted = run.finished(model)
    first = fitted[0][0].experiment
    rivals = [each for each in fitted if (each[0].experiment.data, each[0].experiment.seed) == (first.data, first.seed)]
    return max(rivals, key=lambda each: each[1].summary["validation_score"])[0]

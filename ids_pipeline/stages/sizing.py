"""The part of the `model` stage that keeps the exported detector within `model.max_kb`, and reports a row cap."""

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from ids_pipeline.errors import PipelineError
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.resources.store import Summary
from ids_pipeline.stages.calibration import calibrated
from ids_pipeline.stages.partition import folds
from ids_pipeline.stages.run import Cell
from ids_pipeline.stages.search import tuning
from ids_pipeline.stages.stage import Work

if TYPE_CHECKING:
    from ids_pipeline.models.detector import Detector
    from ids_pipeline.search.trial import Predictions


def finished(cell: Cell, work: Work, detector: "Detector") -> tuple["Detector", Summary]:
    made, summary = _within_limit(cell, work, detector)
    header = made.model.header
    if not header.row_cap:
        return made, summary
    note = (
        f"The model {header.recipe.family} takes at most {header.row_cap:,} rows, so it was trained on a sample of "
        "each large class, weighted to stand for the rest."
    )
    return made, _noted(summary, note) | {"row_cap": header.row_cap}


def _noted(summary: Summary, note: str) -> Summary:
    return summary | {"notes": [*summary.get("notes", []), note]}


def _within_limit(cell: Cell, work: Work, detector: "Detector") -> tuple["Detector", Summary]:
    """Calibrated, and within any size limit. A smaller model is calibrated afresh, which can change the size again."""
    made, summary = calibrated(cell, work, detector)
    if not (max_kb := cell.experiment.model.max_kb):
        return made, summary
    from ids_pipeline.operations.export.bundle import bundle_size

    size = first = bundle_size(made)
    while size > max_kb * 1000:
        smaller, score = _shrunk(cell, made, max_kb)
        made, summary = calibrated(cell, work, replace(smaller, novelty=None))
        size = bundle_size(made)
        note = (
            f"To fit {max_kb:g} kB, the model was shrunk from {first / 1000:,.0f} kB. Its validation score "
            f"went from {tuning(cell).summary['validation_score']:.4f} to {score:.4f}."
        )
        summary = _noted(summary, note) | {"validation_score": score}
    return made, summary | {"bundle_kb": size / 1000}


def _shrunk(cell: Cell, detector: "Detector", max_kb: float) -> tuple["Detector", float]:
    """With the class factors that suit the smaller model, and its validation score."""
    from ids_pipeline.models.model import fit_final
    from ids_pipeline.operations.export.bundle import bundle_size
    from ids_pipeline.operations.export.shrinking import SizeLimit
    from ids_pipeline.search.rule import best_factors

    validated = cache(lambda recipe: _validated(cell, Recipe.model_validate_json(recipe)))
    model = SizeLimit(
        max_kb,
        fit=lambda recipe: fit_final(recipe, folds(cell), cell.run.threads),
        size=lambda model: bundle_size(replace(detector, model=model)),
        validate=lambda recipe: validated(recipe.model_dump_json())[0],
    ).shrunk(detector.model)
    score, predictions = validated(model.header.recipe.model_dump_json())
    factors = best_factors(predictions, cell.experiment.metric)
    decision = detector.header.decision.model_copy(update={"factors": factors, "threshold": None})
    return replace(detector, model=model, header=detector.header.model_copy(update={"decision": decision})), score


def _validated(cell: Cell, recipe: Recipe) -> tuple[float, "Predictions"]:
    """On the rows and folds that scored the tuner's winner, so that the scores compare."""
    from ids_pipeline.search.attempt import attempt
    from ids_pipeline.search.trial import Request, Terms
    from ids_pipeline.search.validation import Fidelity, Validator

    tuned = tuning(cell).summary
    terms = Terms(Fidelity(tuned["rows_per_class"], tuned["validation_folds"]))
    result = attempt(Validator(folds(cell), cell.experiment.metric, cell.run.threads), Request(recipe, terms))
    assert result is not None
    if result.predictions is None:
        raise PipelineError(f"A smaller model could not be validated: {result.outcome.error}")
    return result.outcome.curve[-1], result.predictions

"""Scoring one request, on any worker."""

import time

import numpy as np

from ids_pipeline.models.confusion import Confusion
from ids_pipeline.search.pruning import Referee
from ids_pipeline.search.trial import Outcome, Predictions, Request, Result
from ids_pipeline.search.validation import Abandoned, OutOfFold, Score, Validator

OUT_OF_TIME = "out of time"


def attempt(validator: Validator, request: Request) -> Result | None:
    """None if the deadline came before it began. A failure is an outcome without a value."""
    if time.time() > request.deadline and not request.terms.insist:
        return None
    referee = Referee(request)
    try:
        score = validator.score(request.recipe, request.terms.fidelity, referee.after_fold, referee.after_step)
    except Abandoned:
        return Result(_outcome(referee, state="pruned"))
    except Exception as error:
        return Result(
            _outcome(referee, state="failed", error=f"{type(error).__name__}: {error}".split("Stack trace:")[0].strip())
        )
    return _scored(referee, score)


def _scored(referee: Referee, score: Score) -> Result:
    terms, curve = referee.request.terms, (*referee.curve[: len(score.parts) - 1], score.value)
    values = {"curve": curve, "fold_values": score.fold_values, "settled": score.settled}
    if score.pruned and not (terms.insist and referee.late):
        return Result(_outcome(referee, state="pruned", **values))
    predictions = _pooled(score.parts)
    figures = _figures(predictions) if terms.figures else {}
    return Result(_outcome(referee, state="complete", figures=figures, error=None, **values), predictions)


def _outcome(referee: Referee, **known: object) -> Outcome:
    followed = {"seconds": time.time() - referee.start, "epoch_losses": referee.epoch_losses}
    return Outcome.model_validate(followed | {"error": OUT_OF_TIME if referee.late else None} | known)


def _pooled(parts: list[OutOfFold]) -> Predictions:
    return Predictions(
        y=np.concatenate([part.rows.y for part in parts]),
        weight=np.concatenate([part.rows.weight for part in parts]),
        probabilities=np.concatenate([part.probabilities for part in parts]),
        fold=np.repeat(np.arange(len(parts)), [len(part.rows) for part in parts]),
    )


def _figures(predicted: Predictions) -> dict[str, float | None]:
    from sklearn.metrics import roc_auc_score

    y, weight, probabilities = predicted.y, predicted.weight, predicted.probabilities
    confusion = Confusion.of(y, probabilities.argmax(axis=1), probabilities.shape[1], weight)
    present = np.unique(y)
    ranked = len(present) > 1 and np.isfinite(probabilities).all()
    areas = [roc_auc_score(y == code, probabilities[:, code], sample_weight=weight) for code in present if ranked]
    return {
        "accuracy": confusion.accuracy,
        "balanced_accuracy": confusion.balanced_accuracy,
        "roc_auc": float(np.mean(areas)) if areas else None,
        "macro_f1": confusion.macro_f1,
    }

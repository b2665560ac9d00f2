"""Choosing the decision rule on out-of-fold probabilities.

The most probable class maximises accuracy. Macro-F1 and balanced accuracy gain when rare classes are favoured.
"""

from collections.abc import Callable

import numpy as np

from ids_pipeline.models.confusion import Confusion
from ids_pipeline.search.trial import Predictions
from ids_pipeline.search.verdict import STANDARD_ERRORS

POWERS = (0, 0.125, 0.25, 0.375, 0.5, 0.75, 1)
STEPS = (1, 1.4, 1 / 1.4, 2, 1 / 2)
LEAST_ROWS = 30
"""A class with fewer validation rows gets no factor of its own and no say in the power: it would fit noise."""
SURE = 0.999
"""Rows this certain are left as they are while rules are tried, which makes a try cheap."""
PARTS = 10

Judge = Callable[[np.ndarray], list[float]]
"""Scores some factors once for each part of the rows, on all the other parts."""


def best_factors(predicted: Predictions, metric: str) -> tuple[float, ...]:
    """A factor for each class: its rarity to the best power, then one pass of adjustments class by class."""
    classes = predicted.probabilities.shape[1]
    common = np.bincount(predicted.y, minlength=classes) >= LEAST_ROWS
    totals = np.maximum(np.bincount(predicted.y, predicted.weight, classes), 1)
    factors = np.ones(classes)
    if common.sum() > 1:
        powers = [(totals.max() / totals) ** power for power in POWERS]
        factors = _clearly_best(powers, _judge(predicted, metric, common[predicted.y]))
    judge = _judge(predicted, metric, np.ones(len(predicted.y), bool))
    for code in np.flatnonzero(common):
        factors = _clearly_best([factors * np.where(np.arange(classes) == code, step, 1) for step in STEPS], judge)
    return tuple(factors.tolist())


def _clearly_best(options: list[np.ndarray], judge: Judge) -> np.ndarray:
    """The first option stays unless the best one's gain stands out from its jackknife error."""
    scores = np.array([judge(each) for each in options])
    best = int(scores.mean(axis=1).argmax())
    gains = scores[best] - scores[0]
    return options[best if gains.mean() > STANDARD_ERRORS * gains.std() * np.sqrt(PARTS - 1) else 0]


def _judge(predicted: Predictions, metric: str, rows: np.ndarray) -> Judge:
    classes, sure = predicted.probabilities.shape[1], predicted.probabilities.max(axis=1) > SURE

    def counts(among: np.ndarray, factors: np.ndarray) -> np.ndarray:
        decided = (predicted.probabilities[among] * factors).argmax(axis=1)
        return Confusion.of(predicted.y[among], decided, classes, predicted.weight[among]).counts

    settled, open_ = (
        [places[places % PARTS == part] for part in range(PARTS)]
        for places in (np.flatnonzero(rows & sure), np.flatnonzero(rows & ~sure))
    )
    fixed = np.array([counts(part, np.ones(classes)) for part in settled])

    def judge(factors: np.ndarray) -> list[float]:
        parts = fixed + [counts(part, factors) for part in open_]
        return [getattr(Confusion(rest), metric.replace("-", "_")) for rest in parts.sum(axis=0) - parts]

    return judge

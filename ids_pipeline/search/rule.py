"""Choosing the decision rule on out-of-fold probabilities.

The most probable class maximises accuracy. Macro-F1 and balanced accuracy gain when rare classes are favoured.
"""

from collections.abc import Callable

import numpy as np

from ids_pipeline.models.confusion import Confusion
from ids_pipeline.search.trial import Predictions

POWERS = (0, 0.125, 0.25, 0.375, 0.5, 0.75, 1)
STEPS = (1, 1.4, 1 / 1.4, 2, 1 / 2)
LEAST_ROWS = 30
"""A class with fewer validation rows gets no factor of its own and no say in the power: it would fit noise."""
SURE = 0.999
"""Rows this certain are left as they are while rules are tried, which makes a try cheap."""

Judge = Callable[[np.ndarray], float]


def best_factors(predicted: Predictions, metric: str) -> tuple[float, ...]:
    """A factor for each class: its rarity to the best power, then one pass of adjustments class by class."""
    classes = predicted.probabilities.shape[1]
    common = np.bincount(predicted.y, minlength=classes) >= LEAST_ROWS
    totals = np.maximum(np.bincount(predicted.y, predicted.weight, classes), 1)
    factors = np.ones(classes)
    if common.sum() > 1:
        powers = ((totals.max() / totals) ** power for power in POWERS)
        factors = max(powers, key=_judge(predicted, metric, common[predicted.y]))
    judge = _judge(predicted, metric, np.ones(len(predicted.y), bool))
    for code in np.flatnonzero(common):
        factors = max((factors * np.where(np.arange(classes) == code, step, 1) for step in STEPS), key=judge)
    return tuple(factors.tolist())


def _judge(predicted: Predictions, metric: str, rows: np.ndarray) -> Judge:
    y, weight, probabilities = predicted.y[rows], predicted.weight[rows], predicted.probabilities[rows]
    classes, sure = probabilities.shape[1], probabilities.max(axis=1) > SURE
    settled = Confusion.of(y[sure], probabilities[sure].argmax(axis=1), classes, weight[sure]).counts
    y, weight, probabilities = y[~sure], weight[~sure], probabilities[~sure]

    def judge(factors: np.ndarray) -> float:
        counts = Confusion.of(y, (probabilities * factors).argmax(axis=1), classes, weight).counts
        return getattr(Confusion(settled + counts), metric.replace("-", "_"))

    return judge

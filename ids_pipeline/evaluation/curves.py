"""ROC and precision-recall curves of one score."""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Curve:
    """The positives and negatives that score at least each distinct threshold, from the highest down."""

    thresholds: np.ndarray
    hits: np.ndarray
    false_alarms: np.ndarray

    @classmethod
    def of(cls, positive: np.ndarray, score: np.ndarray) -> Self | None:
        """None unless there are both positives and negatives."""
        if positive.all() or not positive.any():
            return None
        thresholds, rows = np.unique(score, return_counts=True)
        hits = np.bincount(np.searchsorted(thresholds, np.sort(score[positive])), minlength=len(thresholds))
        return cls(thresholds[::-1], hits[::-1].cumsum(), (rows - hits)[::-1].cumsum())

    @property
    def recall(self) -> np.ndarray:
        return self.hits / self.hits[-1]

    @property
    def precision(self) -> np.ndarray:
        return self.hits / (self.hits + self.false_alarms)

    @property
    def false_alarm_rate(self) -> np.ndarray:
        return self.false_alarms / self.false_alarms[-1]

    @property
    def roc_auc(self) -> float:
        return float(np.trapezoid(np.r_[0, self.recall], np.r_[0, self.false_alarm_rate]))

    @property
    def pr_auc(self) -> float:
        """Average precision: a sum of steps, since straight lines between the points would flatter."""
        return float(np.diff(self.recall, prepend=0) @ self.precision)


def areas(positive: np.ndarray, score: np.ndarray) -> dict[str, float | None]:
    curve = Curve.of(positive, score)
    return {"roc_auc": curve.roc_auc if curve else None, "pr_auc": curve.pr_auc if curve else None}

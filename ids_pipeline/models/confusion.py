"""Figures that follow from a confusion matrix. Validation and evaluation both use these."""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Confusion:
    """Flows by true class (rows) and predicted class (columns). Averages run over the classes that have rows."""

    counts: np.ndarray

    @classmethod
    def of(cls, truth: np.ndarray, predicted: np.ndarray, classes: int, weight: np.ndarray | None = None) -> Self:
        cells = truth.astype(np.intp) * classes + predicted
        return cls(np.bincount(cells, weight, classes * classes).reshape(classes, classes))

    @property
    def support(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @property
    def recall(self) -> np.ndarray:
        return ratio(self.counts.diagonal(), self.support)

    @property
    def precision(self) -> np.ndarray:
        return ratio(self.counts.diagonal(), self.counts.sum(axis=0))

    @property
    def f1(self) -> np.ndarray:
        return ratio(2 * self.counts.diagonal(), self.support + self.counts.sum(axis=0))

    def macro(self, per_class: np.ndarray) -> float:
        return float(per_class[self.support > 0].mean())

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.counts.sum())

    @property
    def balanced_accuracy(self) -> float:
        return self.macro(self.recall)

    @property
    def macro_f1(self) -> float:
        return self.macro(self.f1)


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Zero where the whole is zero."""
    return np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole > 0)

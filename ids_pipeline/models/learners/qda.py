"""Quadratic discriminant analysis. scikit-learn's takes no weights, nor a class with fewer rows than columns."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ids_pipeline.flows.matrix import Rows
from ids_pipeline.models.learners import stored
from ids_pipeline.models.learners.blocks import in_blocks
from ids_pipeline.models.learners.margins import softmax
from ids_pipeline.models.learning import Task, Unsettled
from ids_pipeline.models.space import Params, real


@dataclass(frozen=True)
class Gaussians(Unsettled):
    """One for each class."""

    means: np.ndarray
    whiteners: np.ndarray
    offsets: np.ndarray
    """The log of the class's weight, less half the log determinant of its covariance."""

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(self.offsets - in_blocks(self._distances, X) / 2)

    def save(self, folder: Path) -> None:
        stored.write_arrays(vars(self), folder / "qda.npz")

    def _distances(self, X: np.ndarray) -> np.ndarray:
        pairs = zip(self.means, self.whiteners, strict=True)
        return np.column_stack([np.square((X - mean) @ whitener).sum(axis=1) for mean, whitener in pairs])


def load(folder: Path) -> Gaussians:
    return Gaussians(**stored.read_arrays(folder / "qda.npz"))


def fit(task: Task, params: Params) -> Gaussians:
    each = [_gaussian(task.train[task.train.y == code], real(params, "reg_param")) for code in range(task.classes)]
    return Gaussians(*map(np.array, zip(*each, strict=True)))


def _gaussian(rows: Rows, shrinkage: float) -> tuple[np.ndarray, np.ndarray, float]:
    """The covariance is shrunk towards the identity."""
    weight = rows.weight.astype(np.float64)
    mean = weight @ rows.X / weight.sum()
    spread = (rows.X - mean) * np.sqrt(weight / weight.sum())[:, None]
    variances, axes = np.linalg.eigh(spread.T @ spread)
    variances = ((1 - shrinkage) * variances + shrinkage).clip(1e-12)
    return mean, axes / np.sqrt(variances), np.log(weight.sum()) - np.log(variances).sum() / 2

"""What any family comes to when its training rows hold a single class."""

from pathlib import Path

import numpy as np

from ids_pipeline.models.learning import Task, Unsettled
from ids_pipeline.models.space import Params


class Constant(Unsettled):
    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.ones((len(X), 1))

    def save(self, folder: Path) -> None:
        """The model's header already names the class."""


def fit(task: Task, params: Params) -> Constant:
    return Constant()


def load(folder: Path) -> Constant:
    return Constant()

"""What any family comes to when its training rows hold a single class."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ids_pipeline.models.learning import Task
from ids_pipeline.models.space import Params


@dataclass(frozen=True)
class Constant:
    settled: dict[str, int] = field(default_factory=dict)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.ones((len(X), 1))

    def save(self, folder: Path) -> None:
        """The model's header already names the class."""


def fit(task: Task, params: Params) -> Constant:
    """It settles what the family settles on the other folds, so that their mean can be taken."""
    return Constant({name: 1 for name in ("rounds", "epochs") if name in params})


def load(folder: Path) -> Constant:
    return Constant()

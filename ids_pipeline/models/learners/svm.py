"""The kernel support vector machine."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from joblib import cpu_count
from sklearn.svm import SVC

from ids_pipeline.models.learners import stored
from ids_pipeline.models.learners.blocks import in_blocks
from ids_pipeline.models.learners.margins import per_class, sharpness, softmax
from ids_pipeline.models.learning import Task, Unsettled
from ids_pipeline.models.space import Params


@dataclass(frozen=True)
class Supported(Unsettled):
    machine: SVC
    factor: float
    threads: int = field(default_factory=cpu_count)

    def margins(self, X: np.ndarray) -> np.ndarray:
        return per_class(in_blocks(self.machine.decision_function, X, self.threads).reshape(len(X), -1))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(self.factor * self.margins(X))

    def save(self, folder: Path) -> None:
        stored.write_objects([self.machine, self.factor], folder)


def load(folder: Path) -> Supported:
    return Supported(*stored.read_objects(folder))


def fit(task: Task, params: Params) -> Supported:
    machine = SVC(**params).fit(task.train.X, task.train.y, sample_weight=task.train.weight)
    unscaled = Supported(machine, 1.0, task.threads)
    return replace(unscaled, factor=sharpness(unscaled.margins, task.train))

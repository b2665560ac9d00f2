"""The contract between the pipeline and a learner's module."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ids_pipeline.flows.matrix import Rows
from ids_pipeline.models.space import Params

Report = Callable[[int, float], None]
"""Called after each round or epoch with its number and the loss on the watched rows. It may raise to stop the fit."""


@dataclass(frozen=True)
class Task:
    """Prepared rows whose classes are numbered 0 to `classes` - 1, each with at least one training row."""

    family: str
    train: Rows
    watch: Rows | None
    """Rows for early stopping. The final fit has none, and gets the parameters that the folds settled on."""
    classes: int
    seed: int
    threads: int
    device: str = "cpu"
    report: Report = lambda step, loss: None
    cache: dict[str, Any] = field(default_factory=dict)
    """Outlives the fit: a learner keeps here what it built from these rows, for the next trial."""


class Estimator(Protocol):
    @property
    def settled(self) -> dict[str, int]:
        """Parameters that early stopping decided, such as the number of rounds."""

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """One row per row of X and one column per class, adding up to 1."""

    def save(self, folder: Path) -> None:
        """Write into an existing folder, without pickle."""


class Unsettled:
    """An estimator that does not stop early."""

    @property
    def settled(self) -> dict[str, int]:
        return {}


class Learner(Protocol):
    """A module."""

    __name__: str

    def fit(self, task: Task, params: Params) -> Estimator: ...

    def load(self, folder: Path) -> Estimator: ...

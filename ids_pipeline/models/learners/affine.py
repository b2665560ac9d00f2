"""A softmax over weighted sums: the fitted form of every linear family."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ids_pipeline.models.learners import stored
from ids_pipeline.models.learners.margins import softmax
from ids_pipeline.models.learning import Unsettled


@dataclass(frozen=True)
class Affine(Unsettled):
    weights: np.ndarray
    """One row per input and one column per output."""
    bias: np.ndarray

    def margins(self, X: np.ndarray) -> np.ndarray:
        return X @ self.weights + self.bias

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(self.margins(X))

    def times(self, factor: float) -> Self:
        return type(self)(self.weights * factor, self.bias * factor)

    def save(self, folder: Path, name: str = "linear") -> None:
        stored.write_arrays(vars(self), folder / f"{name}.npz")

    @classmethod
    def load(cls, folder: Path, name: str = "linear") -> Self:
        return cls(**stored.read_arrays(folder / f"{name}.npz"))

"""The extreme learning machine (Huang, Zhu and Siew, 2006): a random hidden layer and a ridge regression on it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.models.learners.affine import Affine
from ids_pipeline.models.learners.blocks import BLOCK, in_blocks
from ids_pipeline.models.learners.margins import sharpness, softmax
from ids_pipeline.models.learning import Task, Unsettled
from ids_pipeline.models.space import Params, real, whole

ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {"tanh": np.tanh, "relu": lambda sums: np.maximum(sums, 0)}


@dataclass(frozen=True)
class Machine(Unsettled):
    hidden: Affine
    activation: str
    output: Affine

    def margins(self, X: np.ndarray) -> np.ndarray:
        return self.output.margins(ACTIVATIONS[self.activation](self.hidden.margins(X)))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(in_blocks(self.margins, X))

    def save(self, folder: Path) -> None:
        self.hidden.save(folder, "hidden")
        self.output.save(folder)
        (folder / "activation.txt").write_text(self.activation, encoding="utf-8")


def load(folder: Path) -> Machine:
    activation = (folder / "activation.txt").read_text(encoding="utf-8")
    return Machine(Affine.load(folder, "hidden"), activation, Affine.load(folder))


def fit(task: Task, params: Params) -> Machine:
    activation, units, inputs = str(params["activation"]), whole(params, "units"), task.train.X.shape[1]
    if activation not in ACTIVATIONS:
        raise InputError(f"The model elm has no activation {activation!r}. {suggestion(activation, ACTIVATIONS)}")
    random = np.random.default_rng(task.seed)
    hidden = Affine(random.normal(0, inputs**-0.5, (inputs, units)), random.normal(0, 1, units))
    machine = Machine(hidden, activation, _ridge(task, hidden, activation, real(params, "alpha")))
    return replace(machine, output=machine.output.times(sharpness(machine.margins, task.train)))


def _ridge(task: Task, hidden: Affine, activation: str, alpha: float) -> Affine:
    """The normal equations are summed block by block, so the hidden layer is never whole in memory."""
    size = len(hidden.bias) + 1
    gram, moments = alpha * np.eye(size), np.zeros((size, task.classes))
    for start in range(0, len(task.train), BLOCK):
        rows = task.train[start : start + BLOCK]
        root = np.sqrt(rows.weight, dtype=np.float64)[:, None]
        layer = np.hstack([ACTIVATIONS[activation](hidden.margins(rows.X)) * root, root])
        gram += layer.T @ layer
        moments += layer.T @ (np.eye(task.classes)[rows.y] * root)
    solution = np.linalg.solve(gram, moments)
    return Affine(solution[:-1], solution[-1])

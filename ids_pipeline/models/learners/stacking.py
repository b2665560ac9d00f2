"""Stacking (Wolpert, 1992): a logistic regression on what three ensembles say of rows they did not see."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ids_pipeline.flows.matrix import Rows
from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.learners import trees, xgboost
from ids_pipeline.models.learners.affine import Affine
from ids_pipeline.models.learners.inner import inner_folds
from ids_pipeline.models.learners.linear import logistic
from ids_pipeline.models.learning import Estimator, Learner, Task
from ids_pipeline.models.space import Params

MEMBERS: dict[str, tuple[Learner, str]] = {
    "xgboost": (xgboost, "rounds"),
    "random-forest": (trees, "n_estimators"),
    "extra-trees": (trees, "n_estimators"),
}
"""Each member's learner, and the parameter of the stack that it takes."""


@dataclass(frozen=True)
class Stack:
    members: dict[str, Estimator]
    judge: Affine

    @property
    def settled(self) -> dict[str, int]:
        return self.members["xgboost"].settled

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.judge.predict_proba(_opinions(self.members, X))

    def save(self, folder: Path) -> None:
        self.judge.save(folder)
        for family, member in self.members.items():
            (folder / family).mkdir(exist_ok=True)
            member.save(folder / family)


def load(folder: Path) -> Stack:
    return Stack({name: learner.load(folder / name) for name, (learner, _) in MEMBERS.items()}, Affine.load(folder))


def fit(task: Task, params: Params) -> Stack:
    train = task.train
    opinions = np.empty((len(train), len(MEMBERS) * task.classes), np.float32)
    for seen, unseen in inner_folds(train.y):
        opinions[unseen] = _opinions(_members(task, train[seen], params), train.X[unseen])
    judge = logistic(replace(train, X=opinions), {"C": params["C"], "max_iter": 200})
    return Stack(_members(task, train, params), judge)


def _members(task: Task, rows: Rows, params: Params) -> dict[str, Estimator]:
    return {
        family: learner.fit(
            Task(family, rows, None, task.classes, task.seed, task.threads, task.device),
            FAMILIES[family].defaults | {size: params[size]},
        )
        for family, (learner, size) in MEMBERS.items()
    }


def _opinions(members: dict[str, Estimator], X: np.ndarray) -> np.ndarray:
    """Square roots give a rare class's small probabilities room."""
    return np.sqrt(np.hstack([member.predict_proba(X) for member in members.values()]))

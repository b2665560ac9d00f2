"""The scikit-learn classifiers that are stored whole and give their own probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import AdaBoostClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestNeighbors
from sklearn.semi_supervised import LabelPropagation, LabelSpreading
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from ids_pipeline.models.learners import stored
from ids_pipeline.models.learners.blocks import in_blocks
from ids_pipeline.models.learners.inner import inner_folds
from ids_pipeline.models.learning import Task, Unsettled
from ids_pipeline.models.space import Params


@dataclass(frozen=True)
class Classifier(Unsettled):
    fitted: Any

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore", invalid="ignore"):
            probabilities = in_blocks(self.fitted.predict_proba, X)
        return probabilities / probabilities.sum(axis=1, keepdims=True)

    def save(self, folder: Path) -> None:
        stored.write_objects(self.fitted, folder)


def load(folder: Path) -> Classifier:
    return Classifier(stored.read_objects(folder))


def fit(task: Task, params: Params) -> Classifier:
    with np.errstate(over="ignore", invalid="ignore"):
        return Classifier(FITTERS[task.family](task, **params))


def _weighted(classifier: Any, task: Task) -> Any:
    return classifier.fit(task.train.X, task.train.y, sample_weight=task.train.weight)


def _adaboost(task: Task, max_depth: int, **params: Any) -> AdaBoostClassifier:
    tree = DecisionTreeClassifier(max_depth=max_depth)
    return _weighted(AdaBoostClassifier(tree, **params, random_state=task.seed), task)


def _naive_bayes(task: Task, **params: Any) -> GaussianNB:
    fitted = _weighted(GaussianNB(**params), task)
    fitted.var_ = fitted.var_.clip(1e-12)
    return fitted


def _calibrated(task: Task, **params: Any) -> CalibratedClassifierCV:
    """Linear SVMs, each with Platt's sigmoid fitted on rows that it did not see."""
    fitted = _weighted(CalibratedClassifierCV(LinearSVC(**params, dual=False), cv=inner_folds(task.train.y)), task)
    return fitted.set_params(cv=None)


def _on_graph(kind: Any) -> Callable[..., Any]:
    """Labels spread over the graph of nearest neighbours. Fitting takes no weights, so they weigh the rows' votes.

    The search is by brute force, because a k-d tree cannot be stored safely.
    """

    def fit_graph(task: Task, n_neighbors: int, **params: Any) -> Any:
        graph = kind("knn", n_neighbors=min(n_neighbors, len(task.train)), **params).fit(task.train.X, task.train.y)
        graph.label_distributions_ *= task.train.weight[:, None]
        graph.nn_fit = NearestNeighbors(n_neighbors=graph.n_neighbors, algorithm="brute").fit(task.train.X)
        return graph

    return fit_graph


FITTERS: dict[str, Callable[..., Any]] = {
    "adaboost": _adaboost,
    "naive-bayes": _naive_bayes,
    "calibrated": _calibrated,
    "label-spreading": _on_graph(LabelSpreading),
    "label-propagation": _on_graph(LabelPropagation),
}

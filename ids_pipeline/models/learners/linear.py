"""Linear classifiers, fitted by scikit-learn and kept as their coefficients."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Perceptron, SGDClassifier
from sklearn.svm import LinearSVC

from ids_pipeline.flows.matrix import Rows
from ids_pipeline.models.learners.affine import Affine
from ids_pipeline.models.learners.margins import per_class, sharpness
from ids_pipeline.models.learners.steps import in_small_steps
from ids_pipeline.models.learning import Task
from ids_pipeline.models.space import Params


def _passive_aggressive(C: float, **params: Any) -> SGDClassifier:
    """Crammer et al. (2006), PA-I."""
    return SGDClassifier(penalty=None, learning_rate="pa1", eta0=C, **params)


ONLINE = {"sgd": SGDClassifier, "perceptron": Perceptron, "passive-aggressive": _passive_aggressive}

load = Affine.load


def fit(task: Task, params: Params) -> Affine:
    if task.family == "logistic":
        return logistic(task.train, params)
    if task.family == "linear-svm":
        fitted = _fitted(LinearSVC(**params, dual=False), task.train)
    else:
        online = ONLINE[task.family](**params, random_state=task.seed, n_jobs=task.threads)
        fitted = _fitted(online, in_small_steps(task.train))
    return fitted.times(sharpness(fitted.margins, task.train))


def logistic(rows: Rows, params: Params) -> Affine:
    return _fitted(LogisticRegression(**params), rows)


def _fitted(classifier: Any, rows: Rows) -> Affine:
    """`max_iter` is a budget: the validation score says what stopping there costs."""
    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    classifier.fit(rows.X, rows.y, sample_weight=rows.weight)
    return Affine(per_class(classifier.coef_.T.astype(np.float64)), per_class(classifier.intercept_.astype(np.float64)))

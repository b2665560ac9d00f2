"""Folds within a fold's training rows, for the learners that fit one model on another's predictions."""

import numpy as np

COUNT = 3


def inner_folds(y: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Pairs of rows to fit and rows to predict. A class of one row is in both, since each fit must know every class."""
    fold = np.empty(len(y), np.intp)
    fold[np.argsort(y, kind="stable")] = np.arange(len(y)) % COUNT
    alone = np.bincount(y)[y] == 1
    return [(np.flatnonzero((fold != each) | alone), np.flatnonzero(fold == each)) for each in np.unique(fold)]

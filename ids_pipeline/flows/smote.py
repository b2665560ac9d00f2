"""SMOTE (Chawla et al., 2002) on one class of flows.

Neighbours are found, and rows mixed, on a log scale, where a byte count does not outweigh every other column.
A new row takes all its categories and missing values from the nearer of its two parents, and whole numbers stay whole.
"""

import numpy as np

from ids_pipeline.flows.matrix import signed_log

_MOST_PARENTS = 20_000
"""The neighbour search is quadratic. Rows come in random order, so the first ones are a fair sample."""


def synthesise(X: np.ndarray, categories: np.ndarray, count: int, neighbours: int, seed: int) -> np.ndarray:
    """`count` new rows like those of X. A class of one row can only be repeated."""
    X = X[:_MOST_PARENTS]
    if len(X) == 1:
        return np.repeat(X, count, axis=0)
    numbers = X[:, ~categories].astype(np.float64)
    missing = np.isnan(numbers)
    logs = signed_log(np.nan_to_num(numbers))
    logs = np.where(missing, logs.sum(axis=0) / np.maximum((~missing).sum(axis=0), 1), logs)
    levels = [np.unique(codes) for codes in X[:, categories].T]
    indicators = [codes[:, None] == known for codes, known in zip(X[:, categories].T, levels, strict=True)]
    blocks = [logs, missing, *indicators]
    mixed = np.split(
        _mix(np.hstack(blocks), count, neighbours, seed), np.cumsum([b.shape[1] for b in blocks])[:-1], axis=1
    )
    values = np.sign(mixed[0]) * np.expm1(np.abs(mixed[0]))
    whole = (missing | (numbers == numbers.round())).all(axis=0)
    made = np.empty((count, X.shape[1]), np.float32)
    made[:, ~categories] = np.where(mixed[1] > 0.5, np.nan, np.where(whole, values.round(), values))
    for column, known, votes in zip(np.flatnonzero(categories), levels, mixed[2:], strict=True):
        made[:, column] = known[votes.argmax(axis=1)]
    return made


def _mix(points: np.ndarray, count: int, neighbours: int, seed: int) -> np.ndarray:
    from imblearn.over_sampling import SMOTE

    # imbalanced-learn wants a second class, so a copy of the first row stands in for one.
    rows, classes = np.vstack([points, points[:1]]), np.r_[np.ones(len(points), int), 0]
    smote = SMOTE(
        sampling_strategy={1: len(points) + count}, k_neighbors=min(neighbours, len(points) - 1), random_state=seed
    )
    return smote.fit_resample(rows, classes)[0][len(rows) :]

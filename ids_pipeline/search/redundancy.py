"""The default selector: leave out what is constant, what repeats another column, and what tells no more than noise."""

from dataclasses import replace
from typing import Any, cast

import numpy as np

from ids_pipeline.flows.folds import ALL, Folds
from ids_pipeline.models.model import prepare
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.search.sampling import thinned

ROWS = 8000
SAME_ORDER = 0.9999
"""Trees see only the order of a column's values, so of two columns with this rank correlation one is enough."""
STANDARD_ERRORS = 4
DECOYS = 5
JUDGE = {"rounds": 12, "learning_rate": 0.5, "max_depth": 6, "colsample_bytree": 0.5, "max_bin": 64}

Reasons = dict[str, str]


def needed_features(folds: Folds, seed: int, threads: int) -> dict[str, str | None]:
    """Each feature's reason for being dropped, or None. The sample keeps rare classes whole."""
    names, sample = tuple(folds.header.coding.names), thinned(folds, ROWS)
    filled = np.nan_to_num(sample.real.X, nan=-np.inf)
    ranks = np.array([np.unique(column, return_inverse=True)[1] for column in filled.T], np.float64)
    dropped = _redundant(names, ranks)
    if others := tuple(name for name in names if name not in dropped):
        useless = _useless(Recipe(features=others, family="xgboost", params=JUDGE, seed=seed), sample, threads)
        marking = np.array(names)[_marks_a_class(ranks, sample.real.y)]
        dropped |= {name: reason for name, reason in useless.items() if name not in marking}
    return {name: dropped.get(name) if len(dropped) < len(names) else None for name in names}


def _marks_a_class(ranks: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Where some class stands apart from the rest. A quick model may do without such a column, and a full one not."""
    counts, marks = np.bincount(y), np.zeros(len(ranks), bool)
    for code in np.flatnonzero(counts):
        gap = np.abs(ranks[:, y == code].mean(axis=1) - ranks.mean(axis=1))
        marks |= gap > STANDARD_ERRORS * ranks.std(axis=1) / np.sqrt(counts[code])
    return marks


def _redundant(names: tuple[str, ...], ranks: np.ndarray) -> Reasons:
    varies = ranks.any(axis=1)
    dropped = dict.fromkeys(np.array(names)[~varies].tolist(), "constant in a sample of the training rows")
    varied = np.array(names)[varies].tolist()
    alike = np.abs(np.atleast_2d(np.corrcoef(ranks[varies]))) >= SAME_ORDER if varied else np.empty((0, 0))
    for earlier, later in np.argwhere(np.triu(alike, 1)):
        if varied[earlier] not in dropped:
            dropped.setdefault(varied[later], f"orders the rows as {varied[earlier]} does")
    return dropped


def _useless(recipe: Recipe, folds: Folds, threads: int) -> Reasons:
    """Fit with some columns of noise beside the real ones, after Boruta (Kursa and Rudnicki, 2010).

    A column goes only if noise beats it both in all and split for split: a flag that marks one rare class is seldom
    used, but to great effect.
    """
    prepared = prepare(recipe, folds, ALL, threads)
    train = prepared.task.train
    noise = np.random.default_rng(recipe.seed).random((len(train), DECOYS), np.float32)
    decoyed = replace(prepared.task, train=replace(train, X=np.hstack([train.X, noise])))
    booster = cast(Any, replace(prepared, task=decoyed).fit(recipe).estimator).booster
    beaten = np.ones(len(recipe.features), bool)
    for kind in ("total_gain", "gain"):
        scores = booster.get_score(importance_type=kind)
        gains = np.array([scores.get(f"f{column}", 0.0) for column in range(len(recipe.features) + DECOYS)])
        beaten &= gains[:-DECOYS] <= np.median(gains[-DECOYS:])
    return dict.fromkeys(np.array(recipe.features)[beaten].tolist(), "tells a quick model no more than noise does")

"""Cheap stand-ins for the folds: large classes are thinned and weighted, and rare ones stay whole."""

from dataclasses import replace

import numpy as np

from ids_pipeline.flows.folds import Folds
from ids_pipeline.flows.matrix import Rows

LEAST_PER_CLASS = 30


def training_rows(folds: Folds, rows_per_class: int | None = None) -> int:
    """The size of the first fold's training part under a cap."""
    counts = _class_rows(folds)
    return int(counts.clip(max=rows_per_class or counts.max()).sum())


def cap_for(folds: Folds, rows: float) -> int | None:
    """The cap on each class that leaves a training part about this many rows; None if it has no more."""
    counts = np.sort(_class_rows(folds))
    if counts.sum() <= rows:
        return None
    even_shares = (rows - (counts.cumsum() - counts)) / np.arange(len(counts), 0, -1)
    return max(int(even_shares.max()), LEAST_PER_CLASS)


def thinned(folds: Folds, rows: int) -> Folds:
    """Folds whose training parts have about this many rows, so that no trial has to pass over millions."""
    if (cap := cap_for(folds, rows)) is None:
        return folds
    real, kept = _thin(folds.real, folds.fold, -(-cap // max(folds.header.count - 1, 1)))
    synthetic, made = _thin(folds.synthetic, folds.synthetic_for, cap)
    return Folds(folds.header, real, folds.fold[kept], folds.name[kept], synthetic, folds.synthetic_for[made])


def evened(folds: Folds) -> Folds:
    """Share each class's weight equally among its distinct rows, so that no much-repeated flow decides a score."""
    y = folds.real.y
    weight = np.bincount(y, folds.real.weight)[y] / np.bincount(y)[y]
    return replace(folds, real=replace(folds.real, weight=weight.astype(np.float32)))


def _class_rows(folds: Folds) -> np.ndarray:
    """A cap applies to a class's real and synthetic rows apart."""
    parts = (folds.real.y[folds.fold != 0], folds.synthetic.y[folds.synthetic_for == 0])
    return np.concatenate([np.bincount(y) for y in parts])


def _thin(rows: Rows, fold: np.ndarray, cap: int) -> tuple[Rows, np.ndarray]:
    """The first rows of each class in each fold, weighted to stand for the rest, and their places."""
    group = (fold.astype(np.int32) + 1) * (rows.y.max(initial=0) + 1) + rows.y
    order, sizes = np.argsort(group, kind="stable"), np.bincount(group)
    kept = np.sort(order[np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes) < cap])
    left, among = rows[kept], group[kept]
    scale = np.bincount(group, rows.weight)[among] / np.bincount(among, left.weight)[among]
    return replace(left, weight=(left.weight * scale).astype(np.float32)), kept

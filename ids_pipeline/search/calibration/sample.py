"""The training rows from which the novelty detector is chosen and fitted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ids_pipeline.flows.folds import Folds
from ids_pipeline.models.novelty import nearest
from ids_pipeline.search.calibration.prototypes import METHODS, fit_space, prototypes

LEAST_BENIGN = 60
LEAST_ATTACK = 10
"""Distinct flows. Rarer attacks are pooled."""
MOST_ATTACKS = 16

_BENIGN_ROWS = 18_000
_ATTACK_ROWS = 300
_CLUSTERS = 4


@dataclass(frozen=True)
class Group:
    """Places of distinct rows in `Folds.real`, in a seeded order."""

    rows: np.ndarray
    flows: float
    """How many training flows they stand for."""

    @property
    def fitted(self) -> np.ndarray:
        return np.delete(self.rows, np.s_[::3])

    @property
    def held(self) -> np.ndarray:
        return self.rows[::3]


@dataclass(frozen=True)
class Sample:
    benign: Group
    attacks: list[Group]
    clustered: bool
    """The labels name too few attacks to leave one out, so clusters of attack flows take their place."""

    @classmethod
    def of(cls, folds: Folds, seed: int) -> Self | None:
        """None where there are too few flows to leave an attack out."""
        is_benign = np.array(folds.header.benign)[folds.real.y]
        benign, hostile = np.flatnonzero(is_benign), np.flatnonzero(~is_benign)
        if len(benign) < LEAST_BENIGN or len(hostile) < LEAST_ATTACK:
            return None
        attacks = _grouped(folds, hostile, folds.name[hostile])
        if clustered := len(attacks) < 2:
            hostile = hostile[: _CLUSTERS * _ATTACK_ROWS * 10]
            attacks = _grouped(folds, hostile, _clusters(folds, benign[:_BENIGN_ROWS], hostile, seed))
        return cls(_group(folds, benign, _BENIGN_ROWS), attacks, clustered) if len(attacks) > 1 else None


def _grouped(folds: Folds, rows: np.ndarray, kind: np.ndarray) -> list[Group]:
    """The commonest kinds, then all the others as one."""
    counts = np.bincount(kind)
    commonest = np.argsort(-counts, kind="stable")[: MOST_ATTACKS - 1]
    commonest = commonest[counts[commonest] >= LEAST_ATTACK]
    parts = [*(rows[kind == each] for each in commonest), rows[~np.isin(kind, commonest)]]
    return [_group(folds, part, _ATTACK_ROWS) for part in parts if len(part) >= LEAST_ATTACK]


def _group(folds: Folds, rows: np.ndarray, most: int) -> Group:
    return Group(rows[:most], float(folds.real.weight[rows].sum()))


def _clusters(folds: Folds, benign: np.ndarray, hostile: np.ndarray, seed: int) -> np.ndarray:
    points = fit_space(folds.real.X[benign], folds.header.coding, METHODS["fine"]).points(folds.real.X[hostile])
    return nearest(points, prototypes(points, seed, _CLUSTERS))

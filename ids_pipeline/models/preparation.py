"""Imputing, scaling and encoding: fitted on one fold's training rows, and stored with the model."""

from typing import Self

import numpy as np

from ids_pipeline.flows.matrix import Coding
from ids_pipeline.flows.schema import Frozen
from ids_pipeline.models.family import Inputs
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.models.scaling import Scaling

MOST_ROWS = 200_000
"""Medians, scales and components come from at most this many training rows, evenly spaced."""


class Preparation(Frozen):
    ranks: dict[int, tuple[int, ...]]
    """For each category's column: its codes' ranks by frequency. Levels that training lacks share the last rank."""
    fill: tuple[float, ...] | None = None
    """What takes the place of a missing number in each column."""
    scaling: Scaling | None = None

    @classmethod
    def fit(cls, X: np.ndarray, coding: Coding, inputs: Inputs, recipe: Recipe) -> Self:
        sizes = {coding.names.index(name): len(levels) + 1 for name, levels in coding.levels.items()}
        ranks = {column: _ranks(X[:, column], size) for column, size in sizes.items()}
        if inputs == "raw" and not recipe.components:
            return cls(ranks=ranks)
        sample = X[:: len(X) // MOST_ROWS + 1]
        imputing = cls(ranks=ranks, fill=tuple(_median(column) for column in sample.T))
        if inputs == "imputed" and not recipe.components:
            return imputing
        scaling = Scaling.fit(imputing.apply(sample.copy()), list(ranks), recipe.scaling, recipe.components)
        return imputing.model_copy(update={"scaling": scaling})

    def apply(self, X: np.ndarray) -> np.ndarray:
        """May overwrite X."""
        for column, ranks in self.ranks.items():
            X[:, column] = np.array(ranks, np.float32)[X[:, column].astype(np.intp)]
        if self.fill:
            np.copyto(X, np.array(self.fill, np.float32), where=np.isnan(X))
        return self.scaling.apply(X) if self.scaling else X


def _ranks(codes: np.ndarray, size: int) -> tuple[int, ...]:
    counts = np.bincount(codes.astype(np.intp), minlength=size)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return tuple(np.minimum(ranks, np.count_nonzero(counts)).tolist())


def _median(column: np.ndarray) -> float:
    """The upper of two middle values, since their mean could overflow. Zero for a column without values."""
    present = np.sort(column[~np.isnan(column)])
    return float(present[len(present) // 2]) if len(present) else 0.0

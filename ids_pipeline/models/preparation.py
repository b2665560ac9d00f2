"""Imputing, scaling and encoding: fitted on one fold's training rows, and stored with the model."""

from typing import Self

import numpy as np

from ids_pipeline.flows.matrix import Coding
from ids_pipeline.flows.schema import Frozen
from ids_pipeline.models.family import Inputs
from ids_pipeline.models.recipe import Recipe


class Preparation(Frozen):
    ranks: dict[int, tuple[int, ...]]
    """For each category's column: its codes' ranks by frequency. Levels that training lacks share the last rank."""

    @classmethod
    def fit(cls, X: np.ndarray, coding: Coding, inputs: Inputs, recipe: Recipe) -> Self:
        sizes = {coding.names.index(name): len(levels) + 1 for name, levels in coding.levels.items()}
        return cls(ranks={column: _ranks(X[:, column], size) for column, size in sizes.items()})

    def apply(self, X: np.ndarray) -> np.ndarray:
        """May overwrite X."""
        for column, ranks in self.ranks.items():
            X[:, column] = np.array(ranks, np.float32)[X[:, column].astype(np.intp)]
        return X


def _ranks(codes: np.ndarray, size: int) -> tuple[int, ...]:
    counts = np.bincount(codes.astype(np.intp), minlength=size)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    return tuple(np.minimum(ranks, np.count_nonzero(counts)).tolist())

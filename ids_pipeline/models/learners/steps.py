"""Weights for the learners that take one small step for each row or batch."""

import numpy as np

from ids_pipeline.flows.matrix import Rows


def in_small_steps(rows: Rows) -> Rows:
    """A heavy row would be one huge step. It is repeated instead, which at most doubles the rows."""
    weight = rows.weight / rows.weight.mean()
    repeats = weight.round().clip(1)
    return Rows(rows.X, rows.y, weight / repeats)[np.repeat(np.arange(len(rows)), repeats.astype(np.intp))]

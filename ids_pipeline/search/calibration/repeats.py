"""Benign flows that repeat, such as heartbeats.

All copies of a flow are on one side of the split, so the calibration flows say nothing of those in training. The
classifier learns them, but one odd flow gets no prototype however often it repeats, and could flood a network with
`unknown` alerts.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
import polars as pl

from ids_pipeline.flows.schema import ROW_HASH
from ids_pipeline.models.detector import Detector
from ids_pipeline.models.novelty import Novelty, leaning
from ids_pipeline.search.calibration.budget import scores
from ids_pipeline.search.calibration.choice import Candidate
from ids_pipeline.search.calibration.thresholds import Scores, Thresholds

_MOST_FLOWS = 5000


@dataclass(frozen=True)
class Repeats:
    flows: pl.LazyFrame
    share: np.ndarray
    """For each flow: its further copies, as a share of all benign training rows."""

    @classmethod
    def among(cls, benign: pl.LazyFrame) -> Self:
        rows = benign.with_row_index("__row")
        copies = rows.group_by(ROW_HASH).agg(pl.col("__row").min(), share=pl.len())
        shares = copies.with_columns(share=(pl.col("share") - 1) / pl.col("share").sum())
        most = shares.top_k(_MOST_FLOWS, by=["share", "__row"]).sort("__row").collect()
        return cls(
            rows.filter(pl.col("__row").is_in(most["__row"].implode())).collect().lazy(), most["share"].to_numpy()
        )


def first_quiet(
    candidates: Sequence[Candidate],
    detector: Detector,
    fit: Callable[[str], Novelty],
    calibration: pl.LazyFrame,
    repeats: Repeats,
    rate: float,
) -> Candidate:
    """The first whose `unknown` alerts on repeats keep within the budget. The classifier alone always does."""

    @cache
    def unleaned(method: str) -> list[Scores]:
        return [scores(replace(detector, novelty=fit(method)), flows) for flows in (calibration, repeats.flows)]

    def flood(method: str, share: float, lean: float) -> float:
        benign, repeated = (_leaned(each, lean) for each in unleaned(method))
        thresholds = Thresholds.spending(benign, rate, share)
        return repeats.share[thresholds.alerts(repeated) & ~thresholds.classified(repeated)].sum()

    return next(each for each in candidates if not each.method or flood(each.method, each.share, each.lean) <= rate)


def _leaned(flows: Scores, lean: float) -> Scores:
    assert flows.novelty is not None
    return Scores(flows.attack, leaning(flows.novelty, flows.attack, lean))

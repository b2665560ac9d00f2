"""What each feature says on its own: about the label, and about the side that a flow is on."""

import numpy as np
import polars as pl

from ids_pipeline.flows.matrix import Coding
from ids_pipeline.flows.schema import LABEL, NAME, ROW_HASH, Schema

_SAMPLE_ROWS = 4000
_MOST_BINS = 128
_FEWEST_ROWS = 20
_KOLMOGOROV = 2.5
"""Two samples of one distribution pass this many standard units of distance about once in 100,000 features."""


def distinct_flows(side: pl.LazyFrame) -> pl.DataFrame:
    """Each distinct flow and name with its first `row` and its number of `rows`. Hash order is as good as random."""
    keys = side.select(ROW_HASH, LABEL, NAME).with_row_index("row")
    groups = keys.group_by(ROW_HASH, LABEL, NAME).agg(pl.col("row").min(), rows=pl.len())
    return groups.sort(ROW_HASH, "row").collect()


def signals(
    train: pl.LazyFrame, test: pl.LazyFrame, learned: pl.DataFrame, judged: pl.DataFrame, schema: Schema
) -> tuple[pl.DataFrame, float]:
    """Each feature's `lone_score` and `shift` on samples of each side's distinct flows, and the shift due to chance."""
    benign, names = pl.col(LABEL).is_in(schema.benign), [column.name for column in schema.features]
    by_kind = learned.filter(pl.int_range(pl.len()).over(benign) < _SAMPLE_ROWS)
    samples = _taken(train, names, by_kind, learned.head(_SAMPLE_ROWS)) + _taken(test, names, judged.head(_SAMPLE_ROWS))
    coding = Coding.fit(pl.concat(samples).lazy(), schema.features)
    attack, columns = by_kind.select(~benign).to_series().to_numpy(), [coding.encode(rows).T.copy() for rows in samples]
    rows = [
        (name, _lone_score(values, name in coding.levels, attack), _shift(before, after, name in coding.levels))
        for name, values, before, after in zip(names, *columns, strict=True)
    ]
    table = pl.DataFrame(rows, {"feature": pl.String, "lone_score": pl.Float64, "shift": pl.Float64}, orient="row")
    return table, _KOLMOGOROV * (1 / samples[1].height + 1 / samples[2].height) ** 0.5


def _taken(side: pl.LazyFrame, names: list[str], *choices: pl.DataFrame) -> list[pl.DataFrame]:
    """The rows of each choice, in its order, from one pass over the side."""
    wanted = pl.col("__row").is_in(pl.concat(choices)["row"].implode())
    rows = side.select(names).with_row_index("__row").filter(wanted).collect(engine="streaming")
    return [rows[rows["__row"].search_sorted(choice["row"])].drop("__row") for choice in choices]


def _lone_score(values: np.ndarray, category: bool, attack: np.ndarray) -> float | None:
    """Balanced accuracy, attack or not, of a look-up table on one feature: learned on even rows, scored on odd ones."""
    learn, judge = slice(0, None, 2), slice(1, None, 2)
    if min(attack[judge].sum(), (~attack[judge]).sum(), attack[learn].sum(), (~attack[learn]).sum()) < _FEWEST_ROWS:
        return None
    bins = values.astype(np.intp) if category else _binned(values, values[learn])
    attacks, benign = (_shares(bins[learn][kind], bins.max() + 1) for kind in (attack[learn], ~attack[learn]))
    alert, truth = (attacks > benign)[bins[judge]], attack[judge]
    return float(alert[truth].mean() + (~alert[~truth]).mean()) / 2


def _shift(train: np.ndarray, test: np.ndarray, category: bool) -> float:
    """The widest gap between two samples' shares of a level, or of the numbers up to a value (Kolmogorov-Smirnov)."""
    if category:
        size = int(max(train.max(), test.max())) + 1
        return float(np.abs(_shares(train.astype(np.intp), size) - _shares(test.astype(np.intp), size)).max())
    train, test = np.sort(train), np.sort(test)
    steps = np.unique(np.r_[train, test])
    below = [np.searchsorted(sample, steps, "right") / len(sample) for sample in (train, test)]
    return float(np.abs(below[0] - below[1]).max())


def _binned(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Quantile bins. A value on an edge has a bin to itself, so flags, ports and missing values stay apart."""
    count = min(_MOST_BINS, int(len(known) ** 0.5))
    edges = np.unique(np.sort(known)[np.linspace(0, len(known) - 1, count + 1).astype(int)])
    return np.searchsorted(edges, values, "left") + np.searchsorted(edges, values, "right")


def _shares(bins: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(bins, minlength=size) / len(bins)

"""What in the data could make a test score mislead. The audit only reports."""

from dataclasses import dataclass

import polars as pl

from ids_pipeline.evaluation.signals import distinct_flows, signals
from ids_pipeline.flows.schema import LABEL, NAME, ROW_HASH, Schema

_MOST_REPEATS = 0.1
_MOST_TWINS = 0.01
_LEAST_CEILING = 0.99
_MOST_UNSEEN = 0.01
_MOST_LONE_SCORE = 0.95
_MOST_SHIFT = 0.1


@dataclass(frozen=True)
class Finding:
    name: str
    passed: bool
    value: float | None
    threshold: float
    detail: str


def audit(train: pl.LazyFrame, test: pl.LazyFrame, schema: Schema) -> tuple[list[Finding], pl.DataFrame]:
    """The findings, and each feature's `lone_score` and `shift`. Rows are counted in full; features are sampled."""
    learned, judged = (distinct_flows(side) for side in (train, test))
    features, chance = signals(train, test, learned, judged, schema)
    findings = [_repeats(learned, judged), _twins(learned, judged), _contradictions(learned, judged)]
    return [*findings, _unseen(learned, judged), _shortcuts(features), _shift(features, chance)], features


def _repeats(train: pl.DataFrame, test: pl.DataFrame) -> Finding:
    both = pl.concat([train, test])
    rows = int(both["rows"].sum())
    repeats = rows - both[ROW_HASH].n_unique()
    passed = repeats / rows <= _MOST_REPEATS
    detail = f"{_part(repeats, rows)} rows repeat another row's features."
    advice = "" if passed else " A few flows weigh heavily in every figure."
    return Finding("repeats", passed, repeats / rows, _MOST_REPEATS, detail + advice)


def _twins(train: pl.DataFrame, test: pl.DataFrame) -> Finding:
    twins, rows = int(test.join(train, ROW_HASH, "semi")["rows"].sum()), int(test["rows"].sum())
    passed = twins / rows <= _MOST_TWINS
    detail = f"{_part(twins, rows)} test rows have the same features as a training row."
    return Finding("twins", passed, twins / rows, _MOST_TWINS, detail + ("" if passed else " They test memory only."))


def _contradictions(train: pl.DataFrame, test: pl.DataFrame) -> Finding:
    learned, judged = _ceiling(train), _ceiling(test)
    ceiling = min(learned, judged)
    detail = (
        f"Rows with equal features and different labels cap any model's accuracy at {judged:.2%} on the test rows "
        f"and {learned:.2%} on the training rows."
        if ceiling < 1
        else "On each side, rows with equal features have equal labels."
    )
    return Finding("contradictions", ceiling >= _LEAST_CEILING, ceiling, _LEAST_CEILING, detail)


def _ceiling(flows: pl.DataFrame) -> float:
    """The accuracy of giving each distinct flow its commonest label."""
    by_label = flows.lazy().group_by(ROW_HASH, LABEL).agg(pl.col("rows").sum())
    right = by_label.group_by(ROW_HASH).agg(pl.col("rows").max()).select(pl.col("rows").sum())
    return right.collect().item() / flows["rows"].sum()


def _unseen(train: pl.DataFrame, test: pl.DataFrame) -> Finding:
    unseen = test.join(train.select(NAME).unique(), NAME, "anti")
    names = unseen.group_by(NAME).agg(pl.col("rows").sum()).sort("rows", NAME, descending=True)[NAME].to_list()
    count, rows = int(unseen["rows"].sum()), int(test["rows"].sum())
    detail = (
        f"{_part(count, rows)} test rows are of kinds that no training row has: {_listed(names)}."
        if names
        else "Every kind of flow in the test rows occurs in training, so the score says nothing of new attacks."
    )
    return Finding("unseen", count / rows <= _MOST_UNSEEN, count / rows, _MOST_UNSEEN, detail)


def _shortcuts(features: pl.DataFrame) -> Finding:
    scores = features.select("feature", "lone_score").drop_nulls().sort("lone_score", descending=True).rows()
    if not scores:
        return Finding("shortcuts", True, None, _MOST_LONE_SCORE, "Too few distinct flows to judge single features.")
    found = [f"{name} ({score:.1%})" for name, score in scores if score > _MOST_LONE_SCORE]
    detail = (
        f"One feature alone tells attacks from benign flows, by balanced accuracy: {_listed(found)}. "
        "If that is an accident of the capture, leave it out with `data.drop`."
        if found
        else f"No feature alone tells attacks from benign flows; {scores[0][0]} comes nearest, at {scores[0][1]:.1%}."
    )
    return Finding("shortcuts", not found, scores[0][1], _MOST_LONE_SCORE, detail)


def _shift(features: pl.DataFrame, chance: float) -> Finding:
    gaps, most = features.select("feature", "shift").sort("shift", descending=True).rows(), _MOST_SHIFT + chance
    found = [f"{name} ({gap:.2f})" for name, gap in gaps if gap > most]
    detail = (
        f"Test and training flows are distributed differently in {len(found)} of {len(gaps)} features, "
        f"on a scale of 0 to 1: {_listed(found)}."
        if found
        else f"No feature clearly differs between training and test; the widest gap is {gaps[0][1]:.2f} ({gaps[0][0]})."
    )
    return Finding("shift", not found, gaps[0][1], most, detail)


def _part(count: int, whole: int) -> str:
    return f"{count:,} of {whole:,} ({count / whole:.1%})"


def _listed(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")

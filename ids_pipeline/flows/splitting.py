"""Deciding each row's side and fold. Rows with equal features always go together."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.hashing import scramble
from ids_pipeline.flows.partition_settings import SplitSettings
from ids_pipeline.flows.schema import FOLD, LABEL, ROW_HASH, TIME

SIDE = "__side"
SIDES = ("train", "test", "holdout", "calibration")
"""`holdout` judges challengers; `calibration` holds benign flows that set the threshold of a false-alarm budget."""

CALIBRATION_SHARE = 0.25
RARE = 50
"""A class with fewer distinct flows gives none to the holdout: too few to judge by, and training needs each one."""
HEAVY_SHARE, HEAVY_FACTOR = 0.005, 50
"""A flow is heavy when it is this share of all rows, and repeated this many times as often as the typical flow.
Set aside, it would decide every figure alone, and the detector would never have seen much of the traffic."""
_HOLDOUT_SALT = 2**40
"""Not the experiment's seed: a row stays in the holdout from week to week and from seed to seed."""


@dataclass(frozen=True)
class SplitPlan:
    settings: SplitSettings
    seed: int
    benign: tuple[str, ...]
    test_given: bool
    holdout: float
    calibrate: bool


def assign(rows: pl.DataFrame, plan: SplitPlan) -> pl.DataFrame:
    """SIDE and FOLD for rows that have ROW_HASH, LABEL and, for a split by time, TIME."""
    groups = _groups(rows, plan.seed).with_columns(pl.lit("train", pl.Enum(SIDES)).alias(SIDE))
    groups = _moved(
        groups, "holdout", (pl.col("lot") < plan.holdout) & (pl.len().over(LABEL) >= RARE) & ~pl.col("heavy")
    )
    if not plan.test_given:
        share = min(plan.settings.test_share / (1 - plan.holdout), 1)
        groups = _moved(groups, "test", _latest(share) if plan.settings.method == "time" else _stratified(share))
    if plan.calibrate:
        groups = _moved(groups, "calibration", pl.col(LABEL).is_in(plan.benign) & _stratified(CALIBRATION_SHARE))
    place = pl.int_range(pl.len()).sort_by(LABEL, maintain_order=True).arg_sort().over(SIDE)
    groups = groups.with_columns(
        pl.when(pl.col(SIDE) == "train").then(place % plan.settings.folds).cast(pl.Int8).alias(FOLD)
    )
    return rows.select(ROW_HASH).join(groups.select(ROW_HASH, SIDE, FOLD), ROW_HASH, "left", maintain_order="left")


def require_both_kinds(side: str, classes: list[str], benign: tuple[str, ...], plan: SplitPlan) -> None:
    kinds = {"benign" if name in benign else "attack" for name in classes}
    if lacking := " and no ".join(sorted({"benign", "attack"} - kinds)):
        if plan.test_given and side == "test":
            fix = "Give test files that hold both."
        elif plan.settings.method == "time":
            fix = "Use `split: stratified`, or data in which both kinds occur early and late."
        else:
            fix = "Rows with equal features stay on one side, so each kind needs several distinct flows: add data."
        raise InputError(f"The split leaves no {lacking} rows on the {side} side, so it could not be judged. {fix}")


def _groups(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """One row per distinct flow, in a seeded order. A flow with several labels counts for the rarest."""
    first_seen = [pl.col(TIME).min()] if TIME in rows.columns else []
    by_rarity = rows.sort(pl.len().over(LABEL), LABEL)
    groups = by_rarity.group_by(ROW_HASH).agg(pl.col(LABEL).first(), *first_seen, rows=pl.len())
    hashes = groups[ROW_HASH].to_numpy()
    lots = scramble(hashes, _HOLDOUT_SALT) / np.float64(2**64)
    heavy = pl.col("rows") > pl.max_horizontal(pl.sum("rows") * HEAVY_SHARE, pl.median("rows") * HEAVY_FACTOR)
    return groups.with_columns(order=scramble(hashes, seed), lot=lots, heavy=heavy).sort("order")


def _moved(groups: pl.DataFrame, side: str, chosen: pl.Expr) -> pl.DataFrame:
    moved = pl.when((pl.col(SIDE) == "train") & chosen).then(pl.lit(side, pl.Enum(SIDES))).otherwise(SIDE)
    return groups.with_columns(moved.alias(SIDE))


def _stratified(share: float) -> pl.Expr:
    """The first flows of each class, and at least one of a class that has two.

    A heavy flow stays in training, and so does one that is larger than its class's whole share.
    """
    rows = pl.when("heavy").then(0).otherwise("rows")
    size = pl.when(rows <= pl.max_horizontal(rows.sum() * share, pl.col("rows").min())).then(rows).otherwise(0)
    quota = pl.min_horizontal(rows.sum() * share, size.sum() * max(share, 0.5))
    chosen = (size > 0) & ((size.cum_sum() - size / 2 <= quota) | (size.cum_sum() == size))
    return (chosen & (pl.int_range(pl.len()) < pl.len() - 1)).over(LABEL, SIDE)


def _latest(share: float) -> pl.Expr:
    """The flows first seen last. Flows of one moment stay together."""
    early = pl.col("rows").sort_by(TIME).cum_sum(reverse=True) > pl.col("rows").sum() * share
    return (pl.col(TIME) > pl.col(TIME).sort().filter(early).max()).over(SIDE)

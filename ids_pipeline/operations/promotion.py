"""Judging a challenger against the champion on rows that neither has trained on."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ids_pipeline.flows.hashing import row_hashes
from ids_pipeline.flows.schema import LABEL, ROW_HASH, Column
from ids_pipeline.models.detector import Detector
from ids_pipeline.operations.contrast import Contrast, contrasts
from ids_pipeline.operations.settings import PromotionSettings

_VERDICTS = {"truth": pl.String, "champion": pl.String, "challenger": pl.String, "known": pl.Boolean}


@dataclass(frozen=True)
class Contender:
    detector: Detector
    holdout: pl.DataFrame
    """Its distinct holdout rows, labelled as they were when it was trained."""
    trained: np.ndarray
    """The hashes of the rows that it trained on."""

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.detector.header.data.features + self.detector.header.data.constants

    def reading(self, other: "Contender") -> pl.DataFrame | None:
        """The other's holdout under this one's column names and row hash; None if it lacks a column."""
        names = {(column.key, column.kind): column.name for column in other.columns}
        if any((column.key, column.kind) not in names for column in self.columns):
            return None
        renamed = [pl.nth(other.holdout.get_column_index(names[c.key, c.kind])).alias(c.name) for c in self.columns]
        rows = other.holdout.select(LABEL, *renamed)
        return rows.with_columns(pl.Series(ROW_HASH, row_hashes(rows, self.columns)))


@dataclass(frozen=True)
class Verdict:
    objection: str | None
    """Why the challenger may not replace the champion."""
    contrasts: list[Contrast]

    @property
    def overall(self) -> str:
        """The comparison in one sentence; empty if there was none."""
        pooled = [contrast for contrast in self.contrasts if contrast.holdout == "all"]
        return f"On {pooled[0].rows:,} holdout rows: {', '.join(map(str, pooled))}." if pooled else ""


def judge(champion: Contender, challenger: Contender, settings: PromotionSettings, *, new_data: bool) -> Verdict:
    """The challenger must be no worse on the recent rows, on the champion's own holdout, and on both together.

    Wrong labels in new data are wrong in the recent holdout too: the earlier rows are what exposes them.
    """
    old, new = champion.detector.header.data, challenger.detector.header.data
    if not (set(old.classes) - set(old.benign)) & set(new.classes) or not set(old.benign) & set(new.benign):
        return Verdict("the two have different classes, so they cannot be compared", [])
    earlier = _verdicts(champion, challenger, champion)
    recent = _verdicts(champion, challenger, challenger).filter(~pl.col("known"))
    pooled, benign = pl.concat([earlier, recent]), sorted({*old.benign, *new.benign})
    found, doubt = contrasts("all", pooled, benign, settings) if pooled.height else [], ""
    if earlier.height and recent.height:
        doubt = _doubt(earlier, recent, settings)
        found += contrasts("earlier", earlier, benign, settings.model_copy(update={"noise": 0}) if doubt else settings)
        found += contrasts("recent", recent, benign, settings)
    return Verdict(_worse(found, doubt) or _too_few(recent if new_data else pooled, pooled, benign, settings), found)


def _doubt(earlier: pl.DataFrame, recent: pl.DataFrame, settings: PromotionSettings) -> str:
    """New traffic can be learned and wrong labels cannot. A challenger that fails its own data gets no allowance."""
    usual, now = earlier["truth"] != earlier["champion"], recent["truth"] != recent["challenger"]
    before, after, both = (float(errors.to_numpy().mean()) for errors in (usual, now, pl.concat([usual, now])))
    error = (both * (1 - both) * (1 / earlier.height + 1 / recent.height)) ** 0.5
    if after - before <= settings.macro_f1 + settings.noise * error:
        return ""
    return f". The new labels may be wrong: it misses {after:.0%} of them, where the champion missed {before:.0%}"


def _verdicts(champion: Contender, challenger: Contender, owner: Contender) -> pl.DataFrame:
    """What each says of the owner's holdout, and whether the champion's holdout has the row under the same label."""
    old, new = champion.reading(owner), challenger.reading(owner)
    if old is None or new is None:
        return pl.DataFrame(schema=_VERDICTS)
    key = pl.struct(ROW_HASH, LABEL)
    rows = old.select(
        truth=LABEL,
        champion=champion.detector.predict(old)["prediction"],
        challenger=challenger.detector.predict(new)["prediction"],
        known=key.is_in(champion.holdout.select(key).to_series().implode()),
    )
    return rows.filter(~(_among(old, champion.trained) | _among(new, challenger.trained)))


def _among(rows: pl.DataFrame, hashes: np.ndarray) -> pl.Series:
    return rows[ROW_HASH].is_in(pl.Series(hashes).implode())


def _worse(found: list[Contrast], doubt: str) -> str | None:
    worst = {c.measure: c for c in sorted(found, key=lambda c: c.loss - c.allowed) if c.worse}
    losses = [f"{c} on {c.holdout} holdout rows ({c.rows:,}; {c.allowed:.3f} allowed)" for c in worst.values()]
    return "it is worse: " + "; ".join(reversed(losses)) + doubt if losses else None


def _too_few(fresh: pl.DataFrame, rows: pl.DataFrame, benign: list[str], settings: PromotionSettings) -> str | None:
    if fresh.height < settings.min_rows:
        return (
            f"too few rows to tell: {fresh.height} new holdout rows that both can read and neither has trained on, "
            f"and promotion.min_rows is {settings.min_rows}"
        )
    if rows["truth"].is_in(benign).n_unique() < 2:
        return "too few rows to tell: the holdout lacks benign or attack rows"
    return None

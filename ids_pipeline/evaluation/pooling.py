"""Training and test rows mixed in ways that leak. Only the inflation report uses these."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from ids_pipeline.flows.balancing import balanced, real_folds
from ids_pipeline.flows.folds import Folds
from ids_pipeline.flows.hashing import row_hashes
from ids_pipeline.flows.matrix import Coding
from ids_pipeline.flows.partition_settings import BalanceSettings, SplitSettings
from ids_pipeline.flows.schema import FOLD, LABEL, NAME, ROW_HASH, Column, Schema
from ids_pipeline.flows.splitting import SIDE, SplitPlan, assign

_MOST_BALANCED_ROWS = 1_000_000
"""SMOTE raises no class past an equal share of this, or millions of flows would not fit in memory."""


@dataclass(frozen=True)
class Pool:
    rows: pl.LazyFrame
    """Cleaned flows with their SIDE."""
    schema: Schema
    test_share: float
    seed: int

    @classmethod
    def of(cls, train: pl.LazyFrame, test: pl.LazyFrame, schema: Schema, seed: int) -> Self:
        sides = [rows.with_columns(pl.lit(name).alias(SIDE)) for name, rows in (("train", train), ("test", test))]
        rows = pl.concat(sides, how="diagonal")
        return cls(rows, schema, rows.select((pl.col(SIDE) == "test").mean()).collect().item(), seed)

    @property
    def test(self) -> pl.LazyFrame:
        return self.rows.filter(pl.col(SIDE) == "test")

    def folds(self, balance: BalanceSettings) -> Folds:
        """The training rows, ready for a final fit."""
        return self._balanced(self.rows.filter(pl.col(SIDE) == "train"), balance)

    def has_repeats(self) -> bool:
        return self.rows.select(pl.col(ROW_HASH).n_unique() < pl.len()).collect().item()

    def resplit(self, *, twins_apart: bool = False) -> Self:
        """A stratified random split with the same share of test rows."""
        together = pl.int_range(pl.len(), dtype=pl.UInt64) if twins_apart else pl.col(ROW_HASH)
        settings = SplitSettings.model_validate({"test_share": self.test_share})
        plan = SplitPlan(settings, self.seed, self.schema.benign, False, 0, False)
        return self._with(assign(self.rows.select(together.alias(ROW_HASH), LABEL).collect(), plan).select(SIDE))

    def with_identifiers(self, names: tuple[str, ...]) -> Self:
        """As a label encoder that is fitted on all rows makes them."""
        ranks = pl.DataFrame([_ranked(self.rows.select(name).collect().to_series()) for name in names])
        columns = tuple(Column(name=name, key=name, kind="number") for name in names)
        hashes = self.rows.select(ROW_HASH).collect().to_series() ^ pl.Series(row_hashes(ranks, columns))
        schema = self.schema.model_copy(update={"features": self.schema.features + columns})
        return replace(self._with(ranks.with_columns(hashes)), schema=schema)

    def oversampled(self, balance: BalanceSettings) -> Self:
        """With synthetic rows that raise every class to the largest."""
        most = _MOST_BALANCED_ROWS // len(self.schema.classes)
        full = balance.model_copy(update={"method": "smote", "max_rows": most, "max_factor": None})
        folds = self._balanced(self.rows, full)
        labels = pl.Series(folds.header.classes).gather(folds.synthetic.y)
        made = _decoded(folds.synthetic.X, folds.header.coding).with_columns(
            labels.alias(LABEL), labels.alias(NAME), pl.int_range(pl.len(), dtype=pl.UInt64).alias(ROW_HASH)
        )
        return replace(self, rows=pl.concat([self.rows, made.lazy()], how="diagonal"))

    def _with(self, columns: pl.DataFrame) -> Self:
        return replace(self, rows=pl.concat([self.rows.drop(columns.columns), columns.lazy()], how="horizontal"))

    def _balanced(self, rows: pl.LazyFrame, balance: BalanceSettings) -> Folds:
        real = real_folds(rows.with_columns(pl.lit(0, pl.Int8).alias(FOLD)), self.schema, self.seed)
        return balanced(replace(real, header=real.header.model_copy(update={"count": 0})), balance, self.seed)


def _ranked(texts: pl.Series) -> pl.Series:
    numbers = texts.cast(pl.Float64, strict=False)
    return (numbers if numbers.null_count() == texts.null_count() else texts).rank("dense").cast(pl.Float32)


def _decoded(X: np.ndarray, coding: Coding) -> pl.DataFrame:
    return pl.DataFrame(
        pl.Series(name, [*coding.levels[name], None], pl.String).gather(values.astype(np.intp))
        if name in coding.levels
        else pl.Series(name, values, nan_to_null=True)
        for name, values in zip(coding.names, X.T, strict=True)
    )

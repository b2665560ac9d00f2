"""Flows as numbers: the form in which models see them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from ids_pipeline.flows.schema import Column, Frozen

MOST_LEVELS = 1000
"""A category keeps this many of its commonest levels; the others count as unseen."""


class Coding(Frozen):
    """Turns a frame into a float32 matrix, with NaN for a missing number and a code for each category.

    A level's code is its place in `levels`. A missing or unseen level gets the code after the last.
    """

    columns: tuple[Column, ...]
    levels: dict[str, tuple[str, ...]]

    @classmethod
    def fit(cls, flows: pl.LazyFrame, columns: tuple[Column, ...]) -> Self:
        categories = [column.name for column in columns if column.kind == "category"]
        counts = pl.collect_all([_commonest(flows, name) for name in categories])
        return cls(
            columns=columns, levels={n: tuple(c["level"].sort()) for n, c in zip(categories, counts, strict=True)}
        )

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def only(self, names: tuple[str, ...]) -> Self:
        by_name = dict(zip(self.names, self.columns, strict=True))
        levels = {name: self.levels[name] for name in names if name in self.levels}
        return type(self)(columns=tuple(by_name[name] for name in names), levels=levels)

    def encode(self, frame: pl.DataFrame) -> np.ndarray:
        return frame.select(self._coded(name).cast(pl.Float32) for name in self.names).to_numpy(order="c")

    def _coded(self, name: str) -> pl.Expr:
        if name not in self.levels:
            return pl.col(name)
        levels = self.levels[name]
        return pl.col(name).cast(pl.Enum(levels), strict=False).to_physical().cast(pl.Int32).fill_null(len(levels))


def _commonest(flows: pl.LazyFrame, name: str) -> pl.LazyFrame:
    counts = flows.select(level=pl.col(name)).drop_nulls().group_by("level").len()
    return counts.sort(["len", "level"], descending=[True, False]).head(MOST_LEVELS)


@dataclass(frozen=True)
class Rows:
    """Coded flows, their classes as places in the list of classes, and how many flows each row stands for."""

    X: np.ndarray
    y: np.ndarray
    weight: np.ndarray

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, which: np.ndarray | slice) -> "Rows":
        return Rows(self.X[which], self.y[which], self.weight[which])

    def class_weight(self, classes: int) -> np.ndarray:
        return np.bincount(self.y, self.weight, classes)


def signed_log(values: np.ndarray) -> np.ndarray:
    """Compress byte counts and durations, which span many orders of magnitude."""
    return np.sign(values) * np.log1p(np.abs(values))

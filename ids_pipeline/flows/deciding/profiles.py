"""Counting the training rows and profiling their columns, without holding them in memory."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.deciding.rows import kept
from ids_pipeline.flows.parsing import Parsed
from ids_pipeline.flows.reading import limits
from ids_pipeline.flows.reading.source import FAULT
from ids_pipeline.flows.schema import LABEL, Column, ColumnProfile


def count(rows: pl.LazyFrame) -> tuple[dict[str, int], dict[str, int]]:
    """Kept rows by class, and rejected rows by reason."""
    classes: Counter[str] = Counter()
    rejected: Counter[str] = Counter()
    for fault, label, number in rows.group_by(FAULT, LABEL).len().collect(engine="streaming").iter_rows():
        if fault:
            rejected[fault] += number
        elif label:
            classes[label] += number
    return dict(sorted(classes.items())), dict(sorted(rejected.items()))


def profile(
    rows: pl.LazyFrame, columns: Sequence[Column], identifiers: Collection[str], tables: Sequence[Parsed]
) -> list[ColumnProfile]:
    measures = {f"{column.key} {name}": measure for column in columns for name, measure in _measures(column).items()}
    found = kept(rows).select(pl.len(), **measures).collect(engine="streaming").row(0, named=True)
    return [_profile(column, found, column.key in identifiers, tables) for column in columns]


def _measures(column: Column) -> dict[str, pl.Expr]:
    value = pl.col(column.key)
    if column.kind == "category":
        return {"present": value.count(), "levels": value.drop_nulls().n_unique()}
    finite = pl.when(value.is_finite()).then(value)
    return {"present": finite.count(), "invalid": value.is_infinite().sum(), "min": finite.min(), "max": finite.max()}


def _profile(column: Column, found: dict[str, Any], identifier: bool, tables: Sequence[Parsed]) -> ColumnProfile:
    present, invalid, low, high, levels = (
        found.get(f"{column.key} {name}") for name in ("present", "invalid", "min", "max", "levels")
    )
    if (levels or 0) > limits.LEVELS and not identifier:
        raise InputError(
            f"The column {column.name!r} has {levels:,} different words; the limit is {limits.LEVELS:,}. "
            "List it under `drop:`."
        )
    missing = found["len"] - present
    return ColumnProfile(
        name=column.name,
        kind=column.kind,
        missing=missing,
        invalid=invalid or 0,
        minimum=low,
        maximum=high,
        varies=low != high or (levels or 0) > 1 or 0 < missing < found["len"],
        levels=levels,
        identifier=identifier,
        absent_from=next((table.name for table in tables if column.key not in table.names), None),
    )

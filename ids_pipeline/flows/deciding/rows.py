"""Parsed tables as one lazy frame."""

from collections.abc import Sequence

import polars as pl

from ids_pipeline.flows.deciding.labels import Labels
from ids_pipeline.flows.parsing import Parsed
from ids_pipeline.flows.reading import values
from ids_pipeline.flows.reading.source import DETAIL, FAULT
from ids_pipeline.flows.schema import FILE, LABEL, LINE, Column

UNLABELLED = "unlabelled"
TEXT = "__text_"
"""Prefix of a column as it is written."""


def all_rows(
    tables: Sequence[Parsed], labels: Labels, columns: Sequence[Column] = (), text: Sequence[str] = ()
) -> pl.LazyFrame:
    """Every row: `columns` typed and `text` as written, both by key, then its place, its classes and its fault."""
    frames = [
        rows.select(
            *(values.typed(column, dtypes) for column in columns),
            *(values.as_text(key, dtypes).alias(TEXT + key) for key in dict.fromkeys(text)),
            pl.lit(table.name).alias(FILE),
            LINE,
            *(lookup.expression(dtypes).alias(name) for name, lookup in lookups.items()),
            *values.faults(columns, dtypes),
        )
        for table, lookups in zip(tables, labels.lookups, strict=True)
        for rows, dtypes in table.scans()
    ]
    if not any(lookups[LABEL].columns for lookups in labels.lookups):
        return pl.concat(frames)
    unlabelled = pl.when(pl.col(LABEL).is_null())
    return pl.concat(frames).with_columns(
        pl.coalesce(FAULT, unlabelled.then(pl.lit(UNLABELLED))),
        pl.coalesce(DETAIL, unlabelled.then(pl.lit("the label is blank or a placeholder such as 'Unknown'"))),
    )


def kept(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.filter(pl.col(FAULT).is_null())

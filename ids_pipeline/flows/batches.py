"""Reading flows to score: every input row, in order, in the columns that a detector was trained on."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.flows.reading import values
from ids_pipeline.flows.reading.frames import Frames
from ids_pipeline.flows.reading.source import DETAIL, FAULT
from ids_pipeline.flows.reading.tables import Table, tables
from ids_pipeline.flows.schema import LINE, STATUS, Column


def read_batches(path: Path, columns: Sequence[Column], layouts: Layouts) -> Iterator[pl.DataFrame]:
    """The file's identifiers as text, then `columns`, `LINE` and `STATUS`. At least one batch, which may be empty."""
    identifiers = None
    for table in tables(path, layouts):
        identifiers = _identifiers(table, columns, layouts) if identifiers is None else identifiers
        yield from _batches(table, columns, identifiers, layouts)


def conform(frame: pl.DataFrame, columns: Sequence[Column], layouts: Layouts) -> pl.DataFrame:
    """The same for rows in memory."""
    table = Table("The input", Frames("The input", frame.lazy()), layouts)
    return pl.concat(_batches(table, columns, _identifiers(table, columns, layouts), layouts))


def require(columns: Sequence[Column], names: Mapping[str, str], where: str, advice: str) -> None:
    """Refuse a table whose `names`, by key, lack any of the columns."""
    if missing := [column.name for column in columns if column.key not in names]:
        raise InputError(f"{where} lacks {len(missing)} of {len(columns)} columns: {', '.join(missing)}. {advice}")


def _identifiers(table: Table, columns: Sequence[Column], layouts: Layouts) -> dict[str, str]:
    asked = layouts.keys(column.key for column in columns)
    return {key: table.names[key] for key in table.identifiers if key not in asked}


def _batches(
    table: Table, columns: Sequence[Column], identifiers: dict[str, str], layouts: Layouts
) -> Iterator[pl.DataFrame]:
    columns = [column.model_copy(update={"key": layouts.key(column.key)}) for column in columns]
    require(columns, table.names, table.name, "Export the flows with the tool that made the training files.")
    present = [key for key in identifiers if key in table.names]
    for chunk in table.chunks([*present, *(column.key for column in columns)], present):
        dtypes = chunk.schema
        checked = chunk.lazy().with_columns(values.faults(columns, dtypes))
        typed = checked.with_columns(pl.when(pl.col(FAULT).is_null()).then(values.typed(c, dtypes)) for c in columns)
        yield typed.select(
            *(values.as_text(key, dtypes).alias(name) for key, name in identifiers.items()),
            *map(values.finished, columns),
            LINE,
            pl.concat_str(FAULT, DETAIL, separator=": ").fill_null("ok").alias(STATUS),
        ).collect()

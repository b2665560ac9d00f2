"""Parsed files made from parsed files: with labels from rules, or with their recent rows only."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.deciding.labels import PREFERRED, Labels, choose, offered
from ids_pipeline.flows.deciding.times import read_times
from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.flows.parsing import Parsed, load, save, write_parts
from ids_pipeline.flows.reading.source import DETAIL, FAULT
from ids_pipeline.flows.reading.values import as_text, number
from ids_pipeline.flows.rules import CONFLICT, Rules
from ids_pipeline.flows.schema import LABEL, TIME, Role
from ids_pipeline.flows.settings import DataSettings

Change = Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame]


def label(folder: Path, out: Path, rules: Rules, settings: DataSettings, layouts: Layouts) -> dict[str, Any]:
    """Rows that have a label keep it. Rows on which rules disagree are rejected."""
    tables, labelled, conflicts = list[Parsed](), 0, Counter[str]()
    for table in load([folder]):
        name, unlabelled = _label_column(table, settings, layouts)
        flows = unlabelled.to_frame("wanted")
        found = flows.select(label=pl.repeat(None, pl.len(), dtype=pl.String)).with_columns(conflict="label")
        if unlabelled.any():
            ends = flows.with_columns(_role(table, role, layouts, "the labelling rules read") for role in rules.roles)
            found = rules.apply(ends).select(pl.when(unlabelled).then(pl.all()))
        labelled += found["label"].count()
        conflicts.update(dict(found["conflict"].drop_nulls().value_counts().rows()))
        widened = table.model_copy(update={"names": table.names | {layouts.key(name): name}})
        tables.append(_rewrite(widened, found, partial(_with_labels, layouts.key(name)), out, len(tables)))
    return save(tables, out) | {"labelled": labelled, "conflicts": dict(sorted(conflicts.items()))}


def time_span(folder: Path, layouts: Layouts) -> tuple[datetime, datetime] | None:
    times = pl.concat(_times(table, layouts) for table in load([folder]))
    first, last = times.min(), times.max()
    return (first, last) if isinstance(first, datetime) and isinstance(last, datetime) else None


def since(folder: Path, out: Path, start: datetime, layouts: Layouts) -> dict[str, Any]:
    """Rows without a readable time stay: broken ones must still reach the gate."""
    tables = [
        _rewrite(table, (_times(table, layouts) >= start).fill_null(True).to_frame(), _filtered, out, place)
        for place, table in enumerate(load([folder]))
    ]
    return save(tables, out)


def _filtered(part: pl.DataFrame, recent: pl.DataFrame) -> pl.DataFrame:
    return part.filter(recent.to_series())


def _with_labels(key: str, part: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    return part.with_columns(
        pl.coalesce(found["label"], as_text(key, part.schema)).alias(key),
        pl.coalesce(FAULT, pl.when(found["conflict"].is_not_null()).then(pl.lit(CONFLICT))),
        pl.coalesce(DETAIL, found["conflict"]),
    )


def _rewrite(table: Parsed, beside: pl.DataFrame, change: Change, out: Path, place: int) -> Parsed:
    """Change each part, given its rows of a frame that has one for each of the table's."""

    def changed() -> Iterator[pl.DataFrame]:
        done = 0
        for path in (path for run in table.runs for path in run.parts):
            part = pl.read_parquet(path, glob=False, hive_partitioning=False)
            yield change(part, beside.slice(done, part.height))
            done += part.height

    blank = Parsed(name=table.name, layout=table.layout, names=table.names, repairs=table.repairs)
    return write_parts(blank, changed(), out, place)


def _label_column(table: Parsed, settings: DataSettings, layouts: Layouts) -> tuple[str, pl.Series]:
    """Where cleaning will look for the class, and which rows have none there."""
    targets, known = offered(table, layouts), layouts[table.layout].targets
    absent = (
        layouts.key(settings.label) not in table.names if settings.label else settings.target not in (None, *targets)
    )
    if not absent:
        lookup = Labels([table], choose(table, list(targets), settings, layouts), [], settings.benign, layouts).lookups[
            0
        ][LABEL]
        if lookup.columns:
            blank = [
                rows.select(pl.col(FAULT).is_null() & lookup.expression(dtypes).is_null())
                for rows, dtypes in table.scans()
            ]
            return table.names[next(iter(lookup.columns))], pl.concat(blank).collect().to_series()
    columns = [known[name].columns[0] for name in (settings.target, *PREFERRED) if name and name in known]
    whole = pl.concat(rows.select(pl.col(FAULT).is_null()) for rows, _ in table.scans())
    return settings.label or next(iter(columns), "label"), whole.collect().to_series()


def _times(table: Parsed, layouts: Layouts) -> pl.Series:
    return _role(table, "time", layouts, "`window_days` reads")


def _role(table: Parsed, role: Role, layouts: Layouts, reader: str) -> pl.Series:
    layout = layouts[table.layout]
    names = layout.roles.get(role, ())
    key = next((key for key in layouts.keys(names) if key in table.names), None)
    if key is None:
        raise InputError(
            f"{table.name} has no column for the {role.replace('_', ' ')}, which {reader}. "
            f"Call it one of {', '.join(names[:4])}, or name it under `roles` in a layout."
        )
    text = pl.concat(rows.select(as_text(key, dtypes).alias(role)) for rows, dtypes in table.scans())
    if role == "time":
        return read_times(text, role, layout).select(TIME).collect().to_series().alias(role)
    return text.select(number(pl.col(role)).alias(role) if role == "destination_port" else role).collect().to_series()

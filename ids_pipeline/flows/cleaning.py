"""Cleaning parsed files. `clean` decides, from the training files alone; `scan` applies that to any of them."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.batches import require
from ids_pipeline.flows.deciding import kinds
from ids_pipeline.flows.deciding.labels import Labels
from ids_pipeline.flows.deciding.rows import TEXT, all_rows, kept
from ids_pipeline.flows.deciding.survey import Survey
from ids_pipeline.flows.deciding.times import with_times
from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.flows.parsing import Parsed, load
from ids_pipeline.flows.reading.source import DETAIL, FAULT
from ids_pipeline.flows.reading.values import finished
from ids_pipeline.flows.schema import FILE, LABEL, LINE, NAME, TARGET, TIME, Cleaned
from ids_pipeline.flows.settings import DataSettings


def clean(train: Sequence[Path], test: Sequence[Path], settings: DataSettings, layouts: Layouts) -> Cleaned:
    """Decide on the folders that `parse_file` wrote, and refuse files that no detector can be trained on."""
    survey, tests = Survey(load(train), settings, layouts), load(test)
    _refuse_swapped(survey, tests)
    cleaned = survey.cleaned()
    if problem := obstacle(cleaned):
        examples = _rejections(cleaned, survey.tables, layouts).head(1).collect()
        first = "".join(f" First rejected: {row[0]}, line {row[1]}: {row[3]}." for row in examples.iter_rows())
        raise InputError(f"{survey.tables[0].name}{' and others' if survey.tables[1:] else ''}: {problem}{first}")
    for table in tests:
        _refuse_unlike(table, survey, cleaned)
    return cleaned.model_copy(update={"test_rejected_share": _unreadable_share(cleaned, tests, layouts)})


def obstacle(cleaned: Cleaned) -> str | None:
    """Why nothing can be trained on these files, if so."""
    schema, classes = cleaned.columns, ", ".join(cleaned.columns.classes[:40])
    obstacles = {
        "There are no rows.": not cleaned.rows_read,
        "No column is known to be the label. Name it with --label.": not schema.label,
        f"All {cleaned.rows_read:,} rows are rejected ({', '.join(cleaned.rejected)}).": not cleaned.rows_kept,
        f"Every row has the class {classes}. Training needs benign and attack rows.": len(schema.classes) == 1,
        f"Which class is benign cannot be told. Name it with --benign; the classes are {classes}.": not schema.benign,
        f"Every class is benign: {classes}. Training needs attack rows too.": schema.benign == schema.classes,
        "No feature is left: every column is an identifier, a label or constant.": not schema.features,
    }
    return next((message for message, applies in obstacles.items() if applies), None)


def scan(cleaned: Cleaned, folders: Sequence[Path], layouts: Layouts, *, times: bool = False) -> pl.LazyFrame:
    """The kept rows in input order: features, constants, identifiers, `FILE`, `LINE`, `LABEL`, `NAME`, targets."""
    schema = cleaned.columns
    if times and "time" not in schema.roles:
        raise InputError("The files have no column of times, such as `Timestamp`. Add one, or split another way.")
    time = [layouts.key(schema.roles["time"])] if times else []
    rows = kept(_rows(cleaned, load(folders), layouts, [*(column.key for column in schema.identifiers), *time]))
    finest = [TARGET + name for name in ("subcategory", "category") if name in schema.targets]
    return (with_times(rows, TEXT + time[0], layouts[schema.layout]) if times else rows).select(
        *map(finished, (*schema.features, *schema.constants)),
        *(pl.col(TEXT + column.key).str.strip_chars().alias(column.name) for column in schema.identifiers),
        FILE,
        LINE,
        LABEL,
        pl.coalesce(*finest, LABEL).alias(NAME),
        *(TARGET + name for name in schema.targets),
        *([TIME] if times else []),
    )


def rejections(cleaned: Cleaned, folders: Sequence[Path], layouts: Layouts) -> pl.DataFrame:
    """The rows that `scan` leaves out: file, line, reason and detail."""
    return _rejections(cleaned, load(folders), layouts).collect(engine="streaming")


def _rejections(cleaned: Cleaned, tables: Sequence[Parsed], layouts: Layouts) -> pl.LazyFrame:
    rejected = _rows(cleaned, tables, layouts).filter(pl.col(FAULT).is_not_null())
    return rejected.select(file=FILE, line=LINE, reason=FAULT, detail=DETAIL)


def _rows(cleaned: Cleaned, tables: Sequence[Parsed], layouts: Layouts, text: Sequence[str] = ()) -> pl.LazyFrame:
    schema = cleaned.columns
    labels = Labels(tables, cleaned.labelling, schema.targets, schema.benign, layouts)
    return all_rows(tables, labels, (*schema.features, *schema.constants), text)


def _unreadable_share(cleaned: Cleaned, tables: Sequence[Parsed], layouts: Layouts) -> float:
    if not (rows := sum(table.rows for table in tables)):
        return 0
    unreadable = _rejections(cleaned, tables, layouts).filter(~pl.col("reason").str.starts_with("unlabelled"))
    return unreadable.select(pl.len()).collect().item() / rows


def _refuse_swapped(survey: Survey, tests: Sequence[Parsed]) -> None:
    test_rows, train_rows = (sum(table.rows for table in tables) for tables in (tests, survey.tables))
    if survey.layout.partitions == (test_rows, train_rows):
        raise InputError(
            f"The files are swapped: {survey.layout.name} has {test_rows:,} training rows and {train_rows:,} test "
            f"rows, and many mirrors exchange their names. "
            f"Train on {tests[0].name} and test on {survey.tables[0].name}."
        )


def _refuse_unlike(table: Parsed, survey: Survey, cleaned: Cleaned) -> None:
    features = cleaned.columns.features
    require(features, table.names, table.name, "A test file needs every feature of the training files.")
    survey.require_label(table)
    for key, counts in kinds.evidence(table, [column.key for column in features]).items():
        kinds.agree(survey.names[key], [*((file, found[key]) for file, found in survey.evidence), (table.name, counts)])

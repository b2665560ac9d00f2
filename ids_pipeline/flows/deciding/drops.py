"""The columns that must not be features, each with the reason."""

import re
from collections.abc import Sequence

import polars as pl

from ids_pipeline.flows.deciding.labels import Labels
from ids_pipeline.flows.deciding.rows import TEXT, all_rows, kept
from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.flows.parsing import Parsed
from ids_pipeline.flows.reading import identifiers
from ids_pipeline.flows.schema import FILE, LABEL, LINE, TARGET

IDENTIFIER = "identifier: "
SAMPLE_ROWS = 2_000
ENOUGH_ROWS = 20


def by_name(tables: Sequence[Parsed], layouts: Layouts) -> dict[str, str]:
    reasons = {}
    for layout in [layouts[name] for name in dict.fromkeys(table.layout for table in tables)]:
        reasons |= dict.fromkeys(layouts.keys(layout.label_columns), "another label column")
        reasons |= {key: IDENTIFIER + what for key, what in identifiers.by_name(layout, layouts).items()}
    return reasons


def by_value(
    tables: Sequence[Parsed], labels: Labels, benign: Sequence[str], names: dict[str, str], layouts: Layouts
) -> dict[str, str]:
    """Reasons for the columns in `names`, by key. A sample finds suspects and all rows convict them."""
    if not names:
        return {}
    everything = {key: name for table in tables for key, name in table.names.items()}
    classes = {name: pl.col(name) for name in labels.written} | {TARGET + "benign": pl.col(LABEL).is_in(benign)}
    rows = kept(all_rows(tables, labels, text=list(everything))).with_columns(**classes)
    step = max(1, sum(table.rows for table in tables) // SAMPLE_ROWS)
    sample = rows.filter(pl.col(LINE) % step == 0).select(FILE, *classes, *(TEXT + key for key in names)).collect()
    reasons = {
        key: _copy(rows, name, key, everything, layouts)
        or _identifier(rows, sample, TEXT + key)
        or _recoding(rows, sample, TEXT + key, list(classes))
        for key, name in names.items()
    }
    return {key: reason for key, reason in reasons.items() if reason}


def _copy(rows: pl.LazyFrame, name: str, key: str, names: dict[str, str], layouts: Layouts) -> str | None:
    original = layouts.key(re.sub(r"\.\d+$", "", name))
    if original == key or original not in names:
        return None
    same = rows.select(pl.col(TEXT + key).eq_missing(pl.col(TEXT + original)).all())
    return f"copy of {names[original]}" if same.collect(engine="streaming").item() else None


def _identifier(rows: pl.LazyFrame, sample: pl.DataFrame, column: str) -> str | None:
    if sample.is_empty():
        return None
    # Counters start again in every file.
    in_largest = pl.col(FILE) == sample[FILE].mode().min()
    values = sample.filter(in_largest)[column]
    held = identifiers.by_value(sample[column])
    if not held and values.n_unique() == values.len():
        numbers = rows.filter(in_largest).select(pl.col(column).cast(pl.Float64, strict=False)).collect().to_series()
        held = "a row counter" if identifiers.is_counter(numbers) else None
    return held and IDENTIFIER + held


def _recoding(rows: pl.LazyFrame, sample: pl.DataFrame, column: str, targets: list[str]) -> str | None:
    for target in targets:
        if sample.height >= ENOUGH_ROWS and _pairs(sample.select(column, target).unique()):
            pairs = rows.select(column, target).unique().collect(engine="streaming")
            if 1 < _pairs(pairs) <= sample.height / 2:
                return "recoding of the label" if target == LABEL else "recoding of another target"
    return None


def _pairs(distinct: pl.DataFrame) -> int:
    """How many values two columns pair up one to one; 0 if they do not."""
    return distinct.height if all(column.n_unique() == distinct.height for column in distinct) else 0

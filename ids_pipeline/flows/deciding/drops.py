"""The columns that must not be features, each with the reason."""

import re
from collections.abc import Sequence

import polars as pl

from ids_pipeline.flows.deciding.labels import Labels
from ids_pipeline.flows.deciding.rows import TEXT, all_rows, kept
from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.flows.parsing import Parsed
from ids_pipeline.flows.reading import identifiers
from ids_pipeline.flows.reading.values import is_missing
from ids_pipeline.flows.schema import FILE, LABEL, LINE

IDENTIFIER = "identifier: "
ANOTHER_LABEL = "another label column"
BENIGN = "__benign"
SAMPLE_ROWS = 2_000
ENOUGH_ROWS = 20


def by_name(tables: Sequence[Parsed], names: dict[str, str], label: str, layouts: Layouts) -> dict[str, str]:
    """Reasons by key. A column that repeats the name of a label or an identifier goes the same way."""
    reasons = {label: ANOTHER_LABEL}
    for layout in [layouts[name] for name in dict.fromkeys(table.layout for table in tables)]:
        reasons |= dict.fromkeys(layouts.keys(layout.label_columns), ANOTHER_LABEL)
        reasons |= {key: IDENTIFIER + what for key, what in identifiers.by_name(layout, layouts).items()}
    originals = {key: key if key in reasons else _original(name, names, layouts) for key, name in names.items()}
    return {key: reasons[original] for key, original in originals.items() if original in reasons}


def _original(name: str, names: dict[str, str], layouts: Layouts) -> str | None:
    """The key of the column whose name `X.1` repeats."""
    key = layouts.key(re.sub(r"\.\d+$", "", name))
    return key if key in names and key != layouts.key(name) else None


class Suspects:
    """Finds reasons in the values of columns that no layout knows. A sample suspects; all rows convict."""

    def __init__(self, tables: Sequence[Parsed], labels: Labels, benign: Sequence[str], names: dict[str, str]) -> None:
        self._names, self._targets = names, [*labels.written, BENIGN]
        rows = kept(all_rows(tables, labels, text=list(names)))
        self._rows = rows.with_columns(pl.col(LABEL).is_in(benign).alias(BENIGN))
        self._step = max(1, sum(table.rows for table in tables) // SAMPLE_ROWS)

    def reasons(self, keys: Sequence[str], layouts: Layouts) -> dict[str, str]:
        columns = [FILE, *self._targets, *(TEXT + key for key in keys)]
        sample = self._rows.filter(pl.col(LINE) % self._step == 0).select(columns).collect()
        reasons = {
            key: self._copy(key, layouts)
            or self._identifier(sample, TEXT + key)
            or self._recoding(sample, TEXT + key)
            or self._finer_label(sample, TEXT + key, layouts["generic"].benign)
            for key in (keys if sample.height else ())
        }
        return {key: reason for key, reason in reasons.items() if reason}

    def _always(self, rule: pl.Expr) -> bool:
        return self._rows.select(rule.all()).collect(engine="streaming").item()

    def _copy(self, key: str, layouts: Layouts) -> str | None:
        original = _original(self._names[key], self._names, layouts)
        if original and self._always(pl.col(TEXT + key).eq_missing(pl.col(TEXT + original))):
            return f"copy of {self._names[original]}"
        return None

    def _identifier(self, sample: pl.DataFrame, column: str) -> str | None:
        if held := identifiers.by_form(sample[column]):
            return IDENTIFIER + held
        in_largest = pl.col(FILE) == sample[FILE].mode().min()  # Counters start again in every file.
        if not sample.select(pl.col(column).filter(in_largest).is_unique().all()).item():
            return None
        values = self._rows.filter(in_largest).select(column).collect().to_series()
        return IDENTIFIER + "a row counter" if identifiers.is_counter(values) else None

    def _recoding(self, sample: pl.DataFrame, column: str) -> str | None:
        for target in self._targets:
            if sample.height >= ENOUGH_ROWS and _pairs(sample.select(column, target).unique()):
                pairs = self._rows.select(column, target).unique().collect(engine="streaming")
                if 1 < _pairs(pairs) <= sample.height / 2:
                    return "recoding of the label" if target == LABEL else "recoding of another target"
        return None

    def _finer_label(self, sample: pl.DataFrame, column: str, benign: Sequence[str]) -> str | None:
        """Words that say `normal`, or nothing, on exactly the benign rows."""
        word = pl.col(column).str.strip_chars().str.to_lowercase()
        says_benign = word.is_in(benign) | is_missing(word)
        rule = (says_benign == pl.col(BENIGN)) & word.cast(pl.Float32, strict=False).is_null()
        telling = sample.height >= ENOUGH_ROWS and sample[BENIGN].n_unique() > 1
        return ANOTHER_LABEL if telling and sample.select(rule.all()).item() and self._always(rule) else None


def _pairs(distinct: pl.DataFrame) -> int:
    """How many values two columns pair up one to one; 0 if they do not."""
    return distinct.height if all(column.n_unique() == distinct.height for column in distinct) else 0

"""Giving rows their classes. The few distinct labels are worked out in Python, and rows only look them up."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from ids_pipeline.errors import AbsentTargetError, InputError, suggestion
from ids_pipeline.flows.deciding.classes import UNLABELLED, class_key, spellings, tidy
from ids_pipeline.flows.layouts import Layouts, Target
from ids_pipeline.flows.parsing import Parsed
from ids_pipeline.flows.reading import limits
from ids_pipeline.flows.reading.values import as_text
from ids_pipeline.flows.schema import LABEL, TARGET, Labelling
from ids_pipeline.flows.settings import DataSettings

PREFERRED = ("category", "binary", "subcategory")


def offered(table: Parsed, layouts: Layouts) -> dict[str, Target]:
    """The targets of a table's layout that it has a column for."""
    targets = layouts[table.layout].targets
    return {name: target for name, target in targets.items() if table.names.keys() & layouts.keys(target.columns)}


def choose(table: Parsed, targets: Sequence[str], settings: DataSettings, layouts: Layouts) -> Labelling:
    """What to learn; neither a column nor a target if the table shows no label."""
    if settings.label:
        if layouts.key(settings.label) not in table.names:
            hint = suggestion(settings.label, table.names.values())
            raise InputError(f"{table.name} has no column {settings.label!r}. {hint}")
        return Labelling(column=layouts.key(settings.label))
    if settings.target and settings.target not in targets:
        hint = suggestion(settings.target, targets) if targets else "Name the label column with --label."
        raise AbsentTargetError(f"{table.name} (layout {table.layout}) has no target {settings.target!r}. {hint}")
    if target := settings.target or next((name for name in PREFERRED if name in targets), None):
        return Labelling(target=target)
    return Labelling(column=next((key for key in layouts.keys(layouts["generic"].labels) if key in table.names), None))


@dataclass
class Lookup:
    """One table's classes under one target."""

    columns: dict[str, dict[str, str]]
    """For each column that may hold the class, what its values mean."""

    def expression(self, dtypes: Mapping[str, pl.DataType]) -> pl.Expr:
        found = (
            as_text(key, dtypes).fill_null("").replace_strict(meanings, default=None, return_dtype=pl.String)
            for key, meanings in self.columns.items()
            if meanings
        )
        return pl.coalesce(*found, pl.lit(None, pl.String))


class Labels:
    """The classes of some tables, under `LABEL` and under each target."""

    def __init__(
        self,
        tables: Sequence[Parsed],
        labelling: Labelling,
        targets: Sequence[str],
        benign: Sequence[str],
        layouts: Layouts,
    ) -> None:
        self._layouts, self._labelling, self._benign = layouts, labelling, benign
        self._counts: dict[tuple[int, str], Counter[str]] = {}
        self.written: dict[str, Counter[str]] = {name: Counter() for name in (LABEL, *(TARGET + t for t in targets))}
        """Rows by class, before spellings are unified."""
        self.lookups = [{name: self._lookup(table, name) for name in self.written} for table in tables]
        self.spellings = {
            name: spellings(rows, labelling.spellings.get(name, ())) for name, rows in self.written.items()
        }
        for table, lookups in zip(tables, self.lookups, strict=True):
            for name, lookup in lookups.items():
                self._respell(lookup, self.spellings[name] | self._benign_words(table, name))

    def _target(self, table: Parsed, name: str) -> Target | None:
        if name == LABEL and self._labelling.column:
            return Target(columns=(self._labelling.column,))
        target = self._labelling.target if name == LABEL else name.removeprefix(TARGET)
        return offered(table, self._layouts).get(target or "")

    def _lookup(self, table: Parsed, name: str) -> Lookup:
        target, lookup = self._target(table, name), Lookup({})
        if target is None:
            return lookup
        meaning = self._meaning(table, target, verbatim=name == LABEL and bool(self._labelling.column))
        for key in [key for key in self._layouts.keys(target.columns) if key in table.names]:
            rows = self._values(table, key)
            lookup.columns[key] = {value: label for value in rows if (label := meaning(value))}
            for value, label in lookup.columns[key].items():
                self.written[name][label] += rows[value]
        return lookup

    def _meaning(self, table: Parsed, target: Target, verbatim: bool) -> Callable[[str], str | None]:
        listed = {class_key(value): label for label, values in target.classes.items() for value in values}
        benign = set(map(class_key, (*self._benign, *self._layouts[table.layout].benign)))

        def meaning(value: str) -> str | None:
            key, own = class_key(value), tidy(value) if verbatim else tidy(value).rstrip(".")
            if key in listed or key in benign:
                return listed.get(key, own)
            return None if key in UNLABELLED else target.otherwise or own

        return meaning

    def _values(self, table: Parsed, key: str) -> Counter[str]:
        if (id(table), key) not in self._counts:
            column = pl.concat(rows.select(value=as_text(key, dtypes).fill_null("")) for rows, dtypes in table.scans())
            counts = column.group_by("value").len().collect()
            if counts.height > limits.CLASSES:
                raise InputError(
                    f"{table.name}: the label column {table.names[key]!r} has {counts.height:,} different values; "
                    f"the limit is {limits.CLASSES:,}. Name a column of classes with --label."
                )
            self._counts[id(table), key] = Counter(dict(counts.iter_rows()))
        return self._counts[id(table), key]

    def _benign_words(self, table: Parsed, name: str) -> dict[str, str]:
        """Benign words that the training files do not use stand for their benign class."""
        settled = {class_key(label): label for label in self._labelling.spellings.get(name, ())}
        words = [class_key(word) for word in (*self._benign, *self._layouts[table.layout].benign)]
        known = [settled[word] for word in words if word in settled]  # The training files' benign classes lead.
        return {word: known[0] for word in words if known and word not in settled}

    @staticmethod
    def _respell(lookup: Lookup, spelling: Mapping[str, str]) -> None:
        for meanings in lookup.columns.values():
            meanings.update({value: spelling[class_key(label)] for value, label in meanings.items()})

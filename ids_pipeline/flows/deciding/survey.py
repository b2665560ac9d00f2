"""Taking every decision about the training files."""

from collections import Counter
from collections.abc import Sequence

from ids_pipeline.errors import InputError, suggestion
from ids_pipeline.flows.deciding import drops, kinds, profiles
from ids_pipeline.flows.deciding.classes import benign_among, class_key
from ids_pipeline.flows.deciding.labels import Labels, choose, offered
from ids_pipeline.flows.deciding.rows import all_rows
from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.flows.parsing import Parsed
from ids_pipeline.flows.schema import LABEL, Cleaned, Column, ColumnProfile, Role, Schema
from ids_pipeline.flows.settings import DataSettings


class Survey:
    """What some tables hold. It refuses only what cannot be understood, so it also describes untrainable files."""

    def __init__(self, tables: Sequence[Parsed], settings: DataSettings, layouts: Layouts) -> None:
        self.tables, self.layouts, self.layout = tables, layouts, layouts[tables[0].layout]
        self.names: dict[str, str] = {}
        for table in tables:
            self.names |= {key: name for key, name in table.names.items() if key not in self.names}
        self.targets = [name for name in self.layout.targets if all(name in offered(t, layouts) for t in tables)]
        self.labelling = choose(tables[0], self.targets, settings, layouts)
        self.labels = Labels(tables, self.labelling, self.targets, settings.benign, layouts)
        self.label = next(iter(self.labels.lookups[0][LABEL].columns), "")
        self.benign = benign_among(sorted(self.labels.spellings[LABEL].values()), settings.benign, self.layout)
        self.keep, self.drop = self._keys(settings.keep, "keep"), self._keys(settings.drop, "drop")
        self.reasons = self._reasons()
        candidates = [key for key in self.names if key != self.label and (key not in self.reasons or key in self.keep)]
        self.evidence = [(table.name, kinds.evidence(table, candidates)) for table in tables]
        self.columns = [self._column(key) for key in candidates]
        for table in tables:
            self.require_label(table)

    def require_label(self, table: Parsed) -> None:
        labelled = self.labelling.column in table.names or self.labelling.target in offered(table, self.layouts)
        if self.label and not labelled:
            raise InputError(
                f"{table.name} lacks the label column {self.names[self.label]!r}. Label it or leave it out."
            )

    def cleaned(self) -> Cleaned:
        rows = all_rows(self.tables, self.labels, self.columns)
        class_rows, rejected = profiles.count(rows)
        read = sum(table.rows for table in self.tables)
        kept = read - sum(rejected.values())
        profile = profiles.profile(rows, self.columns, self._identifiers(), self.tables)
        constant = {c.key for c, found in zip(self.columns, profile, strict=True) if kept and not found.varies}
        reasons = dict.fromkeys(constant, "constant") | self.reasons
        spellings = {name: tuple(sorted(spelled.values())) for name, spelled in self.labels.spellings.items()}
        return Cleaned(
            columns=self._schema(tuple(class_rows), constant - self.keep, reasons.keys() & self.keep),
            labelling=self.labelling.model_copy(update={"spellings": spellings}),
            profile=tuple(p for c, p in zip(self.columns, profile, strict=True) if c.key not in constant - self.keep),
            dropped={name: reasons[key] for key, name in self.names.items() if key in reasons.keys() - self.keep},
            class_rows=class_rows,
            rows_read=read,
            rows_kept=kept,
            rejected=rejected,
            repairs=self._repairs(profile),
        )

    def _keys(self, names: Sequence[str], setting: str) -> set[str]:
        for name in names:
            if self.layouts.key(name) not in self.names:
                raise InputError(f"`{setting}:` names no column {name!r}. {suggestion(name, self.names.values())}")
            if self.layouts.key(name) == self.label:
                raise InputError(f"`{setting}:` names {name!r}, which is the label. Take it off the list.")
        return set(self.layouts.keys(names))

    def _reasons(self) -> dict[str, str]:
        if both := self.keep & self.drop:
            raise InputError(f"{self.names[min(both)]!r} is under both `keep:` and `drop:`. Take it off one list.")
        found = dict.fromkeys(self.drop, "listed under drop")
        found |= drops.by_name(self.tables, self.names, self.label, self.layouts)
        known = {*found, *self.layouts.keys(self.layout.columns)}
        if unknown := [key for key in self.names if key not in known]:
            found |= drops.Suspects(self.tables, self.labels, self.benign, self.names).reasons(unknown, self.layouts)
        return {key: found[key] for key in self.names if key in found and key != self.label}

    def _column(self, key: str) -> Column:
        """A column without values is a category, as which no later value can reject a row."""
        kind = kinds.agree(self.names[key], [(file, found[key]) for file, found in self.evidence if key in found])
        return Column(name=self.names[key], key=key, kind=kind or "category")

    def _identifiers(self) -> list[str]:
        return [key for key, reason in self.reasons.items() if reason.startswith(drops.IDENTIFIER)]

    def _schema(self, classes: tuple[str, ...], constant: set[str], saved: set[str]) -> Schema:
        identifiers = [key for key in self._identifiers() if key not in self.keep]
        return Schema(
            layout=self.layout.name,
            features=tuple(column for column in self.columns if column.key not in constant),
            constants=tuple(column for column in self.columns if column.key in constant),
            identifiers=tuple(Column(name=self.names[key], key=key, kind="category") for key in identifiers),
            label=self.names.get(self.label, ""),
            targets=tuple(self.targets),
            classes=classes,
            benign=tuple(name for name in self.benign if name in classes),
            kept=tuple(name for key, name in self.names.items() if key in saved),
            roles=self._roles({*identifiers, *(column.key for column in self.columns)}),
        )

    def _roles(self, available: set[str]) -> dict[Role, str]:
        candidates = {role: self.layouts.keys(names) for role, names in self.layout.roles.items()}
        timed = [key for key, reason in self.reasons.items() if reason == drops.IDENTIFIER + "times"]
        candidates["time"] = [*candidates.get("time", []), *timed]
        found = {role: [key for key in keys if key in available] for role, keys in candidates.items()}
        return {role: self.names[keys[0]] for role, keys in found.items() if keys}

    def _repairs(self, profile: Sequence[ColumnProfile]) -> dict[str, int]:
        repairs = sum((Counter(table.repairs) for table in self.tables), Counter[str]())
        numbers = [column for column in profile if column.kind == "number"]
        repairs["infinite or too large numbers"] = sum(column.invalid for column in numbers)
        repairs["missing numbers"] = sum(column.missing - column.invalid for column in numbers)
        repairs["hexadecimal numbers"] = sum(counts["hex"] for _, found in self.evidence for counts in found.values())
        spelled, written = self.labels.spellings[LABEL], self.labels.written[LABEL]
        repairs["label spellings"] = sum(rows for name, rows in written.items() if spelled[class_key(name)] != name)
        return dict(+repairs)

"""One inbox file: its scored copy, its warehouse rows and its notifications. A crash leaves it safe to redo."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.operations.drift import DriftMeter, described
from ids_pipeline.operations.incidents import KEY, Grouper
from ids_pipeline.operations.output import write_file
from ids_pipeline.operations.scoring import Tally, score_file
from ids_pipeline.resources import digests
from ids_pipeline.resources.ledger import Entry
from ids_pipeline.resources.registry_tables import for_warehouse
from ids_pipeline.resources.versions import Version
from ids_pipeline.resources.warehouse import Warehouse
from ids_pipeline.stages.notifying import message, queue
from ids_pipeline.stages.run import Run

Tables = dict[str, pl.DataFrame]


@dataclass(frozen=True)
class Intake:
    run: Run
    champion: Version
    path: Path
    sha256: str
    last_alert_rate: float | None

    def process(self, stamp: str) -> Entry | None:
        """None if the file changed while it was read."""
        facts, tables = self._score()
        if digests.stamp(self.path) != stamp:
            self._output.unlink(missing_ok=True)
            return None
        entry = Entry(
            sha256=self.sha256, file=self._name, scored_at=datetime.now(UTC), version=self.champion.number, **facts
        )
        self._record(entry, tables)
        queue(self.run, self._messages(entry, tables))
        return entry

    @property
    def _name(self) -> str:
        return self.path.name.encode(errors="replace").decode()

    @property
    def _output(self) -> Path:
        return (
            self.run.home.operations(self.run.name) / "scored" / f"{Path(self._name).stem[:60]}-{self.sha256[:8]}.csv"
        )

    def _score(self) -> tuple[dict[str, Any], Tables]:
        detector, settings = self.champion.load(), self.run.experiment
        arrived = datetime.fromtimestamp(self.path.stat().st_mtime, UTC).replace(tzinfo=None)
        tally, meter = Tally(), DriftMeter(self.champion.profile())
        grouper = Grouper(detector, self.run.layouts, settings.incidents, arrived)

        def rows() -> Iterator[pl.DataFrame]:
            for scored in score_file(detector, self.path, self.run.layouts):
                for watcher in (tally, meter, grouper):
                    watcher.add(scored)
                yield scored.output

        try:
            write_file(rows(), self._output)
        except InputError as error:
            return {"error": str(error).encode(errors="replace").decode()}, {}
        findings, found = meter.findings(settings.drift, self.last_alert_rate), self._identified(grouper.incidents())
        busy = found.drop_nulls("source").group_by("source").agg(pl.sum("flows"))
        facts = asdict(tally) | {
            "output": self._output.relative_to(self.run.home.root).as_posix(),
            "incidents": found.height,
            "drift": described(findings) if findings else None,
            "offenders": busy.filter(pl.col("flows") >= settings.blocklist.min_flows)["source"].to_list(),
        }
        drift = pl.DataFrame([asdict(each) | {"drifted": each.drifted} for each in findings], infer_schema_length=None)
        return facts, {"drift": drift, "incident_parts": found}

    def _identified(self, found: pl.DataFrame) -> pl.DataFrame:
        """The same source, class and window make the same id in every file."""
        ids = [digests.digest_of([self.run.name, *key]) for key in found.select(KEY).iter_rows()]
        return found.with_columns(incident_id=pl.Series(ids, dtype=pl.String))

    def _record(self, entry: Entry, tables: Tables) -> None:
        whose = {"experiment": self.run.name, "file": entry.file, "sha256": self.sha256}
        tables = tables | {"scored_files": pl.DataFrame([entry.model_dump(exclude={"offenders"})])}
        Warehouse(self.run.home).record(
            digests.digest_of(["inbox", self.run.name, self.sha256]),
            {name: for_warehouse(rows, **whose) for name, rows in tables.items() if rows.height},
        )

    def _messages(self, entry: Entry, tables: Tables) -> Iterator[dict[str, Any]]:
        about = {"file": entry.file, "version": entry.version}
        if entry.error:
            yield message(self.run, "file_refused", self.sha256, entry.error, about)
            return
        if entry.drift:
            yield message(self.run, "drift", self.sha256, f"{entry.file} has drifted in {entry.drift}.", about)
        for row in tables["incident_parts"].iter_rows(named=True):
            text = (
                f"{row['class']} from {row['source'] or 'an unknown source'}, {row['flows']:,} flows. {row['action']}"
            )
            yield message(self.run, "incident", row["incident_id"], text, about | row)

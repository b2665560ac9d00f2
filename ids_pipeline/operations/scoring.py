"""Scoring flows in batches, with one output row for each input row."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import polars as pl

from ids_pipeline.flows.batches import read_batches
from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.flows.schema import LINE, STATUS
from ids_pipeline.models.detector import Detector

VERDICT = ("prediction", "attack_probability", "alert")
RESULTS = (*VERDICT, "status")

T = TypeVar("T")


@dataclass(frozen=True)
class Scored:
    output: pl.DataFrame
    """The identifiers, then `RESULTS`."""
    flows: pl.DataFrame
    """The readable rows, with their identifiers and features."""
    predicted: pl.DataFrame
    """`VERDICT` for each of those."""


@dataclass
class Tally:
    rows: int = 0
    alerts: int = 0
    unreadable: int = 0

    def add(self, scored: Scored) -> None:
        self.rows += scored.output.height
        self.alerts += int(scored.predicted["alert"].sum())
        self.unreadable += scored.output.height - scored.flows.height

    def __str__(self) -> str:
        return f"{self.rows:,} rows, {self.alerts:,} alerts, {self.unreadable:,} unreadable"


def score_batch(detector: Detector, batch: pl.DataFrame) -> Scored:
    """Score what `read_batches` or `conform` gave. A row without any value is not passed as benign either."""
    blank = pl.all_horizontal(pl.col(column.name).is_null() for column in detector.columns) & (pl.col(STATUS) == "ok")
    status = batch.select(status=pl.when(blank).then(pl.lit("no values")).otherwise(STATUS)).to_series()
    readable = status == "ok"
    flows = batch if readable.all() else batch.filter(readable)
    verdicts = predicted = detector.predict(flows).select(VERDICT)
    if flows.height < batch.height:
        places = pl.select(pl.when(readable).then(readable.cum_sum().cast(pl.Int64) - 1)).to_series()
        verdicts = predicted.select(pl.all().gather(places))
    return Scored(pl.DataFrame([*_identifiers(detector, batch), *verdicts, status]), flows, predicted)


def score_file(detector: Detector, path: Path, layouts: Layouts) -> Iterator[Scored]:
    """While one batch is written, the next is predicted and a third is read."""
    batches = _ahead(read_batches(path, detector.columns, layouts))
    return _ahead(score_batch(detector, batch) for batch in batches)


def identifier_columns(detector: Detector, paths: Sequence[Path], layouts: Layouts) -> list[str]:
    """Those of all the files. A file that lacks a feature is refused here, before any output."""
    firsts = (next(read_batches(path, detector.columns, layouts)) for path in paths)
    return list(dict.fromkeys(column.name for batch in firsts for column in _identifiers(detector, batch)))


def _identifiers(detector: Detector, batch: pl.DataFrame) -> list[pl.Series]:
    others = {LINE, STATUS, *(column.name for column in detector.columns)}
    found = [column for column in batch if column.name not in others]
    return [column.alias(f"input_{column.name}") if column.name in RESULTS else column for column in found]


def _ahead(items: Iterator[T]) -> Iterator[T]:
    """Make the next item in another thread while the caller uses this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(lambda: next(items, None))
        while (item := coming.result()) is not None:
            coming = pool.submit(lambda: next(items, None))
            yield item

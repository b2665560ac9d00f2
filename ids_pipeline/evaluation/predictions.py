"""A detector's verdict on each labelled flow. Every figure of an evaluation derives from this table."""

from collections.abc import Callable

import polars as pl

from ids_pipeline.flows.schema import FILE, LABEL, LINE, NAME
from ids_pipeline.models.detector import Detector

_BATCH_ROWS = 100_000
_CARRIED = {FILE: "file", LINE: "line", LABEL: "label", NAME: "name"}


def predict(
    detector: Detector, flows: pl.LazyFrame, progress: Callable[[float], None] = lambda share: None
) -> pl.DataFrame:
    """`file`, `line`, `label` and `name` of each cleaned flow, then the columns of `Detector.predict`."""
    rows, parts = flows.select(pl.len()).collect().item(), []
    for batch in flows.collect_batches(chunk_size=_BATCH_ROWS):
        parts.append(batch.select(list(_CARRIED)).rename(_CARRIED).hstack(detector.predict(batch)))
        progress(sum(map(len, parts)) / rows)
    return pl.concat(parts)

"""Rows that already have types: Parquet files, and frames in memory."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.reading.source import SAMPLE_ROWS, narrowed, positions
from ids_pipeline.flows.reading.values import spelled
from ids_pipeline.flows.schema import LINE

CHUNK_VALUES = 10_000_000


class Frames:
    def __init__(self, name: str, rows: pl.LazyFrame, progress: Callable[[float], None] | None = None) -> None:
        self._name, self._rows, self._progress = name, rows, progress
        with self._undamaged():
            schema = rows.collect_schema()
        self._dtypes = dict(zip(positions(schema.names()), schema.dtypes(), strict=True))
        self.names = schema.names()
        self.repairs: Counter[str] = Counter()

    def sample(self) -> pl.DataFrame:
        with self._undamaged():
            return self._select(self._rows.head(SAMPLE_ROWS), list(self._dtypes), self._dtypes).collect()

    def chunks(self, wanted: Sequence[str], text: Collection[str]) -> Iterator[pl.DataFrame]:
        size = CHUNK_VALUES // max(len(wanted), 10)
        with self._undamaged():
            total = self._rows.select(pl.len()).collect().item()
        for start in range(0, max(total, 1), size):
            with self._undamaged():
                frame = self._select(self._rows.slice(start, size), wanted, text).collect()
            if frame.height != min(size, total - start):
                raise InputError(f"{self._name} holds fewer rows than it says. Copy it again.")
            yield narrowed(frame, text).with_columns(pl.int_range(start + 1, start + 1 + frame.height).alias(LINE))
            if self._progress:
                self._progress((start + frame.height) / max(total, 1))

    def _select(self, rows: pl.LazyFrame, wanted: Sequence[str], text: Collection[str]) -> pl.LazyFrame:
        return rows.select(_plain(pl.nth(int(each)), self._dtypes[each], each in text).alias(each) for each in wanted)

    @contextmanager
    def _undamaged(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{self._name} cannot be read: {cause}. If it is cut short, copy it again.") from error


def _plain(value: pl.Expr, dtype: pl.DataType, text: bool) -> pl.Expr:
    """A column of any type as Float32 or String. Nested values count as missing."""
    if dtype.is_nested() or dtype == pl.Object:
        return pl.repeat(None, pl.len(), dtype=pl.String)
    if dtype == pl.Duration:
        return _plain(value.dt.total_microseconds() / 1e6, pl.Float64(), text)
    if (dtype.is_numeric() or dtype == pl.Boolean) and not text:
        return value.cast(pl.Float32)
    return spelled(value) if dtype.is_float() else value.cast(pl.String)

"""What each form of file offers. Columns go by their position, as text: "0", "1" and so on."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Protocol

import polars as pl

FAULT = "__fault"
"""Why a row is rejected; null for a good row."""
DETAIL = "__detail"
"""What exactly is wrong with it."""
SAMPLE_ROWS = 1_000


class Source(Protocol):
    names: list[str]
    repairs: Counter[str]

    def sample(self) -> pl.DataFrame:
        """The first rows, as text."""

    def chunks(self, wanted: Sequence[str], text: Collection[str]) -> Iterator[pl.DataFrame]:
        """All rows, with `LINE`; with `FAULT` and `DETAIL` too where some are broken. `text` columns stay text."""


def positions(names: Sequence[str]) -> list[str]:
    return [str(place) for place in range(len(names))]


def narrowed(frame: pl.DataFrame, text: Collection[str]) -> pl.DataFrame:
    """Turn columns of plain numbers from text into Float32, except those named."""
    numbers = frame.select(pl.col(name).cast(pl.Float32, strict=False) for name in frame.columns if name not in text)
    return frame.with_columns(each for each in numbers if each.null_count() == frame[each.name].null_count())

"""What a section is made of. A plain string is a paragraph; the page escapes all text."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl
from matplotlib.figure import Figure


@dataclass(frozen=True)
class Table:
    name: str
    """Of its exported files."""
    caption: str
    rows: pl.DataFrame
    folded: bool = False
    tiled: bool = False
    """Its one row is shown as a tile per column."""


@dataclass(frozen=True)
class Plot:
    name: str
    """Of its files."""
    caption: str
    figure: Figure


@dataclass(frozen=True)
class Tiles:
    figures: dict[str, str]


@dataclass(frozen=True)
class Checks:
    found: list[tuple[bool, str]]
    """Whether each passed, and what it found."""


@dataclass(frozen=True)
class Code:
    text: str


Block = str | Table | Plot | Tiles | Checks | Code
Blocks = Iterator[Block]
"""A section is a function that yields these. Its name is the anchor and its docstring the heading."""


@dataclass(frozen=True)
class Section:
    anchor: str
    heading: str
    blocks: list[Block]


def pairs(name: str, caption: str, values: dict[str, object], heads: tuple[str, str]) -> Table:
    """Names and values of mixed kinds, as two columns of text."""
    rows = [(key, f"{value:.4g}" if isinstance(value, float) else str(value)) for key, value in values.items()]
    return Table(name, caption, pl.DataFrame(rows, dict.fromkeys(heads, pl.String), orient="row"))


def filled(table: pl.DataFrame) -> pl.DataFrame:
    """Without the columns that are null throughout."""
    return table.select(column for column in table if column.null_count() < table.height)


def led_by(table: pl.DataFrame, *first: str) -> pl.DataFrame:
    """The columns that matter most come first: a phone shows no more without scrolling."""
    return table.select(*first, pl.exclude(first))

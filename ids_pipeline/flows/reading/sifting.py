"""The careful path: parting a block's rows from its blank lines, repeated headers and broken lines."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.layouts import fold
from ids_pipeline.flows.reading.dialects import Dialect, record
from ids_pipeline.flows.reading.limits import DEBRIS_LINES, RECORD_LINES
from ids_pipeline.flows.reading.source import DETAIL, FAULT
from ids_pipeline.flows.schema import LINE


@dataclass
class Sifted:
    rows: list[str] = field(default_factory=list)
    """Well-formed records."""
    lines: list[int] = field(default_factory=list)
    faults: list[tuple[int, str, str]] = field(default_factory=list)
    """Line, reason and detail of the others."""

    def keep(self, line: int, row: str) -> None:
        self.lines.append(line)
        self.rows.append(row)

    def text(self) -> bytes:
        return "\n".join([*self.rows, ""]).encode()

    def numbered(self, frame: pl.DataFrame) -> pl.DataFrame:
        """The parsed rows with their lines, and among them an empty row for each fault."""
        good = frame.with_columns(pl.Series(LINE, self.lines, pl.Int64))
        bad = pl.DataFrame(self.faults, {LINE: pl.Int64, FAULT: pl.String, DETAIL: pl.String}, orient="row")
        return pl.concat([good, bad], how="diagonal").sort(LINE) if self.faults else good


def sift(block: bytes, first_line: int, dialect: Dialect, repairs: Counter[str]) -> Sifted:
    lines, sifted, place = block.decode().split("\n")[:-1], Sifted(), 0
    heading = [fold(name) for name in dialect.names]
    while place < len(lines):
        line, number, used = lines[place], first_line + place, 1
        if not line.strip(f' \t\x1a"{dialect.separator}'):
            repairs["blank lines"] += 1
        elif _repeats(line, heading, dialect):
            repairs["repeated headers"] += 1
        elif not (dialect.comment and line.startswith(dialect.comment)):
            used = _take(
                lines[place : place + RECORD_LINES] if dialect.quote in line else [line], number, dialect, sifted
            )
        place += used
    return sifted


def _repeats(line: str, heading: list[str], dialect: Dialect) -> bool:
    if fold(line.partition(dialect.separator)[0]) != heading[0]:
        return False
    return [fold(cell) for cell in record([line], dialect.separator, dialect.quote)[0]][: len(heading)] == heading


@cache
def _quoted_cell(separator: str, quote: str) -> re.Pattern[str]:
    return re.compile(f"{quote}(?<![^{separator}]{quote})[^{quote}]*{quote}(?![^{separator}])")


def refuse_debris(block: bytes, mark: bytes, per_row: int, name: str) -> None:
    """Refuse a long stretch of lines that lack what rows are made of, as sifting them would take minutes."""
    lines = block.count(b"\n")
    if lines > DEBRIS_LINES and block.count(mark) < lines * per_row / 10:
        raise InputError(f"{name} has over {DEBRIS_LINES:,} lines together that are mostly not rows. Remove them.")


def _take(lines: list[str], number: int, dialect: Dialect, sifted: Sifted) -> int:
    """Keep or reject the record that starts these lines, and say how many of them it spans."""
    width, separator, quote = len(dialect.names), dialect.separator, dialect.quote
    bare = _quoted_cell(separator, quote).sub("", lines[0]) if quote in lines[0] else lines[0]
    if quote not in bare and bare.count(separator) == width - 1:
        sifted.keep(number, lines[0])
        return 1
    cells, used = record(lines, separator, quote)
    if used > 1 and not width <= len(cells) <= width + 1:  # Two stray quotes, not one value.
        cells, used = record(lines[:1], separator, quote)
    if len(cells) < width or any(cell.strip() for cell in cells[width:]):
        sifted.faults.append((number, "wrong number of fields", f"{len(cells)} fields where {width} are expected"))
    elif quote in lines[0]:
        quoted = (cell and quote + cell.replace(quote, 2 * quote) + quote for cell in cells[:width])
        sifted.keep(number, separator.join(quoted))
    else:
        sifted.keep(number, separator.join(cells[:width]))
    return used

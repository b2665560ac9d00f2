"""Telling from a file's first lines where its rows start, what separates their fields and what these are called."""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from ids_pipeline.errors import InputError
from ids_pipeline.flows.layouts import Layout, Layouts
from ids_pipeline.flows.reading.limits import RECORD_LINES

SEPARATORS = "\t;|,"
SNIFFED_ROWS = 200
NUMBER = re.compile(r"\s*[-+]?\d[\d.,]*([eE][-+]?\d+)?\s*")
ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'([^']*)'|"([^"]*)"|(\S+))""", re.IGNORECASE)

Rows = dict[int, list[str]]
"""The cells of the lines that are not blank, by line from 0."""


@dataclass(frozen=True)
class Dialect:
    names: list[str]
    start: int
    """How many lines come before the rows."""
    separator: str
    titles: int = 0
    quote: str = '"'
    comment: str | None = None
    spaced: bool = False
    """Three spaces separate fields too, as in IoT-23."""
    layout: Layout | None = None
    """The layout that supplied the names, where the file has none."""


def record(lines: list[str], separator: str, quote: str = '"') -> tuple[list[str], int]:
    """The cells of the record that starts these lines, and how many of them it spans."""
    if quote in lines[0]:
        ended = (line + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True)
        with suppress(csv.Error):  # A quote that never closes is an ordinary character, and swallows no rows.
            return next(reader), reader.line_num
    return lines[0].split(separator), 1


def sniff(lines: list[str], name: str, layouts: Layouts) -> Dialect:
    return _zeek(lines) or _arff(lines, name) or _plain(lines, name, layouts)


def _zeek(lines: list[str]) -> Dialect | None:
    for number, line in enumerate(lines[:20], 1):
        if line.startswith("#fields\t"):
            return Dialect(re.split(r"\t| {3}", line.strip())[1:], number, "\t", comment="#", spaced="   " in line)
    return None


def _arff(lines: list[str], name: str) -> Dialect | None:
    words = [line.strip().lower() for line in lines]
    if not next((word for word in words if word[:1] not in "%"), "").startswith("@relation"):
        return None
    if "@data" not in words:
        raise InputError(f"{name} starts as ARFF but has no @data line.")
    start = words.index("@data") + 1
    names = ["".join(match.groups("")) for line in lines[:start] if (match := ATTRIBUTE.match(line))]
    return Dialect(names, start, ",", quote="'", comment="%")


def _plain(lines: list[str], name: str, layouts: Layouts) -> Dialect:
    separator, rows = _separate(lines, name)
    width = _width(list(rows.values()))
    first = _first_row(rows, width)
    if _is_header(rows[first]):
        names = _names(rows[first], [row for number, row in rows.items() if number > first], width)
        start = first + 1 + "".join(rows[first]).count("\n")
        return Dialect(names, start, separator, titles=list(rows).index(first))
    for size in (max(len(_trimmed(row)) for row in rows.values() if len(row) == width), width):
        if layout := layouts.recognise_rows(list(rows.values()), size):
            # A row that is cut short is no title: it has to be counted.
            start = next(number for number, row in rows.items() if number == first or NUMBER.fullmatch(row[0]))
            return Dialect(list(layout.columns[:size]), start, separator, list(rows).index(start), layout=layout)
    raise InputError(
        f"{name} has no header for its {width} columns (line {first + 1} holds values), and no layout "
        "has such rows. Add a first line that names every column, or add a layout."
    )


def _separate(lines: list[str], name: str) -> tuple[str, Rows]:
    if not any(line.strip(SEPARATORS + ' "') for line in lines):
        raise InputError(f"{name} is empty.")
    tried = {separator: _rows(lines, separator) for separator in SEPARATORS}
    separator = max(tried, key=lambda each: _regularity(list(tried[each].values())))
    if _width(list(tried[separator].values())) < 2:
        raise InputError(f"{name} is not a table: its lines have no commas, semicolons, tabs or bars between fields.")
    return separator, tried[separator]


def _rows(lines: list[str], separator: str) -> Rows:
    rows: Rows = {}
    number = 0
    while number < len(lines) and len(rows) < SNIFFED_ROWS:
        cells, used = record(lines[number : number + RECORD_LINES], separator)
        if lines[number].strip(SEPARATORS + ' "'):
            rows[number] = cells
        number += used
    return rows


def _width(rows: list[list[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width] * min(width - 1, 3), width), default=0)


def _regularity(rows: list[list[str]]) -> int:
    """Rows of equal width speak for a separator, and wide ones more so."""
    width = _width(rows)
    return sum(len(row) == width for row in rows) * min(width - 1, 3)


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((place for place, cell in enumerate(row, 1) if cell.strip()), default=0)]


def _first_row(rows: Rows, width: int) -> int:
    """Titles are narrower than the table, or padded with empty cells. A header may be one cell short."""
    full = [n for n, row in rows.items() if len(row) >= width - 1 and 2 * sum(map(bool, map(str.strip, row))) > width]
    if len(full) > 1 and len(rows[full[0]]) < width and not any(map(NUMBER.fullmatch, rows[full[1]])):
        return full[1]
    return min(full or rows)


def _is_header(row: list[str]) -> bool:
    numbers = [cell.strip() for cell in row if NUMBER.fullmatch(cell)]
    counting = len(numbers) > 1 and numbers == [str(place) for place in range(len(numbers))]
    return counting or len(numbers) <= len(row) / 5


def _names(header: list[str], body: list[list[str]], width: int) -> list[str]:
    used = max((len(_trimmed(row)) for row in body if len(row) == width), default=0)
    if len(header) == width - 1 and used == width and len({row[0] for row in body}) == len(body):
        return ["", *header]  # R writes no heading above its row names.
    return header[: max(used, len(_trimmed(header)))]

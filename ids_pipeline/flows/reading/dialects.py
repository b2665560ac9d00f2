"""Telling from a file's first lines where its rows start, what separates their fields and what these are called."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from ids_pipeline.errors import InputError
from ids_pipeline.flows.layouts import Layout, Layouts

SEPARATORS = "\t;|,"
SNIFFED_ROWS = 200
NUMBER = re.compile(r"\s*[-+]?\d[\d.,]*([eE][-+]?\d+)?\s*")
ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'([^']*)'|"([^"]*)"|(\S+))""", re.IGNORECASE)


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


def split(line: str, separator: str, quote: str = '"') -> list[str]:
    if quote not in line:
        return line.split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, quotechar=quote, skipinitialspace=True))
    except csv.Error:
        return [line]


def sniff(lines: list[str], name: str, layouts: Layouts, layout: Layout | None) -> Dialect:
    return _zeek(lines) or _arff(lines, name) or _plain(lines, name, layouts, layout)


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


def _plain(lines: list[str], name: str, layouts: Layouts, layout: Layout | None) -> Dialect:
    filled = [(number, line) for number, line in enumerate(lines) if line.strip(SEPARATORS + ' "')][:SNIFFED_ROWS]
    if not filled:
        raise InputError(f"{name} is empty.")
    separator = max(SEPARATORS, key=lambda each: _regularity([split(line, each) for _, line in filled]))
    rows = {number: split(line, separator) for number, line in filled}
    width = _width(list(rows.values()))
    if width < 2:
        raise InputError(f"{name} is not a table: its lines have no commas, semicolons, tabs or bars between fields.")
    first = next((number for number, row in rows.items() if _opens_table(row, width)), min(rows))
    titles = sum(number < first for number in rows)
    if _is_header(rows[first]):
        body = [row for number, row in rows.items() if number > first]
        return Dialect(_names(rows[first], body, width), first + 1, separator, titles)
    known = _headerless(list(rows.values()), width, layouts, layout)
    if known is None:
        raise InputError(
            f"{name} has no header for its {width} columns (line {first + 1} holds values), and no layout "
            "has such rows. Add a first line that names every column, or add a layout."
        )
    start = next(number for number, row in rows.items() if number == first or any(map(NUMBER.fullmatch, row[:1])))
    titles = sum(number < start for number in rows)
    return Dialect(list(known[0].columns[: known[1]]), start, separator, titles, layout=known[0])


def _width(rows: list[list[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width] * min(width - 1, 3), width))


def _regularity(rows: list[list[str]]) -> int:
    """Rows of equal width speak for a separator, and wide ones more so."""
    width = _width(rows)
    return sum(len(row) == width for row in rows) * min(width - 1, 3)


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((place for place, cell in enumerate(row, 1) if cell.strip()), default=0)]


def _opens_table(row: list[str], width: int) -> bool:
    """Titles are narrower than the table, or padded with empty cells."""
    return len(row) >= width - 1 and sum(bool(cell.strip()) for cell in row) > width / 2


def _is_header(row: list[str]) -> bool:
    numbers = [cell.strip() for cell in row if NUMBER.fullmatch(cell)]
    counting = len(numbers) > 1 and numbers == [str(place) for place in range(len(numbers))]
    return counting or len(numbers) <= len(row) / 5


def _names(header: list[str], body: list[list[str]], width: int) -> list[str]:
    used = max((len(_trimmed(row)) for row in body if len(row) == width), default=0)
    if len(header) == width - 1 and used == width and len({row[0] for row in body}) == len(body):
        return ["", *header]  # R writes no heading above its row names.
    return header[: max(used, len(_trimmed(header)))]


def _headerless(rows: list[list[str]], width: int, layouts: Layouts, given: Layout | None) -> tuple[Layout, int] | None:
    for size in (max(len(_trimmed(row)) for row in rows if len(row) == width), width):
        if given and (given.fits(rows, size) or len(given.columns) == size):
            return given, size
        if not given and (layout := layouts.recognise_rows(rows, size)):
            return layout, size
    return None

"""One JSON object per line, as Zeek writes them."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Any

import polars as pl

from ids_pipeline.flows.layouts import Layout, Layouts
from ids_pipeline.flows.reading.sifting import Sifted, refuse_debris
from ids_pipeline.flows.reading.source import SAMPLE_ROWS, narrowed, positions

DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


class JsonLines:
    """Its columns are the keys of the first block, and all of the layout's where absence has a meaning."""

    def __init__(
        self, name: str, first: bytes, others: Iterator[bytes], layouts: Layouts, given: Layout | None
    ) -> None:
        self._name = name
        self.repairs: Counter[str] = Counter()
        self._first, self._others = self._decode(first, 1), others
        self._next_line = first.count(b"\n") + 1
        found = list(dict.fromkeys(chain.from_iterable(self._first[0])))
        layout = given or layouts.recognise(found)
        self._unset = layout.unset
        spelled = {layouts.key(name): name for name in found}
        expected = [spelled.get(layouts.key(name), name) for name in layout.columns if layout.unset]
        labels = set(layout.label_columns) - set(found)
        self.names = [name for name in dict.fromkeys([*expected, *found]) if name not in labels]

    def sample(self) -> pl.DataFrame:
        return self._frame(self._first[0][:SAMPLE_ROWS], positions(self.names))

    def chunks(self, wanted: Sequence[str], text: Collection[str]) -> Iterator[pl.DataFrame]:
        for records, sifted in chain([self._first], self._later()):
            yield sifted.numbered(narrowed(self._frame(records, wanted), text))

    def _later(self) -> Iterator[tuple[list[dict[str, Any]], Sifted]]:
        for block in self._others:
            yield self._decode(block, self._next_line)
            self._next_line += block.count(b"\n")

    def _decode(self, block: bytes, first_line: int) -> tuple[list[dict[str, Any]], Sifted]:
        refuse_debris(block, b"{", 1, self._name)
        records, sifted = [], Sifted()
        for number, line in enumerate(block.decode().split("\n")[:-1], first_line):
            if not line.strip():
                self.repairs["blank lines"] += 1
            elif (record := _object(line)) is None:
                sifted.faults.append((number, "not a JSON object", line[:60]))
            else:
                records.append(record)
                sifted.lines.append(number)
        return records, sifted

    def _frame(self, records: list[dict[str, Any]], wanted: Sequence[str]) -> pl.DataFrame:
        return pl.DataFrame([self._column(records, place) for place in wanted])

    def _column(self, records: list[dict[str, Any]], place: str) -> pl.Series:
        name = self.names[int(place)]
        values = (record.get(name) for record in records)
        return pl.Series(place, [each if type(each) is str else self._text(each) for each in values], pl.String)

    def _text(self, value: Any) -> str | None:
        """Values as Zeek's tab-separated form has them, where the layout is Zeek's."""
        if value is None:
            return self._unset
        if isinstance(value, bool) and self._unset:
            return "T" if value else "F"
        return ",".join(map(str, value)) if isinstance(value, list) else json.dumps(value)


def _object(line: str) -> dict[str, Any] | None:
    try:
        record = DECODER.decode(line)
        if "\\u" in line:
            json.dumps(record, ensure_ascii=False).encode()  # Half a surrogate pair is no text.
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None

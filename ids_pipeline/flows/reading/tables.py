"""A file as tables with named columns and a layout, whatever its form."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import polars as pl

from ids_pipeline.errors import InputError
from ids_pipeline.flows.layouts import Layout, Layouts, fold
from ids_pipeline.flows.reading import identifiers, limits
from ids_pipeline.flows.reading.blocks import blocks
from ids_pipeline.flows.reading.containers import Stream, streams
from ids_pipeline.flows.reading.delimited import Delimited
from ids_pipeline.flows.reading.dialects import sniff
from ids_pipeline.flows.reading.frames import Frames
from ids_pipeline.flows.reading.json_lines import JsonLines
from ids_pipeline.flows.reading.source import DETAIL, FAULT, Source, positions
from ids_pipeline.flows.schema import LINE

Progress = Callable[[float], None] | None


class Table:
    def __init__(self, name: str, source: Source, layouts: Layouts, layout: Layout | None = None) -> None:
        _refuse_width(name, len(source.names))
        self.name, self.repairs, self._source = name, source.repairs, source
        self.names = _unique(source.names, layouts)
        """Each column's name, by its key."""
        self.layout = layout or layouts.recognise(list(self.names.values()))
        self._places = dict(zip(self.names, positions(source.names), strict=True))
        self._labels = layouts.keys(self.layout.label_columns)
        self.identifiers = self._identifiers(layouts)

    def chunks(self, wanted: Sequence[str], text: Sequence[str] = ()) -> Iterator[pl.DataFrame]:
        """The columns with these keys, then `LINE`, `FAULT` and `DETAIL`. Identifiers and labels stay text."""
        places = {self._places[key]: key for key in wanted}
        verbatim = {place for place, key in places.items() if key in (*text, *self.identifiers, *self._labels)}
        for chunk in self._source.chunks(list(places), verbatim):
            faults = [
                pl.col(name) if name in chunk else pl.lit(None, pl.String).alias(name) for name in (FAULT, DETAIL)
            ]
            yield chunk.select(*(pl.col(place).alias(key) for place, key in places.items()), LINE, *faults)

    def _identifiers(self, layouts: Layouts) -> list[str]:
        named, known = identifiers.by_name(self.layout, layouts), {*layouts.keys(self.layout.columns), *self._labels}
        sample = self._source.sample()
        unknown = {key: sample[place] for key, place in self._places.items() if key not in known}
        found = [key for key, text in unknown.items() if identifiers.by_form(text) or identifiers.is_counter(text)]
        return [key for key in self.names if key in named or key in found]


def tables(path: Path, layouts: Layouts, layout: str | None = None, progress: Progress = None) -> Iterator[Table]:
    """The tables in a file: one, unless it is an archive. Read each before asking for the next."""
    given = layouts[layout] if layout else None
    for stream, report in streams(path, progress):
        with ExitStack() as stack:
            if stream.head.startswith(b"PAR1"):
                rows = pl.scan_parquet(_on_disk(stream, stack), glob=False, hive_partitioning=False)
                yield Table(stream.name, Frames(stream.name, rows, progress), layouts, given)
            else:
                yield _text_table(stream.name, _reported(blocks(stream), report), layouts, given)


def _on_disk(stream: Stream, stack: ExitStack) -> Path:
    if stream.path:
        return stream.path.absolute()
    path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "unpacked.parquet"
    with path.open("wb") as copy:
        copy.writelines(iter(lambda: stream.read(2**20), b""))
    return path


def _reported(pieces: Iterator[bytes], report: Callable[[], None]) -> Iterator[bytes]:
    for piece in pieces:
        yield piece
        report()


def _text_table(name: str, pieces: Iterator[bytes], layouts: Layouts, given: Layout | None) -> Table:
    first = next(pieces, b"")
    start = first[:1000].lstrip()
    if start.startswith((b"[{", b"[\n", b"{\n")):
        raise InputError(f"{name} is one JSON document. Write one object per line, as `jq -c '.[]'` does.")
    if start.startswith(b"{"):
        return Table(name, JsonLines(name, first, pieces, layouts, given), layouts, given)
    lines = first[: 2 * limits.LINE_BYTES].split(b"\n", 2 * limits.COLUMNS)[:-1]
    dialect = sniff([line.decode() for line in lines], name, layouts)
    _refuse_width(name, len(dialect.names))
    return Table(name, Delimited(name, first, pieces, dialect), layouts, given or dialect.layout)


def _refuse_width(name: str, width: int) -> None:
    if width > limits.COLUMNS:
        raise InputError(f"{name} has {width:,} columns; the limit is {limits.COLUMNS:,}. Is each flow on a line?")
    if not width:
        raise InputError(f"{name} has no columns that can be read.")


def _unique(names: Sequence[str], layouts: Layouts) -> dict[str, str]:
    """Name blank and repeated columns as pandas does, and none so that polars takes it for a pattern."""
    unique: dict[str, str] = {}
    for place, written in enumerate(names):
        plain = " ".join(written.split()).lstrip("^")
        plain = plain.strip("_") if plain.startswith("__") else plain
        name = stem = plain if fold(plain) else f"Unnamed: {place}"
        copies = 0
        while layouts.key(name) in unique:
            copies += 1
            name = f"{stem}.{copies}"
        unique[layouts.key(name)] = name
    return unique

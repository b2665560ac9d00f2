"""CSV and its relatives. Polars parses a regular block in one strict call; any other is sifted first."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

import numpy as np
import polars as pl

from ids_pipeline.flows.reading import decimals
from ids_pipeline.flows.reading.dialects import Dialect
from ids_pipeline.flows.reading.sifting import refuse_debris, sift
from ids_pipeline.flows.reading.source import SAMPLE_ROWS, narrowed, positions
from ids_pipeline.flows.schema import LINE


class Delimited:
    def __init__(self, name: str, first: bytes, others: Iterator[bytes], dialect: Dialect) -> None:
        self._name, self.names, self._dialect = name, dialect.names, dialect
        self.repairs = Counter({"title lines": dialect.titles})
        blocks = chain([first.split(b"\n", dialect.start)[-1]], others)
        self._blocks = (block.replace(b"   ", b"\t") for block in blocks) if dialect.spaced else blocks
        self._first = next(self._blocks)
        self._all = positions(self.names)
        start = b"\n".join([*self._first.split(b"\n", SAMPLE_ROWS)[:-1], b""])
        self._sample = self._parse(sift(start, 1, dialect, Counter()).text(), self._all, self._all)
        self._commas = decimals.are_commas(self._sample)
        self._text: set[str] = set()

    def sample(self) -> pl.DataFrame:
        return decimals.to_points(self._sample, self._all) if self._commas else self._sample

    def chunks(self, wanted: Sequence[str], text: Collection[str]) -> Iterator[pl.DataFrame]:
        self._remember_text(narrowed(self._sample, text))
        line = self._dialect.start + 1
        for block in chain([self._first], self._blocks):
            count = _count(block, b"\n")
            frame = self._regular(block, count, wanted)
            if frame is None:
                refuse_debris(block, self._dialect.separator.encode(), len(self.names) - 1, self._name)
                sifted = sift(block, line, self._dialect, self.repairs)
                yield sifted.numbered(self._careful(sifted.text(), wanted, text))
            else:
                yield frame.with_columns(pl.int_range(line, line + count).alias(LINE))
            line += count

    def _regular(self, block: bytes, count: int, wanted: Sequence[str]) -> pl.DataFrame | None:
        """The block's rows, if every line is one whole row of the expected types."""
        separator, gaps, last = self._dialect.separator.encode(), len(self.names) - 1, self._all[-1]
        separators = _count(block, separator)
        if separators == count * (gaps + 1) and block.count(separator + b"\n") == count:
            block, separators = block.replace(separator + b"\n", b"\n"), count * gaps
        if self._commas or separators != count * gaps:
            return None
        try:
            frame = self._parse(block, [*wanted, last], self._text if last in wanted else {*self._text, last})
        except pl.exceptions.PolarsError:
            return None
        # Polars pads short rows. With none short and the separators adding up, none is long either.
        ends = frame[last]
        heading = ends.dtype == pl.String and (ends.str.strip_chars() == self.names[-1].strip()).any()
        blank = ends.null_count() or (ends.dtype == pl.String and (ends == "").any())
        return None if frame.height != count or heading or blank else frame.select(wanted)

    def _careful(self, rows: bytes, wanted: Sequence[str], text: Collection[str]) -> pl.DataFrame:
        if not self._commas:
            try:
                return self._parse(rows, wanted, self._text)
            except pl.exceptions.ComputeError:
                pass  # A column of numbers holds something else here.
        frame = self._parse(rows, wanted, wanted)
        self._commas = self._commas or decimals.are_commas(frame)
        if self._commas:
            self.repairs["files with decimal commas"] = 1
            frame = decimals.to_points(frame, text)
        return self._remember_text(narrowed(frame, text))

    def _remember_text(self, frame: pl.DataFrame) -> pl.DataFrame:
        self._text.update(name for name, dtype in frame.schema.items() if dtype == pl.String)
        return frame

    def _parse(self, rows: bytes, wanted: Sequence[str], text: Collection[str]) -> pl.DataFrame:
        schema = pl.Schema({name: pl.String if name in text else pl.Float32 for name in self._all})
        wanted = list(dict.fromkeys(wanted))
        if not rows:
            return schema.to_frame().select(wanted)
        # Polars would unpack rows that start like a compressed file, so they follow an empty line.
        return (
            pl.scan_csv(
                b"\n" + rows,
                skip_lines=1,
                has_header=False,
                schema=schema,
                separator=self._dialect.separator,
                quote_char=self._dialect.quote if self._dialect.quote.encode() in rows else None,
            )
            .select(wanted)
            .collect()
        )


def _count(block: bytes, byte: bytes) -> int:
    """Several times faster than `bytes.count`, and other threads run meanwhile."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(byte)))

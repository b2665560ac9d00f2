"""Parsing one file into a folder: Parquet parts, and a manifest that describes them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel, TypeAdapter

from ids_pipeline.flows.layouts import Layouts
from ids_pipeline.flows.reading.source import FAULT
from ids_pipeline.flows.reading.tables import Table, tables

MANIFEST = "tables.json"


class Run(BaseModel):
    """Consecutive parts in which the same columns are text."""

    text: list[str]
    parts: list[str] = []


class Parsed(BaseModel):
    """One table of a parsed file. Its parts name their columns by key."""

    name: str
    layout: str
    names: dict[str, str]
    rows: int = 0
    broken_rows: int = 0
    numbers: dict[str, int] = {}
    """How many values each column has in the parts where it is not text."""
    repairs: dict[str, int] = {}
    runs: list[Run] = []

    def scans(self) -> Iterator[tuple[pl.LazyFrame, dict[str, pl.String | pl.Float32]]]:
        """Each run's rows, with the types of its columns."""
        for run in self.runs:
            dtypes = {key: pl.String() if key in run.text else pl.Float32() for key in self.names}
            yield pl.scan_parquet(run.parts, glob=False, hive_partitioning=False), dtypes


def parse_file(
    path: Path,
    out: Path,
    layouts: Layouts,
    *,
    layout: str | None = None,
    label: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> dict[str, Any]:
    """Write the file's rows into the folder `out`. Rows rejected here are broken lines; cleaning may reject more."""
    text = [layouts.key(label)] if label else []
    parsed = [_write(table, text, out, place) for place, table in enumerate(tables(path, layouts, layout, progress))]
    return save(parsed, out)


def save(parsed: list[Parsed], out: Path) -> dict[str, Any]:
    """Write the manifest, and sum the tables up."""
    (out / MANIFEST).write_bytes(TypeAdapter(list[Parsed]).dump_json(parsed))
    return {
        "layout": parsed[0].layout,
        "rows": sum(table.rows for table in parsed),
        "rejected_rows": sum(table.broken_rows for table in parsed),
        "columns": len(parsed[0].names),
    }


def load(folders: Sequence[Path]) -> list[Parsed]:
    """The tables of these folders, in order."""
    adapter, parsed = TypeAdapter(list[Parsed]), []
    for folder in folders:
        for table in adapter.validate_json((folder / MANIFEST).read_bytes()):
            for run in table.runs:
                run.parts = [str(folder.absolute() / part) for part in run.parts]
            parsed.append(table)
    return parsed


def _write(table: Table, text: list[str], out: Path, place: int) -> Parsed:
    name = table.name.encode(errors="replace").decode()
    blank = Parsed(name=name, layout=table.layout.name, names=table.names)
    parsed = write_parts(blank, table.chunks(list(table.names), text), out, place)
    parsed.repairs = dict(+table.repairs)
    return parsed


def write_parts(parsed: Parsed, chunks: Iterator[pl.DataFrame], out: Path, place: int) -> Parsed:
    """Fill a table that has no rows yet."""
    parsed.numbers = dict.fromkeys(parsed.names, 0)
    for number, chunk in enumerate(chunks):
        part = f"{place}-{number}.parquet"
        chunk.write_parquet(out / part, compression="lz4", statistics=False)
        _record(parsed, chunk, part)
    return parsed


def _record(parsed: Parsed, chunk: pl.DataFrame, part: str) -> None:
    text = [key for key in parsed.names if chunk[key].dtype == pl.String]
    if not parsed.runs or parsed.runs[-1].text != text:
        parsed.runs.append(Run(text=text))
    parsed.runs[-1].parts.append(part)
    parsed.rows += chunk.height
    parsed.broken_rows += chunk[FAULT].count()
    for key in parsed.names.keys() - text:
        parsed.numbers[key] += chunk[key].count()

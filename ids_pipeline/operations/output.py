"""Writing scored rows, batch by batch."""

import gzip
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

import polars as pl

from ids_pipeline.atomic import replacing
from ids_pipeline.errors import InputError
from ids_pipeline.spreadsheets import defused_frame

Batches = Iterator[pl.DataFrame]


def csv_texts(batches: Batches, separator: str = ",") -> Iterator[str]:
    for number, batch in enumerate(batches):
        yield defused_frame(batch).write_csv(include_header=number == 0, separator=separator)


def _write_csv(batches: Batches, file: IO[bytes], separator: str = ",") -> None:
    file.writelines(map(str.encode, csv_texts(batches, separator)))


def _write_gzip(batches: Batches, file: IO[bytes]) -> None:
    with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file) as packed:
        packed.writelines(map(str.encode, csv_texts(batches)))


def _write_json_lines(batches: Batches, file: IO[bytes]) -> None:
    file.writelines(batch.write_ndjson().encode() for batch in batches)


def _write_parquet(batches: Batches, file: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    first = next(batches).to_arrow()
    with pq.ParquetWriter(file, first.schema) as parquet:
        parquet.write_table(first)
        for batch in batches:
            parquet.write_table(batch.to_arrow())


WRITERS: dict[str, Callable[[Batches, IO[bytes]], None]] = {
    ".csv": _write_csv,
    ".csv.gz": _write_gzip,
    ".tsv": partial(_write_csv, separator="\t"),
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
    ".parquet": _write_parquet,
}


def write_file(batches: Batches, path: Path) -> None:
    """In the format that the extension names; whole or not at all."""
    write = next((write for extension, write in WRITERS.items() if path.name.lower().endswith(extension)), None)
    if write is None:
        raise InputError(f"Cannot tell the format of {path}. End its name with one of {', '.join(WRITERS)}.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. Name a file to write.")
    with replacing(path) as draft, draft.open("wb") as file:
        write(batches, file)

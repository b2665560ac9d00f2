"""Streams synthetic flows into a file."""

import gzip
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import pyarrow.parquet as pq

from ids_pipeline.errors import InputError
from ids_pipeline.flows.simulation.meter import RATES
from ids_pipeline.flows.simulation.network import week_of_flows

LARGEST_SEED = 100_000
"""Keeps the seed's week within four-digit years."""

Batches = Iterator[pl.DataFrame]


def simulate(rows: int, output: Path, seed: int = 0, progress: Callable[[float], None] | None = None) -> None:
    """Write synthetic week number `seed`, whole or not at all. `progress` receives the share written."""
    write = _writer(output)
    if rows < 1:
        raise InputError(f"Cannot simulate {rows} rows. Ask for at least 1.")
    if not 0 <= seed <= LARGEST_SEED:
        raise InputError(f"Cannot simulate with seed {seed}. Choose one from 0 to {LARGEST_SEED}.")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=output.parent, prefix=".") as folder:
            draft = Path(folder) / "draft"
            write(_reported(week_of_flows(rows, seed), rows, progress), draft)
            draft.replace(output)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror or error}. Choose another output file.") from error


def _writer(output: Path) -> Callable[[Batches, Path], None]:
    writers = {".csv": _write_csv, ".csv.gz": _write_gzip, ".parquet": _write_parquet}
    for extension, write in writers.items():
        if output.name.lower().endswith(extension):
            return write
    raise InputError(f"Cannot tell the format of {output}. End its name with one of {', '.join(writers)}.")


def _reported(batches: Batches, rows: int, progress: Callable[[float], None] | None) -> Batches:
    written = 0
    for batch in batches:
        yield batch
        written += len(batch)
        if progress:
            progress(written / rows)


def _csv(batches: Batches) -> Iterator[bytes]:
    spelled = pl.col(RATES).cast(pl.String).replace("inf", "Infinity")
    for number, batch in enumerate(batches):
        yield batch.with_columns(spelled).write_csv(include_header=number == 0).encode()


def _write_csv(batches: Batches, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(_csv(batches))


def _write_gzip(batches: Batches, path: Path) -> None:
    """With no time in its header, the same seed gives the same bytes."""
    with gzip.GzipFile(path, "wb", compresslevel=1, mtime=0) as file:
        file.writelines(_csv(batches))


def _write_parquet(batches: Batches, path: Path) -> None:
    first = next(batches).to_arrow()
    with pq.ParquetWriter(path, first.schema) as file:
        file.write_table(first)
        for batch in batches:
            file.write_table(batch.to_arrow())

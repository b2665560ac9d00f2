"""Opening DuckDB, and quoting text for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

Connection = duckdb.DuckDBPyConnection


def connect(path: Path | str, *, read_only: bool = False) -> Connection:
    """New files open in every DuckDB since 1.0. No extension is downloaded unasked."""
    config = {"storage_compatibility_version": "v1.0.0", "autoinstall_known_extensions": "false"}
    return duckdb.connect(path, read_only, dict(config))


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """Afterwards the file is whole without its log. Closing alone keeps quiet when a full disk prevents that."""
    with connect(path) as database:
        yield database
        database.execute("CHECKPOINT")


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(*parts: str) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)

"""Opening DuckDB, and quoting text for it."""

from pathlib import Path

import duckdb

Connection = duckdb.DuckDBPyConnection


def connect(path: Path | str, *, read_only: bool = False) -> Connection:
    """New files open in every DuckDB since 1.0. No extension is downloaded unasked."""
    config = {"storage_compatibility_version": "v1.0.0", "autoinstall_known_extensions": "false"}
    return duckdb.connect(path, read_only, dict(config))


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def identifier(*parts: str) -> str:
    return ".".join('"' + part.replace('"', '""') + '"' for part in parts)

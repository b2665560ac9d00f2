"""`sql`: run a query against the warehouse and the user's own database."""

import csv
import json
import math
import sys
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import duckdb

from ids_pipeline.cli.console import err, print_table
from ids_pipeline.errors import InputError
from ids_pipeline.home import Home
from ids_pipeline.resources.warehouse import Warehouse
from ids_pipeline.resources.warehouse.session import open_session
from ids_pipeline.spreadsheets import defused

MOST_TABLE_ROWS = 1000


def sql(home: Home, query: str, form: str) -> None:
    try:
        writes = any(statement.type != duckdb.StatementType.SELECT for statement in duckdb.extract_statements(query))
        with open_session(Warehouse(home), writes=writes) as database:
            result = database.execute(query)
            header, rows = [column[0] for column in result.description or ()], _rows(result)
            {"table": _as_table, "csv": _as_csv, "json": _as_json}[form](header, rows)
    except duckdb.Error as error:
        raise InputError(f"{error}\nList the tables with: ids-pipeline sql 'SHOW TABLES'") from None


def _rows(result: duckdb.DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    while batch := result.fetchmany(10_000):
        yield from batch


def _as_table(header: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    if header:
        print_table(header, [row for _, row in zip(range(MOST_TABLE_ROWS), rows, strict=False)])
    if next(rows, None):
        err.print(f"Only the first {MOST_TABLE_ROWS:,} rows are shown. --format csv gives all.")


def _as_csv(header: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows([map(defused, header)] if header else [])
    writer.writerows(map(defused, row) for row in rows)


def _as_json(header: list[str], rows: Iterator[tuple[Any, ...]]) -> None:
    sys.stdout.write("[")
    for number, row in enumerate(rows):
        sys.stdout.write(
            ",\n" * bool(number) + json.dumps(dict(zip(header, map(_plain, row), strict=True)), default=str)
        )
    print("]")


def _plain(value: Any) -> Any:
    """JSON has no decimals, NaN or infinity."""
    if isinstance(value, Decimal | float):
        return float(value) if math.isfinite(value) else None
    return value

"""A user's own lasting database, with the warehouse attached."""

import duckdb

from ids_pipeline.errors import InputError
from ids_pipeline.resources.warehouse import Warehouse
from ids_pipeline.resources.warehouse.client import Connection, connect, literal


def open_session(warehouse: Warehouse, *, writes: bool) -> Connection:
    """New tables go to `user.duckdb`; the warehouse's tables are found by their plain names, and are read-only."""
    database = _users_database(warehouse, writes)
    attach = f"ATTACH {literal(warehouse.database)} AS warehouse (READ_ONLY)"
    with warehouse.lock:
        warehouse.publish()
        try:
            database.execute(attach)
        except duckdb.Error:
            # A client holds this generation open for writing, or it is damaged. A fresh one is neither.
            warehouse.publish(force=True)
            database.execute(attach)
    database.execute("SET search_path = 'main,warehouse.main,warehouse.flows'")
    return database


def _users_database(warehouse: Warehouse, writes: bool) -> Connection:
    path = warehouse.root / "user.duckdb"
    try:
        return connect(path, read_only=not writes)
    except duckdb.IOException as error:
        if writes:
            raise InputError(
                f"{path} cannot be opened for writing. Close the client that holds it. ({error})"
            ) from None
        return connect(":memory:")

"""Swapping in a new copy of the master without disturbing open clients or losing what they made."""

import shutil
import time
from pathlib import Path

import duckdb

from ids_pipeline.atomic import remove, replacing
from ids_pipeline.resources.warehouse.client import Connection, identifier, literal, writing

_USERS_OBJECTS = """
SELECT schema_name, name, kind, sql FROM (
    SELECT database_name, schema_name, table_name AS name, 'table' AS kind, sql, 1 AS turn FROM duckdb_tables()
    UNION ALL SELECT database_name, schema_name, view_name, 'view', sql, 2 FROM duckdb_views() WHERE NOT internal
    UNION ALL SELECT database_name, schema_name, function_name, 'macro', NULL, 3 FROM duckdb_functions()
        WHERE NOT internal
    UNION ALL SELECT database_name, schema_name, sequence_name, 'sequence', NULL, 3 FROM duckdb_sequences()
) ANTI JOIN old.internal.objects USING (schema_name, name)
WHERE database_name = 'old' AND schema_name <> 'internal' ORDER BY turn
"""


def publish(master: Path, link: Path) -> None:
    folder = link.parent / "generations"
    folder.mkdir(exist_ok=True)
    for unfinished in folder.glob(".partial-*"):
        remove(unfinished)
    if link.exists() and not link.is_symlink():
        _adopt(link, folder / f"{time.time_ns()}.duckdb")
    older = sorted(folder.glob("[0-9]*.duckdb"), reverse=True)
    latest = folder / f"{time.time_ns()}.duckdb"
    with replacing(latest) as partial:
        shutil.copyfile(master, partial)
        with writing(partial) as database:
            spent = [old for old in older if _carry_over(database, old)]
    with replacing(link) as partial:
        partial.symlink_to(latest.relative_to(link.parent))
    for old in spent:
        remove(old)
        remove(_log(old))


def _adopt(file: Path, generation: Path) -> None:
    """Copying a home can turn the link into a file, in which a user may since have made tables."""
    file.rename(generation)
    if _log(file).exists():
        _log(file).rename(_log(generation))


def _carry_over(database: Connection, old: Path) -> bool:
    """Copy the tables and views that a user made in an older generation. Returns whether nothing else needs it.

    A generation that a client holds open for writing cannot be attached: it waits for a later publication.
    """
    try:
        database.execute(f"ATTACH {literal(old)} AS old (READ_ONLY)")
    except duckdb.Error:
        return False
    try:
        return all([_copy(database, *row) for row in database.execute(_USERS_OBJECTS).fetchall()])  # noqa: C419
    except duckdb.Error:
        return False
    finally:
        database.execute("DETACH old")


def _copy(database: Connection, schema: str, name: str, kind: str, sql: str | None) -> bool:
    """False where it cannot be copied, as when a newer generation has something else under that name."""
    if sql is None:
        return False
    target, source = identifier(schema, name), identifier("old", schema, name)
    try:
        database.execute(f"CREATE SCHEMA IF NOT EXISTS {identifier(schema)}; {sql}")
        if kind == "table":
            database.execute(f"INSERT INTO {target} FROM {source}")
    except duckdb.CatalogException:
        differences = (
            f"(FROM {target} EXCEPT ALL FROM {source}) UNION ALL (FROM {source} EXCEPT ALL FROM {target}) LIMIT 1"
        )
        return not database.execute(differences).fetchall()
    return True


def _log(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")

"""Loading batches into the private database from which generations are copied."""

import glob
from collections import defaultdict
from pathlib import Path

import duckdb

from ids_pipeline.atomic import remove
from ids_pipeline.home import Home
from ids_pipeline.resources.digests import digest_of
from ids_pipeline.resources.warehouse.client import Connection, connect, identifier, literal, writing

BULKY = ("predictions", "rejected_rows")
"""These stay in Parquet, behind views."""


def update(home: Home, schema: list[str], batches: list[str]) -> Path:
    """Load the new batches. Another schema, a moved home or a damaged file starts it afresh from all of them."""
    path = home.warehouse / ".master.duckdb"
    identity = digest_of([schema, str(home.root)])
    loaded = _loaded(path, identity)
    if loaded is None:
        remove(path)
        remove(path.with_name(f"{path.name}.wal"))
    with writing(path) as database:
        database.begin()
        if loaded is None:
            _create(database, schema, identity, home.warehouse / "results")
        _load(database, home, [batch for batch in batches if batch not in (loaded or ())])
        database.execute(_RECORD_OUR_OBJECTS)
        database.commit()
    return path


_RECORD_OUR_OBJECTS = """
CREATE OR REPLACE TABLE internal.objects AS
SELECT table_schema AS schema_name, table_name AS name FROM information_schema.tables WHERE table_schema <> 'internal'
"""


def _loaded(path: Path, identity: str) -> set[str] | None:
    try:
        with connect(path) as database:
            batches = {batch for (batch,) in database.execute("FROM internal.batches").fetchall()}
    except duckdb.Error:
        return None
    return batches if identity in batches else None


def _create(database: Connection, schema: list[str], identity: str, results: Path) -> None:
    database.execute("CREATE SCHEMA internal; CREATE SCHEMA flows; CREATE TABLE internal.batches (batch VARCHAR)")
    database.execute(f"INSERT INTO internal.batches VALUES ({literal(identity)})")
    for script in schema:
        database.execute(script)
    for table in BULKY:
        [(comment,)] = database.execute(f"SELECT comment FROM duckdb_tables() WHERE table_name = '{table}'").fetchall()
        files = literal(f"{glob.escape(str(results))}/batch-*/{table}.parquet")
        database.execute(f"""
            COPY {table} TO {literal(results / "batch-empty" / f"{table}.parquet")};
            DROP TABLE {table};
            CREATE VIEW {table} AS FROM read_parquet({files}, union_by_name = true, hive_partitioning = false);
            COMMENT ON VIEW {table} IS {literal(comment)}""")


def _load(database: Connection, home: Home, batches: list[str]) -> None:
    files: dict[str, list[Path]] = defaultdict(list)
    for batch in batches:
        for file in (home.warehouse / "results" / batch).glob("*.parquet"):
            files[file.stem].append(file)
    rows = {table: _rows(paths) for table, paths in files.items()}
    for table in rows.keys() - set(BULKY):
        database.execute(f"INSERT INTO {identifier(table)} BY NAME FROM {rows[table]}")
    if batches:
        database.execute(f"INSERT INTO internal.batches SELECT unnest([{', '.join(map(literal, batches))}])")
    if "publications" in rows:
        latest = f"SELECT experiment, arg_max(split, published_at) FROM {rows['publications']} WHERE best GROUP BY ALL"
        for experiment, split in database.execute(latest).fetchall():
            _view_flows(database, experiment, home.store / "split" / split)


def _view_flows(database: Connection, experiment: str, folder: Path) -> None:
    view = identifier("flows", experiment)
    database.execute(f"DROP VIEW IF EXISTS {view}")
    sides = [
        f"SELECT {literal(file.stem)} AS __side, * FROM {_rows([file])}" for file in sorted(folder.glob("*.parquet"))
    ]
    if sides:
        database.execute(f"CREATE VIEW {view} AS {' UNION ALL BY NAME '.join(sides)}")
        database.execute(
            f"COMMENT ON VIEW {view} IS 'The cleaned flows of the current result, with their side and fold.'"
        )


def _rows(files: list[Path]) -> str:
    paths = ", ".join(literal(glob.escape(str(file))) for file in files)
    return f"read_parquet([{paths}], union_by_name = true, hive_partitioning = false)"

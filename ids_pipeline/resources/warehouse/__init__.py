"""The DuckDB warehouse. An open client never blocks a run, because runs never write to a file that clients open.

results/         immutable batches of Parquet files: the source of truth
.master.duckdb   every batch, loaded; only publishing opens it, and rebuilds it from results/ when it must
generations/     copies of the master, one for each publication that a client still holds
warehouse.duckdb a link to the latest generation
user.duckdb      the tables that users make through `ids-pipeline sql`
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from filelock import FileLock

from ids_pipeline.atomic import replacing, write_text
from ids_pipeline.errors import PipelineError
from ids_pipeline.home import DEFAULTS, Home
from ids_pipeline.resources.digests import digest_of
from ids_pipeline.resources.formats import claim_format

if TYPE_CHECKING:
    import polars as pl

FORMAT = 1


class Warehouse:
    def __init__(self, home: Home) -> None:
        self.home, self.root = home, home.warehouse
        claim_format(self.root, FORMAT, "warehouse")
        self.results = self.root / "results"
        self.database = self.root / "warehouse.duckdb"
        self.lock = FileLock(self.root / ".lock")

    def has(self, batch: str) -> bool:
        return (self.results / f"batch-{batch}").is_dir()

    def record(self, batch: str, tables: Mapping[str, "pl.DataFrame | pl.LazyFrame"]) -> None:
        """Add rows to tables, all or none, unless this batch is there already. `publish` makes them visible."""
        with self.lock:
            if self.has(batch):
                return
            with replacing(self.results / f"batch-{batch}") as folder:
                folder.mkdir()
                for table, rows in tables.items():
                    rows.lazy().sink_parquet(folder / f"{table}.parquet")

    def publish(self, *, force: bool = False) -> bool:
        """Point `warehouse.duckdb` at a database with every batch. Returns whether there was anything to do."""
        with self.lock:
            schema = [path.read_text(encoding="utf-8") for path in sorted((DEFAULTS / "warehouse").glob("*.sql"))]
            (self.results / "batch-empty").mkdir(parents=True, exist_ok=True)
            batches = sorted(path.name for path in self.results.glob("batch-*"))
            state, published = digest_of([schema, str(self.root), batches]), self.root / ".published"
            if not force and self.database.exists() and published.exists() and published.read_bytes() == state.encode():
                return False
            import duckdb

            from ids_pipeline.resources.warehouse import generations, master

            try:
                generations.publish(master.update(self.home, schema, batches), self.database)
            except (duckdb.OperationalError, duckdb.FatalException) as error:
                raise PipelineError(f"{self.database} was left as it was, and the results are kept. {error}") from error
            write_text(published, state)
            return True

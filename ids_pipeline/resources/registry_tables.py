"""The registry's versions and decisions as warehouse rows."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from ids_pipeline.home import Home
from ids_pipeline.resources.digests import digest_of
from ids_pipeline.resources.registry import Registry
from ids_pipeline.resources.versions import Version
from ids_pipeline.resources.warehouse import Warehouse

if TYPE_CHECKING:
    import polars as pl


def record_history(home: Home, registry: Registry) -> None:
    """Add whatever the warehouse lacks."""
    for version in registry.versions():
        row = version.card.model_dump(include={"run_id", "created_at", "model"}) | {"version": version.number}
        _record(home, registry.name, version.card.created_at, {"versions": [row]})
    for event in registry.history().events:
        row = event.model_dump(exclude={"at", "choices", "contrasts"}) | {"champion": event.champion}
        when = {"version": event.version, "decided_at": event.at}
        tables = {"promotions": [row | when], "promotion_contrasts": [each | when for each in event.contrasts]}
        _record(home, registry.name, event.at, tables)


def record_run(home: Home, name: str, version: Version, run_id: str) -> None:
    """Runs whose settings differ only in what leaves the detector alone share a version."""
    row = {"version": version.number, "run_id": run_id}
    _record(home, name, [version.card.created_at, run_id], {"version_runs": [row]})


def _record(home: Home, name: str, key: datetime | list[Any], tables: dict[str, list[dict[str, Any]]]) -> None:
    warehouse, batch = Warehouse(home), digest_of([name, key, list(tables)])
    if not warehouse.has(batch):
        import polars as pl

        frames = {table: pl.DataFrame(rows) for table, rows in tables.items() if rows}
        warehouse.record(batch, {table: for_warehouse(rows, experiment=name) for table, rows in frames.items()})


def for_warehouse(rows: "pl.DataFrame", **constants: str) -> "pl.DataFrame":
    """With further columns, and times as the warehouse holds them: in UTC, without a zone."""
    import polars as pl

    naive = pl.selectors.datetime().dt.replace_time_zone(None)
    return rows.with_columns(naive, **{name: pl.lit(text) for name, text in constants.items()})

"""Writing each side of a split to its own file, so that later stages are handed only the side they may see."""

from pathlib import Path

import polars as pl

from ids_pipeline.flows.hashing import row_hashes
from ids_pipeline.flows.schema import FOLD, LABEL, ROW_HASH, TIME, Schema
from ids_pipeline.flows.splitting import SIDE, SIDES, SplitPlan, assign, require_both_kinds


def write(flows: pl.LazyFrame, test: pl.LazyFrame | None, schema: Schema, plan: SplitPlan, out: Path) -> pl.DataFrame:
    """Write `<side>.parquet` for each side, with ROW_HASH and FOLD added. Returns the rows by side and class."""
    keys = _keys(flows, schema)
    places = assign(keys, plan)
    counts = [keys.select(places[SIDE], LABEL)]
    sides = {side: _placed(flows, places).filter(pl.col(SIDE) == side) for side in SIDES}
    if test is not None:
        keys = _keys(test, schema).with_columns(
            pl.lit("test", pl.Enum(SIDES)).alias(SIDE), pl.lit(None, pl.Int8).alias(FOLD)
        )
        sides["test"] = _placed(test, keys.select(ROW_HASH, SIDE, FOLD))
        counts.append(keys.select(SIDE, LABEL))
    table = (
        pl.concat(counts).rename({SIDE: "side", LABEL: "class"}).group_by(pl.all()).len("rows").sort("side", "class")
    )
    for side in ("train", "test"):
        require_both_kinds(side, table.filter(side=side)["class"].to_list(), schema.benign, plan)
    options = {"compression": "lz4", "row_group_size": 100_000, "lazy": True}
    sinks = [rows.drop(SIDE).sink_parquet(out / f"{side}.parquet", **options) for side, rows in sides.items()]  # type: ignore[call-overload]
    pl.collect_all(sinks, engine="streaming")
    return table.with_columns(pl.col("side").cast(pl.String))


def _keys(flows: pl.LazyFrame, schema: Schema) -> pl.DataFrame:
    columns = schema.features + schema.constants
    carried = [name for name in (LABEL, TIME) if name in flows.collect_schema()]
    batches = flows.select(*carried, *(column.name for column in columns)).collect_batches(chunk_size=100_000)
    keys = [batch.select(*carried, pl.Series(ROW_HASH, row_hashes(batch, columns))) for batch in batches]
    return pl.concat([flows.select(*carried, pl.lit(0, pl.UInt64).alias(ROW_HASH)).clear().collect(), *keys])


def _placed(flows: pl.LazyFrame, places: pl.DataFrame) -> pl.LazyFrame:
    return pl.concat([flows, places.lazy()], how="horizontal")

"""How the searches of one cell closed in on their result."""

from collections.abc import Mapping

import polars as pl

_COLUMNS = {"stage": pl.String, "search": pl.String, "step": pl.Int64, "best": pl.Float64}


def convergence(tables: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """The `best` score after each `step` of each `search` in the tables `selection_trials` and `trials`."""
    curves = [pl.DataFrame(schema=_COLUMNS)]
    if "selection_trials" in tables:
        name = pl.concat_str("selector", pl.col("target").cast(pl.String), separator=" for ", ignore_nulls=True)
        for trials in tables["selection_trials"].filter(phase="explore").partition_by("search"):
            curves.append(_curve(trials, "selection", name, 1 - pl.col("loss")))
    if "trials" in tables and tables["trials"].height > 1:
        curves.append(_curve(tables["trials"], "tuning", pl.lit("tuner"), pl.when(comparable()).then("value")))
    return pl.concat(curves)


def comparable() -> pl.Expr:
    """The tuning trials that were scored in full, on as many rows as the winner."""
    rows = pl.col("rows_per_class").cast(pl.Int64)
    return (pl.col("state") == "complete") & rows.eq_missing(rows.filter("winner").first())


def _curve(trials: pl.DataFrame, stage: str, search: pl.Expr, score: pl.Expr) -> pl.DataFrame:
    best = score.cast(pl.Float64).cum_max().forward_fill()
    curve = trials.sort("number").select(stage=pl.lit(stage), search=search, step=pl.int_range(pl.len()) + 1, best=best)
    return curve.drop_nulls()

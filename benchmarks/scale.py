"""Time and memory of a default `train` on millions of synthetic flows, from CSV to an evaluated detector.

The baseline is untuned XGBoost on a tenth of the same training rows, judged on the same test rows.
"""

import argparse
import tempfile
from pathlib import Path

import duckdb
import polars as pl
from measuring import COMMAND, measure
from sklearn.metrics import f1_score
from xgboost import XGBClassifier


def baseline(database):
    database.execute("SET enable_progress_bar = false")
    features = [name for (name,) in database.execute("SELECT name FROM columns").fetchall()]
    query = "FROM flows.flows WHERE __side = '{}'"
    train = pl.DataFrame(database.sql(query.format("train") + " AND __line % 10 = 0"))
    test = pl.DataFrame(database.sql(query.format("test")))
    classes = train["__label"].unique().sort()
    model = XGBClassifier().fit(train[features].to_numpy(), train["__label"].cast(pl.Enum(classes)).to_physical())
    return f1_score(test["__label"], classes.gather(model.predict(test[features].to_numpy())), average="macro")


def row(rows, home):
    measure([COMMAND, "simulate", "--rows", rows, "--output", "flows.csv"], home)
    seconds, peak = measure([COMMAND, "--home", home, "train", "flows.csv"], home)
    with duckdb.connect(home / "warehouse" / "warehouse.duckdb", read_only=True) as database:
        query = "SELECT macro_f1, training_rows FROM leaderboard JOIN models USING (run_id)"
        [(macro_f1, fitted)] = database.execute(query).fetchall()
        return (
            f"| {rows:,} | {fitted:,} | {seconds:.0f} | {peak / 1e9:.1f} | {macro_f1:.4f} | {baseline(database):.4f} |"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[500_000, 5_350_000])
    sizes = parser.parse_args().rows
    print("| Synthetic flows | Distinct training rows | Seconds | Peak GB | Macro-F1 | XGBoost on a tenth |")
    print("|--:|--:|--:|--:|--:|--:|")
    for rows in sizes:
        with tempfile.TemporaryDirectory() as home:
            print(row(rows, Path(home)), flush=True)


if __name__ == "__main__":
    main()

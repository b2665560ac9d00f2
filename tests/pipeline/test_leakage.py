"""Test rows influence nothing. Each side of a comparison has a home of its own, so the store cannot hide a leak."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from ids_pipeline.flows.schema import LABEL, LINE
from ids_pipeline.flows.simulation import simulate
from ids_pipeline.home import Home
from ids_pipeline.stages.data import gated
from ids_pipeline.stages.model import detector
from ids_pipeline.stages.partition import balanced, folds, side, split

SETTINGS = {"budget": {"trials": 4}, "split": {"folds": 2}, "balance": {"max_rows": 100}}
SETTINGS["model"] = {"params": {"rounds": 8}}


def outcome(cell, probe):
    fitted = detector(cell)
    return fitted.model.header.recipe, fitted.header.decision, fitted.predict(probe).to_dicts()


def test_another_test_file_changes_neither_features_nor_parameters_nor_predictions(tmp_path, flows_file, make_run):
    simulate(600, tmp_path / "a.csv", seed=1)
    simulate(900, tmp_path / "b.csv", seed=2)
    other = pl.read_csv(tmp_path / "b.csv", infer_schema=False)
    other.with_columns(
        pl.col("Cat").shuffle(0).replace("Scan", "Never seen"),
        Flow_Duration=pl.lit("1e12"),
        Fwd_PSH_Flags=pl.col("Src_Port"),
    ).write_csv(tmp_path / "b.csv")
    first, second = (
        make_run(
            Home(tmp_path / name), "x", data={"files": flows_file, "test": tmp_path / f"{name}.csv"}, **SETTINGS
        ).cells[0]
        for name in "ab"
    )
    probe = side(first, "test").collect()
    assert outcome(first, probe) == outcome(second, probe)


@pytest.mark.parametrize("false_alarms", [None, 0.05])
def test_no_internal_test_row_reaches_balancing_selection_tuning_or_the_threshold(
    home, flows_file, make_run, false_alarms
):
    cell = make_run(home, "x", data=flows_file, false_alarms=false_alarms, **SETTINGS).cells[0]
    test, train = (side(cell, name).collect() for name in ("test", "train"))
    gated(cell)
    (split(cell).path / "test.parquet").unlink()
    for parsed in (home.store / "file").glob("*/*"):
        parsed.unlink()
    assert detector(cell).predict(test).height == test.height, "training finishes when no test row is on disk"
    data = folds(cell)
    tested = {row.tobytes() for row in data.header.coding.encode(test)}
    assert tested.isdisjoint(row.tobytes() for row in np.vstack([data.real.X, data.synthetic.X]))
    assert data.real.weight.sum() == train.height
    assert set(test[LINE]).isdisjoint(train[LINE])
    assert balanced(cell).summary["folds"] == 2
    assert set(test[LABEL]) <= set(data.header.classes)


def test_a_budget_in_trials_gives_the_same_model_in_a_fresh_process(tmp_path, flows_file, write, ask):
    here, there = Home(tmp_path / "here"), Home(tmp_path / "there")
    for home in (here, there):
        write(home, "x", data=flows_file, **SETTINGS)
    ask(here, "run", "x")
    command = [sys.executable, "-m", "ids_pipeline", "--home", there.root, "run", "x"]
    subprocess.run(command, check=True, capture_output=True)
    ours, theirs = (
        {f.name: f.read_bytes() for f in home.store.glob("model/*/detector/**/*.*")} for home in (here, there)
    )
    assert ours == theirs
    assert "xgboost.ubj" in ours

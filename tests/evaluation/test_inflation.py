import json

import numpy as np
import polars as pl
import pytest

from ids_pipeline.stages.evaluation import evaluation
from ids_pipeline.stages.inflation import inflation

QUICK = {
    "model": {"family": "decision-tree", "params": {"max_depth": None, "min_samples_leaf": 1}},
    "features": "all",
    "tuner": "none",
    "balance": "none",
    "budget": {"trials": 1},
    "split": {"folds": 2},
    "compute": {"threads": 1},
    "audit": "inflation",
}


def noise(path, seed, *, repeats=1, shift=0):
    """Features that say nothing of the class, unless shifted, and an address that says everything."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(["normal", "dos", "scan"], 600, p=[0.5, 0.42, 0.08])
    columns = {f"x{i}": rng.normal(size=600) + shift * (labels == "dos") for i in range(4)}
    table = pl.DataFrame({"src_ip": [f"10.0.0.{len(label)}" for label in labels], **columns, "label": labels})
    pl.concat([table] * repeats).write_csv(path)
    return path


def scores(run):
    return {row["protocol"]: row for row in inflation(run.whole).summary["inflated_scores"]}


def test_each_shortcut_turns_noise_into_a_score(tmp_path, home, make_run):
    run = make_run(home, "noise", data=noise(tmp_path / "flows.csv", 0, repeats=4), **QUICK)
    rows = scores(run)
    assert rows["honest"]["accuracy"] == evaluation(run.cells[0]).summary["metrics"]["accuracy"] < 0.6
    assert rows["twins across the split"]["accuracy"] > 0.9
    assert rows["identifiers kept"]["accuracy"] == 1
    assert rows["SMOTE before the split"]["macro_f1_gain"] > 0.15
    assert rows["threshold chosen on the test rows"]["binary_accuracy"] >= rows["honest"]["binary_accuracy"]
    assert rows["pooled random split"]["accuracy"] is None
    assert [name for name, row in rows.items() if not row["inflated"]] == ["honest"]
    assert list(inflation(run.whole).files) == ["tables/inflated_scores.parquet"]


def test_pooling_hides_a_shift_and_never_reaches_the_leaderboard(tmp_path, home, make_run, cli):
    data = {"files": noise(tmp_path / "train.csv", 0, shift=5), "test": noise(tmp_path / "test.csv", 1, shift=-5)}
    rows = scores(make_run(home, "shifted", data=data, **QUICK))
    assert rows["pooled random split"]["accuracy_gain"] > 0.3
    assert rows["SMOTE before the split"]["builds_on"] == "pooled random split"
    assert rows["twins across the split"]["detail"] == "No row repeats another."
    status, printed, _ = cli(home, "run", "shifted")
    assert status == 0
    assert "Inflated, not a result: with pooled random split" in printed
    query = "SELECT accuracy FROM leaderboard UNION ALL SELECT accuracy FROM metrics"
    assert json.loads(cli(home, "sql", query, "--format", "json")[1]) == [{"accuracy": rows["honest"]["accuracy"]}] * 2


@pytest.mark.slow
def test_nsl_kdd_jumps_when_its_files_are_pooled(real_data, home, make_run):
    data = {"files": real_data / "nsl-kdd/KDDTrain+_20Percent.txt.gz", "test": real_data / "nsl-kdd/KDDTest+.txt.gz"}
    rows = scores(make_run(home, "nsl", data=data, **QUICK))
    assert rows["honest"]["accuracy"] < 0.85
    assert rows["pooled random split"]["accuracy"] > 0.96

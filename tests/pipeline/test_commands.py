import subprocess
import sys
from importlib.metadata import version

import polars as pl
import pytest

from ids_pipeline.cli.train import _stem


@pytest.mark.parametrize(
    ("path", "name"),
    [("a/flows.csv", "flows"), ("KDDTrain+.txt.gz", "KDDTrain"), ("my week 1.zip", "my_week_1"), ("日本.csv", "flows")],
)
def test_the_default_name_is_the_first_files_stem(path, name):
    assert _stem(path) == name


def test_train_works_in_an_empty_home_and_a_mistake_loses_nothing(home, flows_file, cli, ask, tmp_path):
    metrics = ask(home, "train", flows_file, "--budget", 1, "--target", "binary")["metrics"]["flows"]
    assert metrics["macro_f1"] > 0.8
    written = (home.experiments / "flows.yaml").read_text()
    status, _, err = cli(home, "train", flows_file, "--label", "Kat")
    assert (status, "Cat" in err) == (2, True)
    assert (home.experiments / "flows.yaml").read_text() == written
    assert cli(home, "score", "flows", flows_file, "--output", tmp_path / "scored.parquet")[0] == 0
    assert set(pl.read_parquet(tmp_path / "scored.parquet")["prediction"]) == {"Normal", "Anomaly"}


def test_train_takes_the_method_of_another_experiment(home, flows_file, write, ask):
    write(home, "template", data="elsewhere.csv", model="decision-tree")
    ask(home, "train", flows_file, "--like", "template")
    assert ask(home, "sql", "SELECT experiment, model FROM leaderboard") == [
        {"experiment": "flows", "model": "decision-tree"}
    ]


def test_one_missing_data_set_does_not_stop_the_other_experiments(home, flows_file, write, cli):
    write(home, "absent", data="nowhere.csv")
    write(home, "present", data=flows_file, model="decision-tree")
    status, out, err = cli(home, "run", "absent", "present")
    assert (status, "present" in out, "nowhere.csv" in err) == (2, True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "demoo"], "Did you mean 'demo'"),
        (["run", "--until", "clen"], "Did you mean 'clean'"),
        (["train", "missing.csv"], "missing.csv"),
        (["train", "a.csv", "--false-alarms", "5"], "false_alarms"),
        (["train", "a.csv", "--label", "a", "--target", "binary"], "not both"),
        (["score", "nothing", "a.csv"], "nothing"),
        (["frobnicate"], "No such command"),
    ],
)
def test_bad_usage_exits_2_with_a_message(home, cli, arguments, message):
    status, out, err = cli(home, *arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_init_keeps_what_is_there(home, cli):
    assert "demo.yaml" in cli(home, "init")[1]
    (home.experiments / "demo.yaml").write_text("mine")
    assert cli(home, "init")[1] == ""
    assert (home.experiments / "demo.yaml").read_text() == "mine"


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "ids_pipeline", *map(str, arguments)]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_help_and_an_unchanged_rerun_import_nothing_heavy(home, flows_file, write, ask):
    heavy = {"polars", "sklearn", "xgboost", "duckdb", "optuna", "great_expectations"}
    assert not imported_by("--help") & {*heavy, "dagster", "pydantic", "numpy"}
    write(home, "x", data=flows_file)
    ask(home, "run", "x")
    assert imported_by("--home", home.root, "run", "x") & {*heavy, "dagster"} == {"dagster"}
    assert not imported_by("--home", home.root, "gc") & heavy


REAL = {
    "nsl-kdd": (["nsl-kdd/KDDTrain+_20Percent.txt.gz", "--test", "nsl-kdd/KDDTest+.txt.gz"], 5, 0.7),
    "unsw-nb15": (["unsw-nb15/UNSW_NB15_training-set.zip"], 10, 0.75),
    "ton-iot": (["ton-iot/train_test_network.parquet"], 10, 0.9),
    "rt-iot2022": (["rt-iot2022/RT_IOT2022.zip"], 12, 0.97),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_train_and_score_on_real_data(home, real_data, cli, ask, tmp_path, monkeypatch, name):
    arguments, classes, accuracy = REAL[name]
    monkeypatch.chdir(real_data)
    assert ask(home, "train", *arguments, "--name", name, "--budget", 2)["metrics"][name]["accuracy"] > accuracy
    assert len(ask(home, "sql", "FROM class_balance")) == classes
    assert cli(home, "score", name, arguments[0], "--output", tmp_path / "scored.parquet")[0] == 0
    scored = pl.read_parquet(tmp_path / "scored.parquet")
    assert scored["status"].to_list() == ["ok"] * ask(home, "sql", "FROM datasets")[0]["rows_read"]


def test_a_grid_of_targets_runs_on_data_that_lacks_some(home, flows_file, write, cli, ask, tmp_path):
    pl.read_csv(flows_file, infer_schema=False).drop("Sub_Cat").write_csv(tmp_path / "two.csv")
    write(home, "template", data="elsewhere.csv", tuner="none", grid={"target": ["subcategory", "binary"]})
    status, out, _ = cli(home, "train", tmp_path / "two.csv", "--like", "template")
    assert (status, "no target subcategory" in out) == (0, True)
    ask(home, "train", tmp_path / "two.csv", "--like", "template", "--label", "Cat", "--name", "own")
    assert {row["cell"] for row in ask(home, "sql", "FROM cells")} == {"target=binary", ""}


def test_the_version_is_printed(home, cli):
    assert cli(home, "--version")[:2] == (0, f"ids-pipeline {version('ids-pipeline')}\n")

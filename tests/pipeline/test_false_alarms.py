import json

import numpy as np
import polars as pl
import pytest

from ids_pipeline.errors import InputError
from ids_pipeline.flows.folds import Folds
from ids_pipeline.home import Home
from ids_pipeline.stages.alarms import alarms
from ids_pipeline.stages.model import detector, model
from ids_pipeline.stages.partition import side
from ids_pipeline.stages.unseen import unseen

TELLING = {"flood": "rate", "scan": "ports", "theft": "upload", "tunnel": "entropy", "smuggling": "urgent"}
PARAMS = {"rounds": 8, "learning_rate": 0.5, "colsample_bytree": 1}
QUICK = {"features": "all", "tuner": "none", "budget": {"trials": 1}, "model": {"params": PARAMS}}


def write(path, seed, **rows):
    """Synthetic flows. Each attack stands out in one column of its own; `urgent` is otherwise constant."""
    random, label = np.random.default_rng(seed), np.repeat(list(rows), list(rows.values()))
    columns = {column: random.lognormal(3, 0.3, len(label)) for column in TELLING.values()} | {"urgent": 0}
    columns = {column: columns[column] + 9000 * (label == attack) for attack, column in TELLING.items()}
    pl.DataFrame(columns | {"label": label}).sample(fraction=1, shuffle=True, seed=seed).write_csv(path)
    return str(path)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    return {
        "files": write(folder / "train.csv", 0, normal=3000, flood=100, scan=100, theft=100),
        "test": write(folder / "test.csv", 1, normal=2000, flood=50, scan=50, tunnel=50, smuggling=50),
        "other": write(folder / "other.csv", 2, normal=400, tunnel=100),
    }


@pytest.fixture(scope="module")
def cell_of(tmp_path_factory, make_run, files):
    home = Home(tmp_path_factory.mktemp("budget"))

    def make(name="variant", **settings):
        usual = QUICK | {"data": {"files": files["files"], "test": files["test"]}, "false_alarms": 0.02}
        return make_run(home, name, **usual | settings).cells[0]

    return make


@pytest.fixture(scope="module")
def cell(cell_of, files):
    return cell_of("budgeted", evaluation={"leave_one_out": True, "transfer": files["other"]})


@pytest.fixture(scope="module")
def sql(cell, cli):
    status, _, err = cli(cell.run.home, "run", "budgeted")
    assert status == 0, err
    return lambda query: json.loads(cli(cell.run.home, "sql", query, "--format", "json")[1])


def test_the_budget_is_spent_on_flows_that_training_never_saw(cell):
    flows = side(cell, "calibration").collect()
    assert set(flows["__label"]) == {"normal"}
    assert set(flows["__hash"]).isdisjoint(side(cell, "train").collect()["__hash"])
    assert detector(cell).predict(flows)["alert"].sum() == int(0.02 * flows.height)


def test_attacks_that_only_novelty_catches_are_scored_unknown(cell, cli, sql, files, tmp_path):
    assert cli(cell.run.home, "score", "budgeted", files["test"], "--output", tmp_path / "out.csv")[0] == 0
    scored = pl.read_csv(tmp_path / "out.csv").with_columns(pl.read_csv(files["test"])["label"])
    commonest = dict(scored.group_by("label").agg(pl.col("prediction").mode().first()).rows())
    assert commonest == {name: name for name in ("normal", "flood", "scan")} | {
        "tunnel": "unknown",
        "smuggling": "unknown",
    }
    assert (scored["alert"] == (scored["prediction"] != "normal")).all()


def test_the_deployed_operating_point_is_the_evaluated_detector(sql):
    points = sql("SELECT * FROM operating_points ORDER BY budget")
    [metrics] = sql("SELECT detection_rate, false_alarm_rate FROM metrics")
    assert {point["budget"]: point["deployed"] for point in points} == {0.001: 0, 0.005: 0, 0.01: 0, 0.02: 1}
    assert metrics.items() <= points[-1].items()
    assert points[0]["false_alarm_rate"] < points[-1]["false_alarm_rate"] == pytest.approx(0.02, abs=0.015)


def test_seen_and_unseen_attacks_are_told_apart(sql):
    rows = sql("SELECT seen, attacks, recall FROM seen_and_unseen ORDER BY seen")
    assert rows == [{"seen": False, "attacks": 2, "recall": 1}, {"seen": True, "attacks": 2, "recall": 1}]


def test_leaving_an_attack_out_shows_what_novelty_adds(sql):
    rows = sql("SELECT * FROM leave_one_out")
    assert [row["attack"] for row in rows] == ["flood", "scan"]
    assert all(row["recall"] == 1 and row["classifier_recall"] < 0.3 for row in rows)
    assert all(0 < row["distinct_false_alarm_rate"] == row["false_alarm_rate"] < 0.04 for row in rows)


def test_a_left_out_attack_reaches_no_search(cell):
    unseen(cell)
    used = {Folds.load(path).header.names for path in cell.run.used if path.parent.name == "balanced"}
    assert used >= {("normal", "scan", "theft"), ("flood", "normal", "theft")}


def test_another_data_set_is_judged_with_the_unchanged_detector(sql):
    [row] = sql("SELECT * FROM transfer")
    assert (row["test_rows"], row["detection_rate"]) == (500, 1)
    assert 0 < row["false_alarm_rate"] < 0.06


def test_other_test_rows_change_nothing_in_the_detector(cell, cell_of, files):
    assert model(cell_of(data={"files": files["files"], "test": files["other"]})).path == model(cell).path


def test_novelty_can_be_turned_off(cell_of):
    plain = cell_of(novelty=False)
    assert detector(plain).novelty is None
    assert alarms(plain).summary["unseen_recall"] < 0.3


@pytest.mark.parametrize(("holdout", "source"), [(0.4, "holdout"), (0, "validation")])
def test_without_a_budget_other_training_rows_set_the_operating_points(cell_of, holdout, source):
    points = alarms(cell_of(false_alarms=None, promotion={"holdout": holdout})).summary["operating_points"]
    assert [point.get("thresholds_from") for point in points] == [source] * 4 + [None]
    assert [point["deployed"] for point in points] == [False] * 4 + [True]
    assert points[3]["false_alarm_rate"] < 0.04


def test_an_odd_benign_flow_that_repeats_does_not_flood_the_alerts(cell_of, files, tmp_path):
    flows = pl.read_csv(files["files"])
    heartbeat = flows.filter(label="normal").head(1).with_columns(entropy=pl.lit(9000.0))
    pl.concat([flows, *[heartbeat] * 2000]).write_csv(tmp_path / "beating.csv")
    beating = cell_of(data={"files": tmp_path / "beating.csv", "test": files["test"]})
    repeated = side(beating, "train").filter(pl.col("entropy") == 9000).collect()
    assert repeated.height == 2000
    assert not detector(beating).predict(repeated)["alert"].any()
    assert not model(beating).table("novelty_candidates")["chosen"][0]


def test_other_data_with_other_columns_is_refused(cell_of, files, tmp_path):
    pl.read_csv(files["other"]).drop("ports").write_csv(tmp_path / "narrow.csv")
    with pytest.raises(InputError, match=r"narrow\.csv lacks .*ports"):
        unseen(cell_of(evaluation={"transfer": tmp_path / "narrow.csv"}))


def test_leaving_attacks_out_needs_a_budget(cell_of):
    with pytest.raises(InputError, match="add `false_alarms"):
        cell_of(false_alarms=None, evaluation={"leave_one_out": True})


def test_few_flows_give_a_detector_and_a_warning_and_one_attack_cannot_be_left_out(cell_of, tmp_path):
    small = cell_of(data=write(tmp_path / "few.csv", 3, normal=60, flood=30), evaluation={"leave_one_out": True})
    notes = " ".join(model(small).summary["notes"])
    assert "too few to measure a false-alarm rate of 2%" in notes
    assert "There is no novelty detector" in notes
    with pytest.raises(InputError, match="two or more attack names"):
        unseen(small)

import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from ids_pipeline import load_detector
from ids_pipeline.errors import InputError
from ids_pipeline.flows.schema import ROW_HASH
from ids_pipeline.home import Home
from ids_pipeline.operations.contrast import contrasts
from ids_pipeline.operations.promotion import judge
from ids_pipeline.operations.settings import PromotionSettings
from ids_pipeline.resources.registry import Registry
from ids_pipeline.stages.champion import champion

STUMP = {"model": {"params": {"rounds": 1, "max_depth": 1}}}


@pytest.fixture
def retrain(make_run, quick):
    def run(home, unattended=False, **settings):
        return champion(replace(make_run(home, "net", **quick | settings), unattended=unattended).whole)

    return run


def test_an_unchanged_rerun_decides_nothing(trained, retrain):
    again = retrain(trained, description="only the words differ")
    assert not again.computed
    assert again.summary["champion"] == 1
    assert len(Registry(trained, "net").history().events) == 1


def test_a_good_week_is_promoted_and_a_rollback_lasts(trained, retrain, put, week, cli, sql):
    put(trained, "data/1.csv", week(1))
    assert retrain(trained).summary["champion"] == 2
    assert cli(trained, "rollback", "net")[:2] == (0, "Version 1 is the champion of net, in place of version 2.\n")
    assert cli(trained, "run", "net")[0] == 0
    board = "SELECT champion_version, is_champion FROM leaderboard"
    assert sql(board) == [{"champion_version": 1, "is_champion": False}]
    assert cli(trained, "rollback", "net")[0] == 2
    assert cli(trained, "promote", "net", 2)[0] == 0
    assert sql(board) == [{"champion_version": 2, "is_champion": True}]
    status, _, message = cli(trained, "promote", "net", 9)
    assert (status, "Choose from: 1, 2" in message) == (2, True)

    old, new = (version.contender() for version in Registry(trained, "net").versions())
    assert old.holdout[ROW_HASH].is_in(new.holdout[ROW_HASH].implode()).all()
    assert not np.isin(new.holdout[ROW_HASH], np.concatenate([old.trained, new.trained])).any()


def test_flipped_labels_are_caught_even_when_the_clean_week_is_gone(trained, retrain, put, week, flipped, receiver):
    put(trained, "data/0.csv", flipped(week(1)))
    for _ in range(2):
        result = retrain(trained, webhook="HOOK")
        assert (result.summary["champion"], result.summary["latest"]) == (1, 2)
        assert "recall of Mirai" in result.summary["notes"][0]
    assert [message["version"] for message in receiver.of("challenger_rejected")] == [2]
    recent = [c for c in Registry(trained, "net").history().events[-1].contrasts if c["holdout"] == "recent"]
    assert next(c for c in recent if c["measure"] == "false-alarm rate")["loss"] < 0


def test_labels_that_cannot_be_learned_lose_the_allowance_for_noise(trained, retrain, put, week):
    put(trained, "data/1.csv", week(1).with_columns(pl.col("Cat").shuffle(seed=0)))
    assert "The new labels may be wrong" in retrain(trained).summary["notes"][0]
    found = Registry(trained, "net").history().events[-1].contrasts
    assert {each["allowed"] for each in found if each["holdout"] == "earlier"} == {0.01, 0.005, 0.02}


def test_too_few_new_rows_leave_the_champion(trained, retrain, put, week):
    put(trained, "data/1.csv", week(1).head(100))
    result = retrain(trained, data={"files": ["data", "data/1.csv"]}, promotion={"macro_f1": 0.5})
    assert result.summary["champion"] == 1
    assert "too few rows to tell" in result.summary["notes"][0]


def test_a_rebuilt_history_and_an_empty_holdout_let_nothing_through(trained, retrain, put, week):
    registry = Registry(trained, "net")
    (registry.folder / "history.json").unlink()
    registry.promote(1)
    put(trained, "data/1.csv", week(1))
    result = retrain(trained, promotion={"holdout": 0})
    assert (result.summary["champion"], "too few rows" in result.summary["notes"][0]) == (1, True)


def test_worse_settings_go_live_only_by_hand(trained, retrain):
    assert retrain(trained, unattended=True, **STUMP).summary["champion"] == 1
    by_hand = retrain(trained, **STUMP).summary
    assert by_hand["champion"] == 2
    assert "although it is worse" in by_hand["notes"][0]
    assert "macro-F1" in by_hand["notes"][1]
    assert (retrain(trained).summary["champion"], len(Registry(trained, "net").versions())) == (1, 2)


def test_rows_that_either_trained_on_do_not_judge(first_week):
    contender = Registry(first_week, "net").champion().contender()
    seen = replace(contender, trained=contender.holdout[ROW_HASH].to_numpy())
    assert judge(contender, contender, PromotionSettings(), new_data=False).objection is None
    for pair in ((seen, contender), (contender, seen)):
        assert "too few rows" in judge(*pair, PromotionSettings(), new_data=False).objection


@pytest.mark.parametrize(("lost", "worse"), [(2, False), (12, True)])
def test_a_rare_class_counts_on_its_own_and_noise_is_allowed_for(lost, worse):
    truth = ["ok"] * 5000 + ["rare"] * 30
    rows = pl.DataFrame({"truth": truth, "champion": truth, "challenger": truth[:-lost] + ["ok"] * lost})
    found = {each.measure: each.worse for each in contrasts("all", rows, ["ok"], PromotionSettings())}
    assert (found["recall of rare"], found["false-alarm rate"]) == (worse, False)
    assert contrasts("all", rows, ["ok"], PromotionSettings(noise=0))[-1].worse


def test_more_false_alarms_are_worse():
    truth = ["ok"] * 1000 + ["bad"] * 1000
    rows = pl.DataFrame({"truth": truth, "champion": truth, "challenger": ["bad"] * 20 + truth[20:]})
    assert [c.measure for c in contrasts("all", rows, ["ok"], PromotionSettings()) if c.worse] == ["false-alarm rate"]


def test_the_registry_alone_scores_elsewhere(first_week, tmp_path, week):
    shutil.copytree(first_week.root / "detectors", tmp_path / "detectors")
    assert load_detector("net", tmp_path).score(week(1)).equals(load_detector("net", first_week.root).score(week(1)))
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(str(first_week.root).encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("FORMAT", "99", "Upgrade"),
        ("history.json", "{", "damaged"),
        ("1/version.json", "", "damaged"),
        ("1/detector/detector.json", "{}", "damaged"),
    ],
)
def test_a_damaged_or_newer_registry_is_refused(first_week, tmp_path, file, text, message):
    shutil.copytree(first_week.root / "detectors", tmp_path / "detectors")
    (Home(tmp_path).detectors("net") / file).write_text(text)
    with pytest.raises(InputError, match=message):
        load_detector("net", tmp_path)

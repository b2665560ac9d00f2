from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from ids_pipeline.evaluation.comparison import Arm, Result, mean_convergence, paired_tests, sentences, standings
from ids_pipeline.evaluation.convergence import convergence
from ids_pipeline.stages.comparison import comparison

LABELS = np.random.default_rng(0).choice(["dos", "ok"], 1500)
FIGURES = ("accuracy", "macro_f1", "detection_rate", "false_alarm_rate", "training_seconds", "scoring_seconds")


def trials(*values, pruned=()):
    states = ["pruned" if number in pruned else "complete" for number in range(len(values))]
    table = pl.DataFrame({"value": values, "state": states, "rows_per_class": None}).with_row_index("number")
    return {"trials": table.with_columns(winner=pl.col("number") == 0)}


def arm(name, accuracy, validation, seeds=(0, 1, 2), **more):
    def result(seed):
        right = np.random.default_rng([seed, *name.encode()]).random(len(LABELS)) < accuracy
        rows = {"flow": range(len(LABELS)), "label": LABELS, "prediction": np.where(right, LABELS, "scan")}
        curve = convergence(trials(*[0.5 + seed / 10] * (2 + seed)))
        return Result(validation, dict.fromkeys(FIGURES, right.mean()), ("a",), 3, pl.LazyFrame(rows), curve)

    return Arm("label", name, {seed: result(seed) for seed in seeds}, **more)


def test_a_real_lead_is_found_and_noise_is_called_noise():
    arms = [arm("weak", 0.8, 0.7), arm("first", 0.9, 0.9), arm("equal", 0.9, 0.8)]
    table, tests = standings(arms, "accuracy"), paired_tests(arms, "accuracy")
    assert tests.select("arm", "against", "verdict").rows() == [
        ("first", "equal", "noise"),
        ("first", "weak", "better"),
    ]
    assert all(
        low < truth < high for low, truth, high in zip(table["low"], (0.9, 0.9, 0.8), table["high"], strict=True)
    )
    assert "clearly better than 1, and only noise parts it from 1" in sentences(table, tests)[0]


def test_test_rows_choose_no_leader():
    arms = [arm("lucky", 0.95, 0.5, seeds=[0]), arm("chosen", 0.8, 0.6, seeds=[0])]
    table, tests = standings(arms, "accuracy"), paired_tests(arms, "accuracy")
    assert table["arm"].to_list() == ["chosen", "lucky"]
    assert tests["verdict"].to_list() == ["worse"]
    assert "With one seed" in sentences(table, tests)[-1]


def test_targets_keep_their_order_and_are_never_compared():
    arms = [replace(arm(name, 0.9, 0.5, seeds=[0]), target=target) for target in ("kind", "binary") for name in "ab"]
    assert standings(arms, "accuracy")["rank"].to_list() == [1, 2, 1, 2]
    assert paired_tests(arms, "accuracy")["target"].to_list() == ["kind", "binary"]


def test_many_equal_arms_give_no_finding():
    tests = paired_tests([arm(f"arm {number}", 0.9, 0.5, seeds=[0]) for number in range(30)], "accuracy")
    assert set(tests["verdict"]) == {"noise"}
    assert (tests["adjusted_p_value"] > tests["p_value"]).any()


def test_arms_meet_their_baselines_on_the_seeds_that_both_finished():
    arms = [arm("a", 0.9, 0.9), arm("b", 0.9, 0.8, baselines=("c",)), arm("c", 0.9, 0.7, seeds=[1, 2])]
    pairs = paired_tests(arms, "accuracy").select("arm", "against", "seeds").rows()
    assert pairs == [("a", "b", 3), ("a", "c", 2), ("b", "c", 2)]


def test_convergence_ignores_pruned_trials_and_averages_what_all_seeds_reached():
    assert convergence(trials(0.5, 0.9, 0.7, 0.6, pruned=[1]))["best"].to_list() == [0.5, 0.5, 0.7, 0.7]
    assert mean_convergence([arm("a", 0.9, 0.9)])["best"].to_list() == pytest.approx([0.6, 0.6])


def test_a_grid_gets_only_the_baselines_that_it_lacks(home, make_run, flows_file):
    run = make_run(
        home,
        "grid",
        data=flows_file,
        model="decision-tree",
        balance="none",
        split={"folds": 2},
        budget={"trials": 2},
        tuner={"rows": 300},
        grid={"features": {"all": "all", "one": {"method": "anova", "count": 1}}, "seed": [0, 1]},
        evaluation={"baselines": ["all-features", "random-search"]},
        compute={"threads": 1},
    )
    artifact = comparison(run.whole)
    arms = {row["arm"]: row for row in artifact.table("comparisons").iter_rows(named=True)}
    plain = ["features=all", "features=one"]
    assert {name: row["baseline"] for name, row in arms.items()} == dict.fromkeys(plain, False) | {
        f"{name}, tuner=random (baseline)": True for name in plain
    }
    assert {row["seeds"] for row in arms.values()} == {2}
    assert arms[plain[0]]["test_score"] == pytest.approx(arms[plain[0]]["macro_f1"])
    assert arms[plain[0]]["test_score"] > arms[plain[1]]["high"]
    assert set(artifact.table("convergence")["arm"]) == set(arms)
    assert "features=one &" in (artifact.path / "exports" / "comparisons.tex").read_text()

import numpy as np
import polars as pl
import pytest

from ids_pipeline.evaluation.alarms import Reference, operating_point, outcome, recall_by_name, sentences
from ids_pipeline.search.calibration.thresholds import Scores

ATTACK = np.arange(1100) < 100
BY_NAME = recall_by_name(
    pl.DataFrame(
        {
            "name": ["old", "old", "new", "new", "new", "new"],
            "prediction": ["dos", "dos", "unknown", "dos", "unknown", "normal"],
            "alert": [True, True, True, True, True, False],
        }
    ),
    ["old", "untested"],
)


def test_precision_and_volume_follow_the_stated_prevalence_not_the_test_rows():
    alert = np.r_[np.arange(100) < 90, np.arange(1000) < 10]
    figures = outcome(ATTACK, alert, 0.001)
    assert figures["alerts_per_million"] == pytest.approx(900 + 9990)
    assert figures["precision"] == pytest.approx(900 / 10890)


def test_precision_is_undefined_without_alerts():
    assert outcome(ATTACK, np.zeros(1100, bool), 0.01)["precision"] is None


def test_test_rows_do_not_move_the_threshold_and_an_overrun_is_reported():
    reference = Reference("calibration", Scores(np.linspace(0, 0.5, 1000)))
    point = operating_point(reference, Scores(np.r_[np.ones(100), np.linspace(0, 1, 1000)]), ATTACK, 0.01, 0.01)
    assert point["false_alarm_rate"] == pytest.approx(0.505, abs=0.002)
    assert "above the 1% budget" in next(sentences(point, 1000, BY_NAME))


def test_a_rate_within_sampling_error_of_the_budget_is_no_overrun():
    reference = Reference("calibration", Scores(np.linspace(0, 1, 1000)))
    point = operating_point(reference, Scores(np.r_[np.ones(100), np.linspace(0, 1.004, 1000)]), ATTACK, 0.01, 0.01)
    assert point["false_alarm_rate"] > 0.01
    assert not any("budget" in sentence for sentence in sentences(point, 1000, BY_NAME))


def test_a_budget_that_the_flows_cannot_resolve_is_marked():
    reference, test = Reference("holdout", Scores(np.linspace(0, 1, 500))), Scores(np.linspace(1, 0, 1100))
    assert [operating_point(reference, test, ATTACK, b, 0.01)["enough_flows"] for b in (0.001, 0.005)] == [False, True]


def test_recall_is_given_for_seen_and_unseen_names_apart():
    assert BY_NAME.select("name", "seen", "novelty_alerts", "recall").rows() == [
        ("new", False, 2, 0.75),
        ("old", True, 0, 1),
    ]

import numpy as np
import polars as pl
import pytest
from scipy import stats

from ids_pipeline.evaluation.statistics import bootstrap, estimate, holm, stability


def test_seeds_alone_give_students_test():
    values = [0.02, 0.05, -0.01, 0.03]
    found, expected = estimate(values, [0.0]), stats.ttest_1samp(values, 0)
    assert found.p_value == pytest.approx(expected.pvalue)
    assert found.interval == pytest.approx(tuple(expected.confidence_interval()))


def test_more_seeds_do_not_shrink_the_chance_in_the_test_rows():
    assert estimate([0.5] * 50, [1e-4] * 50).interval == pytest.approx((0.4804, 0.5196), abs=1e-4)


def test_equal_predictions_are_no_difference():
    assert estimate([0.0, 0.0], [0.0, 0.0]).p_value == 1


@pytest.mark.parametrize("repeats", [1, 25])
def test_the_bootstrap_has_the_binomial_spread_of_distinct_flows(repeats):
    flows = pl.DataFrame({"flow": np.repeat(np.arange(400), repeats), "label": "a"})
    (scores,) = bootstrap(flows, [pl.Series(np.where(flows["flow"] < 320, "a", "b"))], "accuracy")
    assert scores[0] == 0.8
    assert scores[1:].std() == pytest.approx((0.8 * 0.2 / 400) ** 0.5, rel=0.15)


def test_holm_steps_down_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_stability_runs_from_random_to_equal():
    rng = np.random.default_rng(0)
    assert stability([rng.choice(40, 10, replace=False) for _ in range(30)], 40) == pytest.approx(0, abs=0.05)
    assert stability([("a", "b")] * 3, 5) == 1
    assert stability([("a", "b")] * 3, 2) is None
    assert stability([("a", "b")], 5) is None

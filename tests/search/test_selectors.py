from dataclasses import replace

import numpy as np
import pytest
from pydantic import ValidationError
from scipy.stats import f_oneway

from ids_pipeline.errors import InputError
from ids_pipeline.flows.matrix import signed_log
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.methods import SELECTORS
from ids_pipeline.search.selection import Selection, kept
from ids_pipeline.search.selectors import statistics
from ids_pipeline.search.settings import FeatureSettings

PLANTED = {"a", "b", "c"}
RANKING = ["correlation", "anova", "mutual-information", "importance"]
MEASURES = [statistics.correlation, statistics.anova, statistics.mutual_information]
QUICK = {"proposals": 60, "population": 10, "rows": 300, "penalty": 0.05}


def select(context, relabelled=None, **settings):
    return kept(Selection(context, relabelled=relabelled or {}).choose(FeatureSettings(**settings)))


def decided_by(folds, name):
    y = (folds.real.X[:, folds.header.coding.names.index(name)] > 0).astype(np.int32)
    return lambda: replace(folds, real=replace(folds.real, y=y))


@pytest.mark.parametrize("method", SELECTORS)
def test_every_selector_recovers_the_planted_features(make_context, method):
    of = ["anova", "importance"] if method in ("intersection", "union") else []
    chosen = select(make_context(), method=method, of=of, **QUICK)
    assert set(chosen) >= PLANTED
    assert len(chosen) <= 9 or method in ("all", "pca", "auto")


@pytest.mark.parametrize("method", [*RANKING, "all", "ga"])
def test_a_count_keeps_the_best(make_context, method):
    assert set(select(make_context(), method=method, count=3, **QUICK | {"proposals": 300})) == PLANTED


def test_a_penalty_shrinks_the_subset(make_context):
    sizes = [len(select(make_context(), method="ga", **QUICK | {"penalty": each})) for each in (-0.5, 0.5)]
    assert sizes[0] > 8 > 5 > sizes[1]


@pytest.mark.parametrize("measure", MEASURES)
def test_no_statistic_depends_on_the_order_of_class_codes_or_levels(make_context, measure):
    folds, shuffle = make_context().folds, np.array([2, 0, 3, 1])
    X = folds.real.X.copy()
    X[:, -1] = shuffle[X[:, -1].astype(int)]
    recoded = replace(folds, real=replace(folds.real, X=X, y=shuffle[folds.real.y]))
    assert statistics.scores(recoded, measure) == pytest.approx(statistics.scores(folds, measure))


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("filling", [0, np.nan])
def test_a_feature_that_never_varies_scores_nothing(make_context, measure, filling):
    folds = make_context().folds
    folds.real.X[:, 1], folds.real.X[:, -1] = filling, 0
    scores = statistics.scores(folds, measure)
    assert [scores[1], scores[-1]] == pytest.approx([0, 0], abs=1e-9)


def test_statistics_agree_with_numpy_and_scipy(make_context):
    folds = make_context().folds
    x, y = signed_log(folds.real.X[:, -2].astype(float)), folds.real.y
    strongest = max(abs(np.corrcoef(x, y == code)[0, 1]) for code in range(4))
    f = f_oneway(*(x[y == code] for code in range(4))).statistic
    assert statistics.scores(folds, statistics.correlation)[-2] == pytest.approx(strongest)
    assert statistics.scores(folds, statistics.anova)[-2] * (len(y) - 4) / 3 == pytest.approx(f)


def test_intersection_and_union(make_context):
    context, of = make_context(), [{"method": "anova", "count": 2}, {"method": "importance", "count": 6}]
    first, second = (set(select(context, **part)) for part in of)
    assert set(select(context, method="intersection", of=of)) == first & second
    assert set(select(context, method="union", of=of)) == first | second != first


def test_an_empty_intersection_says_what_each_side_chose(make_context):
    context = make_context()
    targets = {"first": decided_by(context.folds, "a"), "second": decided_by(context.folds, "b")}
    with pytest.raises(InputError, match=r"(?s)intersection is empty.*target first: a\n.*target second: b\n.*union"):
        select(context, targets, method="anova", count=1, targets="all")


def test_the_history_is_the_same_on_any_number_of_threads(make_context):
    def history(threads):
        selection = Selection(make_context(threads=threads))
        selection.choose(FeatureSettings(method="pso", **QUICK))
        return [row | {"seconds": 0} for row in selection.histories[0]]

    rows = history(1)
    assert rows == history(3)
    assert sum(row["phase"] == "explore" for row in rows) == QUICK["proposals"]
    assert [row["phase"] for row in rows if row["winner"]] == ["confirm"]


def test_without_time_an_optimiser_still_returns_a_scored_subset(make_context):
    selection = Selection(make_context(), Allowance(seconds=0))
    chosen = kept(selection.choose(FeatureSettings(method="pso")))
    assert [row["features"] for row in selection.histories[0] if row["value"]] == [chosen]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "intersection", "of": ["pso"]}, "two or more"),
        ({"method": "pso", "of": ["ga", "gwo"]}, "only they"),
        ({"method": "union", "of": ["pca", "gwo"]}, "cannot be combined"),
        ({"method": "union", "of": ["anova", "firfly"]}, "Did you mean 'firefly'"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(ValidationError, match=message):
        FeatureSettings(**settings)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ids_pipeline.flows.folds import Folds, FoldsHeader
from ids_pipeline.flows.matrix import Coding, Rows
from ids_pipeline.flows.schema import Column
from ids_pipeline.models.novelty import Novelty
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.search.calibration.choice import ranked
from ids_pipeline.search.calibration.notes import cautions
from ids_pipeline.search.calibration.prototypes import METHODS, fit_novelty, with_constants
from ids_pipeline.search.calibration.rehearsal import rehearsals
from ids_pipeline.search.calibration.sample import MOST_ATTACKS, Sample
from ids_pipeline.search.calibration.thresholds import Scores, Thresholds, allowance, threshold_for

NUMBERS = tuple(Column(name=name, key=name, kind="number") for name in "abcd")
CODING = Coding(columns=(Column(name="s", key="s", kind="category"), *NUMBERS), levels={"s": ("dns", "ssh", "web")})
RECIPE = Recipe(features=CODING.names, family="xgboost", params={"rounds": 5})
UNSURE = np.float32([0.5])

tied_scores = st.lists(st.sampled_from([0, 1e-9, 0.25, 0.5, 1]) | st.floats(0, 1, width=32), min_size=1, max_size=200)


def flows(rows, raised=(), seed=0):
    """Synthetic coded flows of the services dns and web, with the columns in `raised` a thousand times greater."""
    random = np.random.default_rng([seed, *raised])
    X = np.column_stack([random.choice([0, 2], rows), random.lognormal(3, 0.3, (rows, 4))]).astype(np.float32)
    X[:, list(raised)] *= 1000
    return X


def folds_of(benign, attacks, named=True):
    X, sizes = np.concatenate([benign, *attacks]), [len(benign), *map(len, attacks)]
    name = np.repeat(np.arange(len(sizes)), sizes)
    names = tuple(map(str, range(len(sizes))))
    header = FoldsHeader(coding=CODING, classes=("normal", "attack"), benign=(True, False), names=names, count=2)
    real, fold = Rows(X, np.sign(name), np.ones(len(X), np.float32)), np.arange(len(X)) % 2
    return Folds(header, real, fold, name if named else real.y, real[:0], fold[:0])


def candidates(folds):
    return ranked(list(rehearsals(folds, Sample.of(folds, 0), RECIPE, 1)), 0.02)


@given(tied_scores, st.floats(0, 1))
def test_a_threshold_is_the_lowest_that_keeps_within_the_allowance(scores, rate):
    scores = np.float32(scores)
    allowed = allowance(len(scores), rate)
    alarms = (scores > threshold_for(scores, allowed)).sum()
    assert alarms == max(count for count in ((scores > each).sum() for each in scores) if count <= allowed)


@given(tied_scores, st.floats(0, 1), st.floats(0, 1))
def test_two_detectors_together_keep_within_the_budget(scores, rate, share):
    benign = Scores(np.float32(scores), np.float32(scores[::-1]) - 0.5)
    assert Thresholds.spending(benign, rate, share).alerts(benign).sum() <= allowance(len(scores), rate)


def test_the_novelty_detector_spends_what_the_classifier_leaves():
    benign = Scores(*np.random.default_rng(0).random((2, 1000)))
    thresholds = Thresholds.spending(benign, 0.1, 0.25)
    assert (thresholds.classified(benign).sum(), thresholds.alerts(benign).sum()) == (75, 100)


def test_a_rounding_error_does_not_tip_repeated_flows_over_the_threshold():
    assert np.nextafter(np.float32(0.2), 1) < threshold_for(np.float32([0.2] * 99 + [0.9]), 5) < 0.9


@pytest.mark.parametrize(
    ("alarms", "distinct", "phrase"),
    [(0, 50, "too few to measure"), (20, 300, "may be well off"), (2, 2000, "spends only 0.1% of its 1% budget")],
)
def test_a_weak_threshold_is_explained(alarms, distinct, phrase):
    assert phrase in " ".join(cautions(np.arange(2000) < alarms, np.arange(2000) % distinct, 0.01))


def test_a_firm_threshold_needs_no_caution():
    assert not list(cautions(np.arange(2000) < 20, np.arange(2000), 0.01))


@pytest.fixture(scope="module", params=METHODS)
def novelty(request):
    benign = np.concatenate([flows(600), flows(1, [4])])
    return fit_novelty(benign, [flows(40, [1])], CODING, METHODS[request.param], 0)


def test_no_prototype_is_a_flow_not_even_an_outlying_one(novelty):
    X = np.concatenate([flows(600), flows(1, [4]), flows(40, [1])])
    X[:, 0] /= 2
    points, prototypes = novelty.header.embedding.apply(X), np.concatenate([novelty.benign, novelty.attacks])
    assert novelty.coding.levels == {"s": ("dns", "web")}
    assert np.abs(points[:, None] - prototypes).max(axis=2).min() > 1e-3


def test_strange_numbers_and_levels_score_above_benign_flows_and_gaps_do_not(novelty):
    usual = np.float32([0, 20, 20, 20, 20])
    huge, new_level, gap = usual * [1, 1, 1, 1e37, 1], usual + np.eye(5)[0] * 2, usual * [1, 1, np.nan, 1, 1]
    scores = novelty.score(np.float32([usual, gap, huge, new_level]), UNSURE)
    assert np.isfinite(scores).all()
    assert scores[:2].max() + 2 < scores[2:].min()


def test_a_stored_detector_scores_the_same_in_any_batch(novelty, tmp_path):
    novelty.save(tmp_path)
    X = flows(5000, seed=1)
    assert np.allclose(Novelty.load(tmp_path).score(X[4000:], UNSURE), novelty.score(X, UNSURE)[4000:], atol=1e-5)


def test_a_constant_counts_only_once_it_changes(novelty):
    watching, X = with_constants(novelty, {Column(name="k", key="k", kind="number"): 7}), flows(50, seed=1)
    X[:, 0] /= 2
    same, changed = (watching.score(np.insert(X, 0, value, axis=1), UNSURE) for value in (7, 7000))
    assert np.allclose(same, novelty.score(X, UNSURE), atol=1e-5)
    assert changed.min() > same.max()


@pytest.mark.parametrize("named", [True, False])
def test_novelty_is_chosen_where_each_attack_is_unlike_the_others(named):
    folds = folds_of(flows(900), [flows(60, [column]) for column in (1, 2, 3)], named)
    found = candidates(folds)
    alone = next(each for each in found if each.method is None)
    assert Sample.of(folds, 0).clustered != named
    assert found[0].share > 0
    assert found[0].unseen_recall > 0.95
    assert alone.unseen_recall < (0.2 if named else 0.9)


def test_the_share_is_zero_where_the_classifier_already_catches_new_attacks():
    best = candidates(folds_of(flows(900), [flows(60, [1], seed) for seed in range(3)]))[0]
    assert (best.method, best.share) == (None, 0)
    assert best.unseen_recall > 0.95


def test_rare_attacks_are_pooled_and_none_is_lost():
    sample = Sample.of(folds_of(flows(100), [flows(12, [1], seed) for seed in range(40)]), 0)
    assert len(sample.attacks) == MOST_ATTACKS
    assert sum(group.flows for group in sample.attacks) == 480


@pytest.mark.parametrize(("benign", "attack"), [(20, 100), (500, 4), (500, 9)])
def test_too_few_flows_give_no_sample(benign, attack):
    assert Sample.of(folds_of(flows(benign), [flows(attack, [1]), flows(attack, [2])]), 0) is None

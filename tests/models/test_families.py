"""The contract that every family in the registry keeps."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from ids_pipeline.flows.matrix import Rows
from ids_pipeline.models.families import FAMILIES, PAPER_A
from ids_pipeline.models.model import Model, fit_final, prepare
from tests.models.planted import HUGE, folds_of, odd_rows, planted_folds, planted_rows, small_recipe, with_class_in_fold

every_family = pytest.mark.parametrize("family", FAMILIES)


def recipe(family, **fields):
    return small_recipe(family, FAMILIES[family].defaults, **fields)


@cache
def fitted(family, classes=3):
    return fit_final(recipe(family), planted_folds(classes), threads=1)


def assert_valid(probabilities, rows, classes):
    assert probabilities.shape == (rows, classes)
    assert (probabilities >= 0).all()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-5)


@every_family
@pytest.mark.parametrize("classes", [2, 3])
def test_learns_planted_structure(family, classes):
    fresh = planted_rows(200, classes, seed=1)
    probabilities = fitted(family, classes).predict_proba(fresh.X)
    assert_valid(probabilities, 200, classes)
    assert (probabilities.argmax(axis=1) == fresh.y).mean() > 0.9


@every_family
def test_scores_missing_values_huge_numbers_and_unseen_levels(family):
    assert_valid(fitted(family).predict_proba(odd_rows()), len(odd_rows()), 3)
    assert_valid(fitted(family).predict_proba(odd_rows()[:0]), 0, 3)


@every_family
def test_trains_on_huge_numbers_and_a_class_of_one_row(family):
    rows = planted_rows(60, 2, seed=0)
    rows.X[:6, 2], rows.X[6:12, 2], rows.y[-1] = HUGE, -HUGE, 2
    assert_valid(fit_final(recipe(family), folds_of(rows, 3), 1).predict_proba(rows.X), 60, 3)


@every_family
def test_a_class_that_a_fold_lacks_gets_no_probability(family):
    prepared = prepare(recipe(family), with_class_in_fold(planted_folds(), 1, 0), 0, threads=1)
    probabilities = prepared.fit(recipe(family)).predict_prepared(prepared.validation.X)
    assert_valid(probabilities, len(prepared.validation), 3)
    assert not probabilities[:, 1].any()
    assert (probabilities.argmax(axis=1) == 2)[prepared.validation.y == 2].mean() > 0.8


@every_family
def test_a_fold_of_one_class_predicts_it(family, tmp_path):
    prepare(recipe(family), with_class_in_fold(planted_folds(2), 0, 0), 0, 1).fit(recipe(family)).save(tmp_path)
    assert (Model.load(tmp_path).predict_proba(odd_rows()) == [0, 1]).all()


@every_family
def test_survives_saving_and_loading(family, tmp_path):
    X = np.vstack([planted_rows(50, 3, seed=1).X, odd_rows()])
    fitted(family).save(tmp_path)
    loaded = Model.load(tmp_path)
    assert loaded.header == fitted(family).header
    assert loaded.estimator.settled == fitted(family).estimator.settled
    np.testing.assert_array_equal(loaded.predict_proba(X), fitted(family).predict_proba(X))


@every_family
def test_repeats_from_a_seed_with_threads(family):
    X = planted_rows(200, 3, seed=1).X
    first, second = (fit_final(recipe(family, seed=5), planted_folds(count=90), 2).predict_proba(X) for _ in range(2))
    np.testing.assert_array_equal(first, second)


@every_family
def test_honours_weights(family):
    """Every flow appears under both classes, so only the weights can tell which is likelier."""
    X = np.repeat(planted_rows(4, 2, seed=0).X, 18, axis=0)
    y = np.arange(72) % 2
    for heavy in (0, 1):
        rows = Rows(X, y, np.where(y == heavy, 20, 1).astype(np.float32))
        predicted = fit_final(recipe(family), folds_of(rows, 2), 1).predict_proba(X).argmax(axis=1)
        assert (predicted == heavy).mean() > 0.7


@every_family
@pytest.mark.parametrize("end", [0, -1])
def test_the_ends_of_its_space_can_be_fitted(family, end):
    space = FAMILIES[family].space
    params = {name: (each.choices or (each.low, each.high))[end] for name, each in space.items()}
    chosen = recipe(family, params=params | recipe(family).params)
    assert space.keys() <= {*FAMILIES[family].defaults, *FAMILIES[family].accepts}
    assert_valid(fit_final(chosen, planted_folds(count=45), 1).predict_proba(odd_rows()), len(odd_rows()), 3)


def test_paper_a_has_nineteen_families_and_none_is_an_alias():
    rows = planted_rows(120, 3, seed=0)
    noisy = folds_of(replace(rows, y=np.where(np.arange(120) % 7, rows.y, 0)), 3)
    X = planted_rows(60, 3, seed=1).X
    assert len({fit_final(recipe(family), noisy, 1).predict_proba(X).tobytes() for family in PAPER_A}) == 19


@every_family
def test_the_manual_gives_its_inputs_row_cap_and_tuned_parameters(family):
    lines = (Path(__file__).parents[2] / "docs" / "models.md").read_text(encoding="utf-8").splitlines()
    row = next(line for line in lines if line.startswith(f"| `{family}` |"))
    entry = FAMILIES[family]
    cap = f" {entry.row_cap:,} " if entry.row_cap else " "
    assert f"| {entry.inputs} |{cap}|" in row
    assert all(f"`{name}`" in row for name in entry.space)

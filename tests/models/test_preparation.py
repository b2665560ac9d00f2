import numpy as np
import pytest

from ids_pipeline.models.model import prepare
from ids_pipeline.models.preparation import Preparation
from ids_pipeline.models.recipe import Recipe
from tests.models.planted import CODING, FEATURES, HUGE, odd_rows, planted_folds, planted_rows


def prepared(inputs, X=None, **fields):
    X = planted_rows(300, 3, seed=0).X if X is None else X
    preparation = Preparation.fit(X, CODING, inputs, Recipe(features=FEATURES, family="logistic", **fields))
    return preparation, preparation.apply(X.copy())


def test_raw_inputs_keep_missing_values_and_rank_levels_by_frequency():
    X = planted_rows(6, 2, seed=0).X
    X[:, 5] = [3, 3, 3, 0, 0, 1]
    preparation, ranked = prepared("raw", X)
    assert ranked[:, 5].tolist() == [0, 0, 0, 1, 1, 2]
    assert np.isnan(ranked[:, 3]).all()
    assert preparation.apply(odd_rows())[:3, 5].tolist() == [1, 3, 3]


def test_imputed_inputs_take_the_median_or_zero():
    X = planted_rows(4, 2, seed=0).X
    X[:, 0], X[:, 1] = [1, 2, 900, np.nan], [HUGE, HUGE, np.nan, np.nan]
    assert prepared("imputed", X)[1][3, [0, 1, 3]].tolist() == [2, HUGE, 0]


def test_standard_scaling_centres_numbers_and_encodes_seen_levels():
    preparation, scaled = prepared("scaled")
    np.testing.assert_allclose(scaled[:, :5].mean(axis=0), 0, atol=1e-5)
    np.testing.assert_allclose(scaled[:, :5].std(axis=0), [1, 1, 1, 0, 0], atol=1e-5)
    assert scaled.shape[1] == 5 + 3
    assert (scaled[:, 5:].sum(axis=1) == 1).all()
    assert preparation.apply(odd_rows())[:3, 5:].sum(axis=1).tolist() == [1, 0, 0]


def test_min_max_scaling_spans_zero_to_one():
    scaled = prepared("scaled", scaling="min-max")[1][:, :3]
    np.testing.assert_allclose([scaled.min(axis=0), scaled.max(axis=0)], [[0] * 3, [1] * 3], atol=1e-6)


@pytest.mark.parametrize("inputs", ["raw", "imputed", "scaled"])
def test_components_are_those_of_scikit_learn_on_scaled_inputs(inputs):
    from sklearn.decomposition import PCA

    for components in (2, 0.9):
        expected = PCA(components, svd_solver="full").fit_transform(prepared("scaled")[1])
        np.testing.assert_allclose(abs(prepared(inputs, components=components)[1]), abs(expected), atol=1e-3)


def test_more_components_than_columns_keeps_them_all():
    assert prepared("raw", components=50)[1].shape[1] == 8


def test_constant_columns_give_finite_components():
    assert np.isfinite(prepared("raw", np.zeros((5, 6), np.float32), components=0.9)[1]).all()


def test_survives_json_exactly():
    preparation, _ = prepared("scaled", components=3)
    loaded = Preparation.model_validate_json(preparation.model_dump_json())
    np.testing.assert_array_equal(loaded.apply(odd_rows()), preparation.apply(odd_rows()))


def test_validation_rows_do_not_influence_it():
    recipe, folds = Recipe(features=FEATURES, family="logistic", components=3), planted_folds()
    before = prepare(recipe, folds, 0, 1).header.preparation
    folds.real.X[folds.fold == 0] = [1e9, 1e9, 1e9, 1e9, 1e9, 2]
    assert prepare(recipe, folds, 0, 1).header.preparation == before
    assert prepare(recipe, folds, 1, 1).header.preparation != before

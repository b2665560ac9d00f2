"""Row caps, early stopping, threads and what loading refuses."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from ids_pipeline.errors import InputError
from ids_pipeline.flows.folds import ALL
from ids_pipeline.models import requirements
from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.learners import stored
from ids_pipeline.models.model import Model, fit_final, prepare
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.models.requirements import require
from tests.models.planted import FEATURES, folds_of, planted_folds, planted_rows


def recipe(family, **params):
    return Recipe(features=FEATURES, family=family, params=params)


def noisy_folds():
    rows = planted_rows(120, 2, seed=0)
    return folds_of(replace(rows, y=np.random.default_rng(0).integers(2, size=120)), 2)


def test_a_row_cap_keeps_small_classes_whole_and_is_recorded(monkeypatch):
    monkeypatch.setitem(FAMILIES, "knn", replace(FAMILIES["knn"], row_cap=100))
    rows = replace(planted_rows(300, 3, seed=0), y=np.repeat([0, 1, 2], [200, 90, 10]))
    prepared = prepare(recipe("knn"), folds_of(rows, 3), ALL, 1)
    assert np.bincount(prepared.task.train.y).tolist() == [45, 45, 10]
    np.testing.assert_allclose(prepared.task.train.class_weight(3), rows.class_weight(3), rtol=1e-5)
    assert (prepared.header.row_cap, prepared.header.training_rows) == (100, 100)
    assert prepare(recipe("knn"), folds_of(rows[:100], 3), ALL, 1).header.row_cap is None


def test_a_forest_keeps_light_rows_beside_heavy_ones():
    rows = planted_rows(300, 3, seed=0)
    rows = replace(rows, weight=np.where(rows.y == 2, 1, 1e5).astype(np.float32))
    model = fit_final(recipe("random-forest", n_estimators=10), folds_of(rows, 3), 1)
    assert (model.predict_proba(rows.X).argmax(axis=1) == rows.y).all()


def test_a_forest_is_the_same_on_any_number_of_threads():
    X, chosen = planted_rows(10_000, 2, seed=1).X, recipe("random-forest", n_estimators=9, min_samples_leaf=5)
    one, three = (
        fit_final(chosen, noisy_folds(), threads).estimator.predict_proba(np.nan_to_num(X)) for threads in (1, 3)
    )
    np.testing.assert_array_equal(one, three)


@pytest.mark.parametrize(("family", "steps"), [("lightgbm", "rounds"), ("cnn-gru-attention", "epochs")])
def test_early_stopping_settles_on_the_step_of_least_loss(family, steps):
    losses, chosen = [], recipe(family, **{steps: 100})
    prepared = prepare(chosen, noisy_folds(), 0, 1)
    model = prepared.fit(chosen, lambda step, loss: losses.append(loss))
    assert len(losses) < 100
    assert model.estimator.settled == {steps: np.argmin(losses) + 1}
    watch = prepared.task.watch
    right = model.predict_prepared(watch.X)[np.arange(len(watch)), watch.y]
    assert np.average(-np.log(right), weights=watch.weight) == pytest.approx(min(losses), abs=1e-4)


@pytest.mark.parametrize("family", ["lightgbm", "cnn-gru-attention"])
def test_a_report_can_stop_a_fit(family):
    def stop(step, loss):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        fit_final(recipe(family), planted_folds(), 1, stop)


def test_loading_refuses_objects_that_could_run_code(tmp_path):
    fit_final(recipe("decision-tree"), planted_folds(), 1).save(tmp_path)
    stored.write_objects([json.loads], tmp_path)
    with pytest.raises(InputError, match="never writes"):
        Model.load(tmp_path)


@pytest.fixture
def saved_with_older_library(tmp_path):
    fit_final(recipe("logistic"), planted_folds(), 1).save(tmp_path)
    probe = json.loads((tmp_path / "probe.json").read_text())
    (tmp_path / "probe.json").write_text(json.dumps(probe | {"libraries": {"scikit-learn": "0.1"}}))
    return tmp_path


def test_a_model_that_scores_the_same_after_an_upgrade_loads(saved_with_older_library):
    assert Model.load(saved_with_older_library).header.recipe.family == "logistic"


@pytest.mark.parametrize("arrays", [{"weights": np.ones((8, 3)), "bias": np.ones(3)}, {"unknown": np.ones(1)}])
def test_a_model_that_changes_or_breaks_after_an_upgrade_says_what_to_do(saved_with_older_library, arrays):
    stored.write_arrays(arrays, saved_with_older_library / "linear.npz")
    with pytest.raises(InputError, match=r"scikit-learn==0\.1.*Train it again"):
        Model.load(saved_with_older_library)


def test_an_unknown_parameter_names_the_nearest():
    require("random-forest", {"n_estimators": 5, "ccp_alpha": 0.1}, "auto")
    with pytest.raises(InputError, match="Did you mean 'max_depth'"):
        require("random-forest", {"maxdepth": 3}, "auto")


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(requirements.EXTRAS, "deep", "a_module_that_is_not_installed")
    with pytest.raises(InputError, match=r'pip install "\.\[deep\]"'):
        require("cnn-gru-attention", {}, "auto")


@pytest.mark.parametrize("family", ["xgboost", "cnn-gru-attention"])
def test_cuda_without_a_gpu_is_refused(family):
    import torch

    if torch.cuda.is_available():
        pytest.skip("this machine has a GPU")
    with pytest.raises(InputError, match="device: auto"):
        require(family, {}, "cuda")


def test_checking_requirements_imports_no_numerical_library():
    script = (
        "import sys; from ids_pipeline.models.requirements import require; require('cnn-gru-attention', {}, 'auto');"
        "sys.exit(bool({'numpy', 'torch', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0

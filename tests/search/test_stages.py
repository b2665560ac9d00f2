import json
import subprocess
import sys

import numpy as np
import pytest

from ids_pipeline.errors import InputError
from ids_pipeline.flows.schema import TARGET
from ids_pipeline.home import Home
from ids_pipeline.models import requirements
from ids_pipeline.stages.features import _relabelled
from ids_pipeline.stages.partition import folds, side
from ids_pipeline.stages.search import features, screening, tuning
from ids_pipeline.stages.searching import require

QUICK = {
    "split": {"folds": 3},
    "balance": "none",
    "features": "anova",
    "model": "decision-tree",
    "budget": {"trials": 9},
}
WRAPPER = {"method": "bat", "proposals": 8, "population": 4, "rows": 200}


@pytest.fixture(scope="module")
def cell(tmp_path_factory, flows_file, make_run):
    home = Home(tmp_path_factory.mktemp("search"))
    return lambda **settings: make_run(home, "search", data=flows_file, **QUICK | settings).cells[0]


def test_tuning_stores_its_history_predictions_and_study(cell):
    tuned = tuning(cell())
    (winner,) = tuned.table("trials").filter("winner").to_dicts()
    assert tuned.table("trials").height == tuned.summary["trials"] == 9
    assert winner["value"] == tuned.summary["validation_score"] and winner["reason"]
    assert json.loads(winner["params"]).items() >= tuned.summary["recipe"]["params"].items()
    with np.load(tuned.path / "out_of_fold.npz") as found:
        assert found["weight"].sum() == folds(cell()).real.weight.sum() and len(found["probabilities"]) == len(
            found["y"]
        )
    assert tuned.summary["study"] in tuned.files


def test_only_what_a_setting_affects_is_recomputed(cell):
    def path(stage, **settings):
        return stage(cell(**settings)).path

    assert path(features) == path(features, tuner="random", budget=5, model="knn", metric="accuracy")
    assert path(tuning) == path(tuning, compute={"threads": 1}) != path(tuning, tuner="none")
    assert path(features, features=WRAPPER) == path(features, features=WRAPPER, budget={"trials": 2})
    assert path(features, features=WRAPPER) != path(features, features=WRAPPER, budget=500)


def test_a_fresh_process_gives_the_same_trials(cell):
    first = cell()
    tuned = tuning(first)
    expected = tuned.table("trials").drop("seconds")
    (tuned.path / "manifest.json").unlink()
    script = (
        "import sys; from ids_pipeline.home import Home; from ids_pipeline.config.files import load;"
        "from ids_pipeline.stages.run import Run; from ids_pipeline.stages.search import tuning;"
        "home = Home.find(sys.argv[1]); assert tuning(Run(home, 'search', load(home, 'search'), ()).cells[0]).computed"
    )
    subprocess.run([sys.executable, "-c", script, first.run.home.root], check=True)
    assert tuning(cell()).table("trials").drop("seconds").equals(expected)


def test_screening_hands_its_best_to_the_tuner(cell):
    raced = cell(screening={"families": ["naive-bayes", "extra-tree", "decision-tree"], "keep": 2})
    assert screening(raced).table("screening").height == 3
    assert set(tuning(raced).table("trials")["family"]) == set(screening(raced).summary["kept"])


def test_components_reach_the_recipe(cell):
    assert tuning(cell(features="pca", tuner="none")).summary["recipe"]["components"] == 0.95


def test_selection_across_targets_records_each_search(cell):
    of = [{"method": "correlation", "count": 5}, WRAPPER]
    selected = features(cell(features={"method": "union", "of": of, "targets": "all"}))
    assert set(selected.table("selection_trials")["target"]) == {"binary", "category", "subcategory"}
    assert selected.table("selected_features").filter("selected")["name"].to_list() == selected.summary["selected"]
    assert "figures/correlation.png" in selected.files


def test_another_target_is_judged_on_this_cells_training_rows(cell):
    own, other = folds(cell()), _relabelled(cell(), "binary")
    assert np.array_equal(own.real.X, other.real.X, equal_nan=True) and np.array_equal(own.fold, other.fold)
    assert set(other.header.classes) == set(side(cell(), "train").collect()[TARGET + "binary"])


def test_an_unknown_target_is_refused(cell):
    with pytest.raises(InputError, match="Did you mean 'binary'"):
        features(cell(features={"method": "anova", "targets": ["binry"]}))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tuner": "gp"}, r"The tuner gp needs .*pip install"),
        ({"tuner": "harmony-gp"}, r"The tuner harmony-gp needs"),
        ({"screening": ["cnn-gru-attention"]}, r"cnn-gru-attention needs"),
        ({"tuner": {"space": {"decision-tree": {"max_dept": [1]}}}}, "Did you mean 'max_depth'"),
        ({"features": {"method": "ga", "classifier": {"params": {"round": 1}}}}, "Did you mean 'rounds'"),
        ({"model": {"params": {"rounds": 1}}, "tuner": {"space": {"xgboost": {"rounds": [2]}}}}, "fixed .* searched"),
    ],
)
def test_what_cannot_run_is_refused_before_any_work(cell, monkeypatch, settings, message):
    monkeypatch.setitem(requirements.EXTRAS, "deep", "not_installed")
    with pytest.raises(InputError, match=message):
        require(cell(**settings).experiment)

import numpy as np
import pytest
from optuna import load_study
from optuna_dashboard._storage_url import get_storage

from ids_pipeline.errors import InputError
from ids_pipeline.models.confusion import Confusion
from ids_pipeline.models.settings import ModelSettings
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.backend import LocalBackend
from ids_pipeline.search.methods import TUNERS
from ids_pipeline.search.settings import TunerSettings
from ids_pipeline.search.trial import Outcome, Request, Terms, Trial
from ids_pipeline.search.tuning import tune
from ids_pipeline.search.verdict import decide

TRIALS = 13
SPACE = {"criterion": ["gini", "entropy"], "max_depth": [1, 2, 3, 5, None], "min_samples_leaf": {"low": 1, "high": 40}}
SEARCHING = [name for name in TUNERS if name != "none"]


def tuned(context, method="tpe", *, models=("decision-tree",), allowance=None, space=SPACE, **options):
    settings = TunerSettings(method=method, space={"decision-tree": space}, population=4, **options)
    starts = [context.recipe(ModelSettings.model_validate(each), context.folds.header.coding.names) for each in models]
    return tune(context, starts, settings, allowance or Allowance(trials=TRIALS))


def timeless(result):
    return [row | {"seconds": 0} for row in result.rows()]


class Counting(LocalBackend):
    """Counts its fits, and is interrupted after `most` of them."""

    def __init__(self, most=None):
        self.most, self.scored = most, 0

    def __call__(self, folds, metric):
        super().__init__(folds, metric, threads=2)
        return self

    def score(self, batch):
        for result in super().score(batch):
            if self.scored == self.most:
                raise KeyboardInterrupt
            self.scored += 1
            yield result


@pytest.mark.parametrize("method", SEARCHING)
def test_every_tuner_improves_resumes_and_opens_in_the_dashboard(make_context, tmp_path, method):
    whole = tuned(make_context(), method)
    candidates = [trial for trial in whole.trials if method != "halving-grid" or trial.number < TRIALS]
    assert len(candidates) == TRIALS and whole.trials[0].recipe.params == {}
    assert whole.verdict.winner.outcome.value > whole.trials[0].outcome.value
    assert all(1 <= trial.recipe.params["min_samples_leaf"] <= 40 for trial in whole.trials[1:])

    with pytest.raises(KeyboardInterrupt):
        tuned(make_context(scratch=tmp_path, connect=Counting(most=6)), method)
    with (tmp_path / "trials.jsonl").open("a") as journal:
        journal.write('\n{"key": "torn')
    resumed = tuned(make_context(scratch=tmp_path, connect=(backend := Counting())), method)
    assert timeless(resumed) == timeless(whole) and resumed.recipe == whole.recipe
    assert np.array_equal(resumed.predictions.probabilities, whole.predictions.probabilities)
    assert backend.scored <= sum(not trial.repeat for trial in whole.trials) - 6 + 1

    study = load_study(study_name="decision-tree", storage=get_storage(str(resumed.study)))
    assert len(study.trials) == len(whole.trials) and study.best_value == whole.verdict.winner.outcome.value


def test_no_tuner_is_another(make_context):
    cheap = [name for name in SEARCHING if not TUNERS[name].extra]
    space = {"min_impurity_decrease": {"low": 0.0, "high": 0.1}, "min_samples_leaf": {"low": 1, "high": 40}}
    runs = [tuned(make_context(300), name, space=space, folds=1, steps=4) for name in cheap]
    assert len({str([trial.recipe.params for trial in run.trials]) for run in runs}) == len(cheap)


def test_none_scores_the_defaults_and_keeps_their_predictions(make_context):
    result = tuned(make_context(), "none")
    (trial,), found = result.trials, result.predictions
    assert np.bincount(found.fold).tolist() == [300, 300, 300]
    assert Confusion.of(found.y, found.probabilities.argmax(axis=1), 4, found.weight).macro_f1 == trial.outcome.value


def test_halving_gives_fewer_candidates_more_rows(make_context):
    trials = tuned(make_context(6000), "halving-grid", allowance=Allowance(trials=19)).trials[1:]
    caps = [trial.request.terms.fidelity.rows_per_class or np.inf for trial in trials]
    assert caps == sorted(caps) and np.unique(caps, return_counts=True)[1].tolist() == [18, 6, 2]


@pytest.mark.parametrize(("prune", "folds"), [(True, 1), (False, 3)])
def test_a_trial_behind_the_leaders_is_pruned(make_context, prune, folds):
    stump = tuned(make_context(), "grid", space={"max_depth": [1]}, prune=prune).trials[1]
    assert len(stump.outcome.fold_values) == folds and stump.complete != prune


def test_a_deep_trial_is_pruned_by_epoch(make_context):
    context = make_context(300)
    model = ModelSettings(family="cnn-gru-attention", params={"units": 8, "epochs": 8, "batch_size": 64})
    settings = TunerSettings(method="grid", folds=1, space={model.family: {"learning_rate": [1e-6]}})
    defaults, slow = tune(context, [context.recipe(model, ["a", "b", "c"])], settings, Allowance(trials=2)).trials
    assert slow.outcome.state == "pruned" and slow.outcome.value is None
    assert len(slow.outcome.epoch_losses) < len(defaults.outcome.epoch_losses)


def test_a_failed_trial_has_no_value_and_the_search_goes_on(make_context):
    rows = tuned(make_context(), "grid", space={"max_depth": [-1, 3]}).rows()
    (failed,) = [row for row in rows if row["state"] == "failed"]
    assert len(rows) == 3 and failed["value"] is None and "max_depth" in failed["error"]


def test_if_all_trials_fail_the_cause_is_raised(make_context):
    with pytest.raises(InputError, match=r"None of the 13 trials.*'min_samples_split' parameter"):
        tuned(make_context(), models=[{"family": "decision-tree", "params": {"min_samples_split": -1}}])


def test_without_time_the_first_trial_scores_one_fold(make_context):
    result = tuned(make_context(9000), models=["xgboost"], allowance=Allowance(seconds=0))
    (trial,) = result.trials
    assert trial.complete and set(result.predictions.fold) == {0} and trial.request.terms.fidelity.rows_per_class


@pytest.mark.parametrize(("rows", "growth"), [(3200, 1), (200, 2), (100, 2)])
def test_rounds_that_settled_on_a_sample_grow_for_the_final_fit(make_context, rows, growth):
    result = tuned(make_context(4800), "none", models=["xgboost"], rows=rows, folds=1)
    assert result.recipe.params["rounds"] == pytest.approx(
        growth * result.trials[0].outcome.settled["rounds"], rel=0.03
    )


def test_a_fit_in_flight_stops_at_its_time_limit(make_context):
    context = make_context()
    request = Request(context.recipe(ModelSettings(), ["a", "b"]), Terms(seconds=0))
    (result,) = LocalBackend(context.folds, "accuracy", 1).score([request])
    assert (result.outcome.state, result.outcome.value, result.outcome.error) == ("pruned", None, "out of time")


def test_a_small_space_ends_a_long_budget_and_no_point_is_fitted_twice(make_context):
    context = make_context(connect=(backend := Counting()))
    result = tuned(context, "random", space={"max_depth": [2, 3]}, allowance=Allowance(seconds=3600))
    assert backend.scored == 3 and len(result.trials) < 100


def test_fixed_parameters_stay_and_families_share_the_budget(make_context):
    fixed = {"rounds": 7, "max_depth": 2}
    result = tuned(make_context(), "random", models=[{"family": "xgboost", "params": fixed}, "decision-tree"])
    boosted = [trial.recipe.params for trial in result.trials if trial.recipe.family == "xgboost"]
    assert len(result.trials) == TRIALS and len(boosted) == 7
    assert all(params.items() >= fixed.items() for params in boosted)


@pytest.mark.parametrize(
    ("challenger", "guard", "winner"),
    [
        ((0.95, 0.70, 0.81), True, 0),
        ((0.90, 0.801, 0.801), True, 0),
        ((0.95, 0.70, 0.81), False, 1),
        ((0.82, 0.81, 0.82), True, 1),
    ],
)
def test_the_defaults_stay_unless_clearly_beaten(make_context, challenger, guard, winner):
    def trial(number, values):
        outcome = Outcome(state="complete", fold_values=values, curve=np.cumsum(values) / (1, 2, 3))
        return Trial(number, Request(make_context().recipe(ModelSettings(), ["a"]), Terms()), outcome, repeat=False)

    trials = [trial(0, (0.8, 0.8, 0.8)), trial(1, challenger)]
    assert decide(trials, trials[:1], guard=guard).winner.number == winner

from ids_pipeline.models.settings import ModelSettings
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.screening import screen
from ids_pipeline.search.settings import ScreeningSettings

FAMILIES = ("perceptron", "naive-bayes", "extra-tree", "decision-tree", "bagging", "qda")


def screened(context, families=FAMILIES, allowance=None, **options):
    models = [ModelSettings.model_validate(each) for each in families]
    starts = [context.recipe(model, context.folds.header.coding.names) for model in models]
    return screen(context, starts, ScreeningSettings(rows=2000, **options), allowance or Allowance())


def test_the_best_reach_the_most_rows_and_are_kept(make_context):
    rows = screened(make_context(4000, threads=2), keep=2)
    assert [row["rank"] for row in rows] == [1, 2, 3, 4, 5, 6] and rows[0]["family"] == "bagging"
    assert [row["round"] for row in rows] == [3, 3, 3, 1, 1, 1]
    assert [row["kept"] for row in rows] == [True, True, False, False, False, False]
    assert rows[0]["sample_rows"] > 10 * rows[-1]["sample_rows"]
    assert all(
        0.3 < row[name] <= 1 for row in rows for name in ("accuracy", "balanced_accuracy", "roc_auc", "macro_f1")
    )


def test_a_family_that_fails_comes_last_with_its_error_and_is_never_kept(make_context):
    best, last = screened(make_context(), [{"family": "decision-tree", "params": {"max_depth": -1}}, "qda"], keep=2)
    assert best["kept"] and not last["kept"] and last["value"] is None and "max_depth" in last["error"]


def test_a_family_over_its_time_limit_goes_no_further(make_context):
    rows = screened(make_context(), ["xgboost", "decision-tree"], seconds=1e-9)
    assert [(row["family"], row["round"]) for row in rows] == [("decision-tree", 1), ("xgboost", 0)]
    assert rows[1]["error"] == "out of time"


def test_without_time_one_family_still_finishes(make_context):
    rows = screened(make_context(), allowance=Allowance(seconds=0))
    assert [row["family"] for row in rows if row["kept"]] == [FAMILIES[0]]

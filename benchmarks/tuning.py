"""Time tuning against imbalanced-learn's pipeline in scikit-learn's RandomizedSearchCV and HalvingGridSearchCV.

Both sides tune XGBoost for macro-F1, over the same grid and number of candidates, with five folds and SMOTE under
the same caps. The baseline spreads its fits over all cores. Ours also scores the defaults, as it always does.
"""

import math
from functools import partial

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline
from search_contest import arguments, compare
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.model_selection import HalvingGridSearchCV, RandomizedSearchCV, StratifiedKFold
from xgboost import XGBClassifier

from ids_pipeline.flows.partition_settings import BalanceSettings
from ids_pipeline.models.settings import ModelSettings
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.settings import TunerSettings
from ids_pipeline.search.tuning import tune

GRID = {"learning_rate": [0.1, 0.2, 0.3], "rounds": [25, 50, 100], "max_depth": [3, 6, 9]}
POINTS = math.prod(map(len, GRID.values()))
CAPS = BalanceSettings()


class Booster(ClassifierMixin, BaseEstimator):
    """XGBoost that accepts a small sample which lacks a class, so that halving's first round does not fail."""

    def __init__(self, learning_rate=0.3, rounds=100, max_depth=6):
        self.learning_rate, self.rounds, self.max_depth = learning_rate, rounds, max_depth

    def fit(self, X, y):
        self.classes_, codes = np.unique(y, return_inverse=True)
        model = XGBClassifier(learning_rate=self.learning_rate, n_estimators=self.rounds, max_depth=self.max_depth)
        self.model_ = model.set_params(n_jobs=1).fit(X, codes)
        return self

    def predict(self, X):
        return self.classes_[self.model_.predict(X)]


def capped(y):
    counts = dict(enumerate(np.bincount(y)))
    most = min(max(counts.values()), CAPS.max_rows)
    return {code: int(min(n * CAPS.max_factor, most)) for code, n in counts.items() if CAPS.neighbours < n < most}


def ours(method, candidates, contest):
    context = contest.context("smote")
    start = context.recipe(ModelSettings(family="xgboost"), context.folds.header.coding.names)
    settings = TunerSettings(method=method, space={"xgboost": GRID})
    tuned = tune(context, [start], settings, Allowance(trials=1 + candidates))
    return lambda: contest.judge_recipe(tuned.recipe, context.folds)


def scikit_learn(searcher, contest):
    pipeline = Pipeline([("smote", SMOTE(sampling_strategy=capped, random_state=contest.seed)), ("model", Booster())])
    search = searcher(
        pipeline,
        {f"model__{name}": values for name, values in GRID.items()},
        scoring="f1_macro",
        cv=StratifiedKFold(5, shuffle=True, random_state=contest.seed),
        refit=False,
        n_jobs=contest.threads,
        random_state=contest.seed,
        error_score="raise",
    ).fit(*contest.arrays(contest.train))
    return lambda: contest.judge(pipeline.set_params(**search.best_params_))


if __name__ == "__main__":
    parser = arguments(__doc__, rows=30_000)
    parser.add_argument("--candidates", type=int, default=10, help="of the random searches")
    options = parser.parse_args()
    pairs = {
        f"`random` against RandomizedSearchCV, {options.candidates} candidates": (
            partial(ours, "random", options.candidates),
            partial(scikit_learn, partial(RandomizedSearchCV, n_iter=options.candidates)),
        ),
        f"`halving-grid` against HalvingGridSearchCV, {POINTS} candidates": (
            partial(ours, "halving-grid", POINTS),
            partial(scikit_learn, HalvingGridSearchCV),
        ),
    }
    compare(options, pairs)

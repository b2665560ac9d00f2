"""Time screening against LazyPredict, on the same nineteen families. It needs: pip install lazypredict

Each side ranks its own untuned models by macro-F1 on validation rows, and its winner is fitted on all training rows.
LazyPredict fits one model at a time, on four fifths of the rows; forests and neighbours are given all cores.
"""

import sys
from importlib.util import find_spec

import pandas as pd
from joblib import parallel_config
from search_contest import arguments, compare
from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split
from sklearn.utils import all_estimators

from ids_pipeline.models.families import PAPER_A
from ids_pipeline.models.model import learner
from ids_pipeline.models.settings import ModelSettings
from ids_pipeline.search.allowance import Allowance
from ids_pipeline.search.screening import screen
from ids_pipeline.search.settings import ScreeningSettings, TunerSettings
from ids_pipeline.search.tuning import tune

SCIKIT_LEARN = (
    *("SVC", "SGDClassifier", "RandomForestClassifier", "LinearSVC", "LabelSpreading", "Perceptron", "GaussianNB"),
    *("QuadraticDiscriminantAnalysis", "PassiveAggressiveClassifier", "BaggingClassifier", "LabelPropagation"),
    *("KNeighborsClassifier", "ExtraTreesClassifier", "ExtraTreeClassifier", "DecisionTreeClassifier"),
    *("CalibratedClassifierCV", "AdaBoostClassifier"),
)


def ours(contest):
    context = contest.context("none")
    starts = {name: context.recipe(ModelSettings(family=name), context.folds.header.coding.names) for name in PAPER_A}
    winner = starts[screen(context, list(starts.values()), ScreeningSettings(), Allowance())[0]["family"]]

    def judge():
        untuned = tune(context, [winner], TunerSettings(method="none"), Allowance(trials=1))
        return contest.judge_recipe(untuned.recipe, context.folds)

    return judge


def macro_f1(truth, predicted):
    return f1_score(truth, predicted, average="macro")


def lazy_predict(contest):
    (X, y), (X_test, _) = contest.arrays(contest.train), contest.arrays(contest.test)
    X, X_test = (pd.DataFrame(each, columns=contest.coding.names) for each in (X, X_test))
    lazy = LazyClassifier(classifiers=list(CLASSIFIERS), custom_metric=macro_f1, random_state=contest.seed)
    with parallel_config("threading", n_jobs=contest.threads):
        scores, _ = lazy.fit(*train_test_split(X, y, test_size=0.2, stratify=y, random_state=contest.seed))
    return lambda: contest.macro_f1(lazy.models[scores["macro_f1"].idxmax()].fit(X, y).predict(X_test))


if __name__ == "__main__":
    options = arguments(__doc__, rows=20_000).parse_args()
    if not find_spec("lazypredict"):
        sys.exit("This benchmark's baseline is not installed. Run: pip install lazypredict")
    from lazypredict.Supervised import LazyClassifier
    from lightgbm import LGBMClassifier
    from xgboost import XGBClassifier

    CLASSIFIERS = [XGBClassifier, LGBMClassifier, *map(dict(all_estimators()).__getitem__, SCIKIT_LEARN)]
    for family in PAPER_A:
        learner(family)  # Neither side's time includes imports.
    compare(options, {f"screening against LazyPredict, {len(PAPER_A)} families": (ours, lazy_predict)})

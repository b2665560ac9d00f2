"""Small synthetic folds whose classes follow from known columns."""

from dataclasses import replace

import numpy as np

from ids_pipeline.flows.folds import Folds, FoldsHeader
from ids_pipeline.flows.matrix import Coding, Rows
from ids_pipeline.flows.schema import Column
from ids_pipeline.models.recipe import Recipe

NUMBERS = ("bytes", "rate", "noise", "empty", "flat")
FEATURES = (*NUMBERS, "service")
LEVELS = ("dns", "http", "never", "ssh")
CODING = Coding(
    columns=[Column(name=name, key=name, kind="number" if name in NUMBERS else "category") for name in FEATURES],
    levels={"service": LEVELS},
)
HUGE = np.finfo(np.float32).max

SMALL = {"n_estimators": 8, "rounds": 15, "units": 24, "epochs": 8, "batch_size": 16}


def planted_rows(count, classes, seed):
    """Class 1 has many bytes and class 2 uses ssh. `rate` is sometimes missing; `empty` always is."""
    random = np.random.default_rng(seed)
    y = np.arange(count) % classes
    X = np.column_stack(
        [
            np.exp(random.normal(4 + 8 * (y == 1), 0.7)),
            np.where(random.random(count) < 0.2, np.nan, random.normal(-3 * (y == 1))),
            random.normal(size=count),
            np.full(count, np.nan),
            np.full(count, 7.0),
            np.where(y == 2, 3, random.integers(2, size=count)),
        ]
    )
    return Rows(X.astype(np.float32), y, random.integers(1, 4, count).astype(np.float32))


def odd_rows():
    """Nothing but missing values, the greatest numbers, a level without training rows and an unseen one."""
    return np.array([[number] * 5 + [level] for number in (np.nan, HUGE, -HUGE, 0) for level in (0, 2, 4)], np.float32)


def folds_of(rows, classes):
    names = tuple(f"class {code}" for code in range(classes))
    header = FoldsHeader(coding=CODING, classes=names, benign=(True, *[False] * (classes - 1)), names=names, count=2)
    fold = np.arange(len(rows)) // classes % 2
    return Folds(header, rows, fold, rows.y, rows[:0], fold[:0])


def planted_folds(classes=3, count=300):
    return folds_of(planted_rows(count, classes, seed=0), classes)


def with_class_in_fold(folds, code, fold):
    return replace(folds, fold=np.where(folds.real.y == code, fold, folds.fold))


def small_recipe(family, defaults, **fields):
    params = {name: value for name, value in SMALL.items() if name in defaults}
    return Recipe(features=FEATURES, family=family, params=params | fields.pop("params", {}), **fields)

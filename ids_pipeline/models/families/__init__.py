"""The registry of model families. It imports none of their libraries."""

from ids_pipeline.errors import InputError
from ids_pipeline.models.families.boosting import BOOSTING
from ids_pipeline.models.families.scaled import LINEAR, NONLINEAR
from ids_pipeline.models.families.trees import TREES
from ids_pipeline.models.family import Family

FAMILIES: dict[str, Family] = BOOSTING | TREES | LINEAR | NONLINEAR

PAPER_A = (
    "xgboost",
    "svm",
    "sgd",
    "random-forest",
    "linear-svm",
    "label-spreading",
    "qda",
    "perceptron",
    "passive-aggressive",
    "bagging",
    "lightgbm",
    "label-propagation",
    "knn",
    "naive-bayes",
    "extra-trees",
    "extra-tree",
    "decision-tree",
    "calibrated",
    "adaboost",
)
"""The nineteen classifiers that Shaffi (2025, doi:10.21203/rs.3.rs-7538012/v1) screens."""

_CONVERTED = ("xgboost", "lightgbm", "trees", "linear", "elm", "stacking")
EXPORTABLE = tuple(name for name, family in FAMILIES.items() if family.module in _CONVERTED)
"""The families that have a form in ONNX."""


def require_exportable(family: str) -> None:
    if family not in EXPORTABLE:
        raise InputError(f"The model {family} cannot be exported. These can: {', '.join(EXPORTABLE)}.")

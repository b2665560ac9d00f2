"""Trees and their ensembles, XGBoost aside."""

from ids_pipeline.models.family import Family
from ids_pipeline.models.space import Params, among, between

_TREE: Params = {"criterion": "gini", "max_depth": None, "min_samples_split": 2, "min_samples_leaf": 1}
_TREE_SPACE = {"criterion": among("gini", "entropy"), "max_depth": among(*range(3, 41), None)}
_FOREST: Params = _TREE | {"n_estimators": 100, "max_features": "sqrt"}
_FOREST_SPACE = {
    "n_estimators": between(30, 300, log=True),
    "max_depth": among(10, 15, 20, 30, None),
    "min_samples_split": between(2, 10, log=True),
    "min_samples_leaf": between(1, 4, log=True),
    "max_features": among("log2", "sqrt", 0.3),
}
_PRUNING = ("max_leaf_nodes", "min_impurity_decrease", "ccp_alpha")

TREES: dict[str, Family] = {
    "decision-tree": Family("trees", "imputed", _TREE | {"max_features": None}, _TREE_SPACE, _PRUNING),
    "extra-tree": Family("trees", "imputed", _TREE | {"max_features": "sqrt"}, _TREE_SPACE, _PRUNING),
    "random-forest": Family("trees", "imputed", _FOREST, _FOREST_SPACE, _PRUNING),
    "extra-trees": Family("trees", "imputed", _FOREST, _FOREST_SPACE, _PRUNING, row_cap=1_000_000),
    "bagging": Family(
        "trees",
        "imputed",
        _TREE | {"n_estimators": 10},
        {"n_estimators": between(5, 50, log=True), "max_depth": _FOREST_SPACE["max_depth"]},
        _PRUNING,
    ),
    "adaboost": Family(
        "scikit",
        "imputed",
        {"n_estimators": 50, "learning_rate": 1.0, "max_depth": 2},
        {
            "n_estimators": between(20, 150, log=True),
            "learning_rate": between(0.1, 1.5, log=True),
            "max_depth": between(1, 6),
        },
        row_cap=200_000,
    ),
    "lightgbm": Family(
        "lightgbm",
        "raw",
        {
            "rounds": 300,
            "learning_rate": 0.15,
            "num_leaves": 31,
            "min_data_in_leaf": 5,
            "feature_fraction": 0.8,
            "lambda_l2": 1.0,
        },
        {
            "learning_rate": between(0.05, 0.3, log=True),
            "num_leaves": between(8, 128, log=True),
            "min_data_in_leaf": between(1, 40, log=True),
            "feature_fraction": between(0.3, 1.0),
            "lambda_l2": between(0.1, 20.0, log=True),
        },
        ("max_depth", "lambda_l1", "min_sum_hessian_in_leaf", "min_gain_to_split", "bagging_fraction", "bagging_freq"),
        libraries=("lightgbm",),
    ),
    "stacking": Family(
        "stacking",
        "imputed",
        {"rounds": 40, "n_estimators": 40, "C": 1.0},
        {
            "rounds": between(20, 120, log=True),
            "n_estimators": between(20, 120, log=True),
            "C": between(0.1, 30.0, log=True),
        },
        row_cap=500_000,
        libraries=("scikit-learn", "xgboost"),
    ),
}

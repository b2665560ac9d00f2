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
    "extra-trees": Family("trees", "imputed", _FOREST, _FOREST_SPACE, _PRUNING),
}

"""Each exportable learner's `predict_proba` as nodes, from float32 inputs to float64 probabilities."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from ids_pipeline.models.families import FAMILIES
from ids_pipeline.models.learners.affine import Affine
from ids_pipeline.operations.export import trees
from ids_pipeline.operations.export.graph import Graph, double


def probabilities(graph: Graph, X: str, family: str, estimator: Any) -> str:
    return CONVERTERS[FAMILIES[family].module](graph, X, estimator)


def _xgboost(graph: Graph, X: str, estimator: Any) -> str:
    """With two classes, the base score is a probability; with more, it is one margin for each."""
    config = json.loads(estimator.booster.save_config())["learner"]["learner_model_param"]
    base = double(json.loads(config["base_score"]))
    bias = base if len(base) > 1 else np.log(base / (1 - base))
    return _boosted(graph, X, list(trees.of_xgboost(estimator.booster)), bias)


def _lightgbm(graph: Graph, X: str, estimator: Any) -> str:
    bias = np.zeros(estimator.booster.num_model_per_iteration())
    return _boosted(graph, X, list(trees.of_lightgbm(estimator.booster)), bias)


def _boosted(graph: Graph, X: str, grown: list[trees.Tree], bias: np.ndarray) -> str:
    margins = graph("Add", graph.cast(trees.ensemble(graph, X, grown, len(bias)), np.float64), bias)
    return graph("Softmax", margins if len(bias) > 1 else graph("Mul", margins, double([0, 1])))


def _forest(graph: Graph, X: str, forest: Any) -> str:
    """A leaf of ONNX holds one number. Each tree gives its leaf's place in a table of the distinct class shares."""
    structures = [tree.tree_ for tree in forest.trees]
    leaves = [each.children_left < 0 for each in structures]
    shares = [each.value[leaf, 0] for each, leaf in zip(structures, leaves, strict=True)]
    table, places = np.unique(np.vstack(shares), axis=0, return_inverse=True)
    parts = np.split(places.ravel(), np.cumsum([len(each) for each in shares]))
    grown = [trees.of_scikit(each, parts[n][np.cumsum(leaves[n]) - 1], n) for n, each in enumerate(structures)]
    reached = graph.cast(trees.ensemble(graph, X, grown, len(grown)), np.int64)
    return graph.reduce("Mean", graph("Gather", table, reached))


def _affine(graph: Graph, X: str, affine: Affine) -> str:
    return graph("Add", graph("MatMul", X, affine.weights), affine.bias)


def _linear(graph: Graph, X: str, affine: Affine) -> str:
    return graph("Softmax", _affine(graph, graph.cast(X, np.float64), affine))


def _elm(graph: Graph, X: str, machine: Any) -> str:
    sums = _affine(graph, graph.cast(X, np.float64), machine.hidden)
    return _linear(graph, graph(machine.activation.capitalize(), sums), machine.output)


def _stacking(graph: Graph, X: str, stack: Any) -> str:
    opinions = [probabilities(graph, X, family, member) for family, member in stack.members.items()]
    return _linear(graph, graph("Sqrt", graph("Concat", *opinions, axis=1)), stack.judge)


CONVERTERS: dict[str, Callable[[Graph, str, Any], str]] = {
    "xgboost": _xgboost,
    "lightgbm": _lightgbm,
    "trees": _forest,
    "linear": _linear,
    "elm": _elm,
    "stacking": _stacking,
}
"""By the module of the learner."""

"""The trees of XGBoost, LightGBM and scikit-learn in one form, and that form as a TreeEnsemble node."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ids_pipeline.operations.export.graph import Graph, single


@dataclass(frozen=True)
class Tree:
    """A flow goes left where its feature is at most the threshold. The root is split 0; child ~n is leaf n."""

    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray
    missing_left: np.ndarray
    leaves: np.ndarray
    target: int
    """The output column that its leaves are added to."""


def ensemble(graph: Graph, X: str, trees: Sequence[Tree], targets: int) -> str:
    trees = [_with_split(tree) for tree in trees]
    roots = np.cumsum([0, *(len(tree.feature) for tree in trees)])
    first_leaves = np.cumsum([0, *(len(tree.leaves) for tree in trees)])
    branches: dict[str, list[int]] = {}
    for branch, side in (("true", "left"), ("false", "right")):
        children = [getattr(tree, side) for tree in trees]
        places = [np.where(c < 0, ~c + first_leaves[n], c + roots[n]) for n, c in enumerate(children)]
        branches[f"nodes_{branch}nodeids"] = _whole(places)
        branches[f"nodes_{branch}leafs"] = _whole([child < 0 for child in children])
    return graph(
        "TreeEnsemble",
        X,
        domain="ai.onnx.ml",
        n_targets=targets,
        tree_roots=roots[:-1].tolist(),
        nodes_modes=np.zeros(roots[-1], np.uint8),
        nodes_featureids=_whole([tree.feature for tree in trees]),
        nodes_splits=_rounded_down(np.concatenate([tree.threshold for tree in trees])),
        nodes_missing_value_tracks_true=_whole([tree.missing_left for tree in trees]),
        leaf_targetids=[tree.target for tree in trees for _ in tree.leaves],
        leaf_weights=single(np.concatenate([tree.leaves for tree in trees])),
        **branches,
    )


def of_xgboost(booster: Any) -> Iterator[Tree]:
    """XGBoost goes left below its threshold, which is at most the float32 before it."""
    model = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]
    for tree, target in zip(model["trees"], model["tree_info"], strict=True):
        values, left, right = single(tree["split_conditions"]), tree["left_children"], tree["right_children"]
        below = np.nextafter(values, -np.inf, dtype=np.float32)
        yield _of_nodes(tree["split_indices"], below, left, right, tree["default_left"], values, target)


def of_scikit(tree: Any, values: np.ndarray, target: int) -> Tree:
    """`values` has one for each node."""
    children = tree.children_left, tree.children_right
    return _of_nodes(tree.feature, tree.threshold, *children, tree.missing_go_to_left, values, target)


def of_lightgbm(booster: Any) -> Iterator[Tree]:
    """Its text format is in this form already. A split that saw no missing value in training takes one for zero."""
    for number, text in enumerate(booster.model_to_string().partition("end of trees")[0].split("\nTree=")[1:]):
        fields = {line.partition("=")[0]: line.partition("=")[2].split() for line in text.splitlines()}
        threshold, leaves = (np.array(fields[name], float) for name in ("threshold", "leaf_value"))
        feature, left, right, kind = (
            np.array(fields[name], int) for name in ("split_feature", "left_child", "right_child", "decision_type")
        )
        saw_missing, default_left = kind >> 2 == 2, kind & 2 > 0
        missing_left = np.where(saw_missing, default_left, threshold >= 0)
        yield Tree(feature, threshold, left, right, missing_left, leaves, number % booster.num_model_per_iteration())


def _of_nodes(feature: Any, threshold: Any, left: Any, right: Any, missing_left: Any, values: Any, target: int) -> Tree:
    """From arrays over all nodes, in which a leaf's children are negative."""
    left, right = np.array(left), np.array(right)
    split = left >= 0
    leaf = np.isin(np.arange(len(left)), [*left[split], *right[split]] or [0]) & ~split
    place = np.where(split, np.cumsum(split) - 1, -np.cumsum(leaf))
    feature, threshold, missing_left = (np.array(each)[split] for each in (feature, threshold, missing_left))
    return Tree(feature, threshold, place[left[split]], place[right[split]], missing_left, values[leaf], target)


def _with_split(tree: Tree) -> Tree:
    """ONNX has no tree that is a leaf alone."""
    if len(tree.feature):
        return tree
    zero = np.zeros(1, int)
    return Tree(zero, zero, ~zero, ~zero - 1, zero, tree.leaves.repeat(2), tree.target)


def _rounded_down(thresholds: np.ndarray) -> np.ndarray:
    """To the float32 that divides float32 values as the float64 does."""
    greatest = np.finfo(np.float32).max
    near = thresholds.clip(-greatest, greatest).astype(np.float32)
    return np.nextafter(near, -np.inf, out=near, where=near > thresholds)


def _whole(parts: list[np.ndarray]) -> list[int]:
    return np.concatenate(parts).astype(int).tolist()

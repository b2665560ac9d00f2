"""Fitting the novelty detector: k-means prototypes of benign flows and of each known attack."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from sklearn.cluster import kmeans_plusplus

from ids_pipeline.flows.matrix import Coding, signed_log
from ids_pipeline.flows.schema import Column
from ids_pipeline.models.novelty import Embedding, Novelty, NoveltyHeader, nearest

LEAST_MEMBERS = 3
"""No prototype is the mean of fewer distinct flows, so none is a copy of a flow."""
MOST_LEVELS = 32
"""A category keeps this many of its commonest benign levels; the others count as one."""

_FLOWS_PER_PROTOTYPE = 12
_STEPS = 4


@dataclass(frozen=True)
class Method:
    prototypes: int
    """The most that benign traffic gets."""
    least_share: float
    """A kind of benign flow that is rarer than this gets no prototype, and so counts as novel."""
    spread_power: float
    """Each log-scaled number is divided by its benign standard deviation to this power."""
    category: float
    """The length of a category's one-hot code."""
    handicap: float
    """The recall by which it must beat having no novelty detector: more for the larger and slower."""


METHODS = {
    "coarse": Method(prototypes=100, least_share=0.008, spread_power=0.5, category=3, handicap=0.002),
    "fine": Method(prototypes=768, least_share=0, spread_power=0, category=2, handicap=0.017),
}


@dataclass(frozen=True)
class Space:
    """An embedding fitted on benign flows, for rows under the folds' coding."""

    coding: Coding
    embedding: Embedding

    def points(self, X: np.ndarray) -> np.ndarray:
        X = X.copy()
        for name, levels in self.coding.levels.items():
            places = {level: code for code, level in enumerate(self.embedding.coding.levels[name])}
            codes = np.array([*(places.get(level, len(places)) for level in levels), len(places)])
            column = self.coding.names.index(name)
            X[:, column] = codes[X[:, column].astype(np.intp)]
        return self.embedding.apply(X)


def fit_space(benign: np.ndarray, coding: Coding, method: Method) -> Space:
    logs = pl.DataFrame(signed_log(benign).astype(np.float64), orient="row", nan_to_null=True)
    centre, spread = (figures.fill_null(0).to_numpy()[0] for figures in (logs.mean(), logs.std()))
    category = [name in coding.levels for name in coding.names]
    scale = np.where(category, method.category, np.maximum(spread, 0.01) ** -method.spread_power)
    levels = {name: _commonest(benign[:, coding.names.index(name)], each) for name, each in coding.levels.items()}
    own = Coding(columns=coding.columns, levels=levels)
    return Space(coding, Embedding(coding=own, centre=centre.round(4).tolist(), scale=scale.round(4).tolist()))


def fit_novelty(benign: np.ndarray, attacks: list[np.ndarray], coding: Coding, method: Method, seed: int) -> Novelty:
    """From distinct coded flows: the benign ones, and at least LEAST_MEMBERS of each attack."""
    space = fit_space(benign, coding, method)
    known = np.concatenate([prototypes(space.points(flows), seed) for flows in attacks])
    return Novelty(NoveltyHeader(embedding=space.embedding), benign_prototypes(space, benign, method, seed), known)


def benign_prototypes(space: Space, benign: np.ndarray, method: Method, seed: int) -> np.ndarray:
    return prototypes(space.points(benign), seed, method.prototypes, method.least_share)


def prototypes(points: np.ndarray, seed: int, most: int = 32, least_share: float = 0) -> np.ndarray:
    """Lloyd's steps from k-means++ seeds. A cluster that is too small is dissolved into the others."""
    count = min(most, max(1, len(points) // _FLOWS_PER_PROTOTYPE))
    means = kmeans_plusplus(points, count, random_state=seed, n_local_trials=1)[0]
    for _ in range(_STEPS):
        cluster = nearest(points, means)
        members = np.bincount(cluster)
        sums = np.column_stack([np.bincount(cluster, coordinate) for coordinate in points.T])
        large = members >= max(LEAST_MEMBERS, least_share * len(points))
        means = (sums[large] / members[large, None]).astype(np.float32)
    return means


def with_constants(novelty: Novelty, constants: dict[Column, float]) -> Novelty:
    """Also watch numbers that never varied in training. At their value they add nothing to any distance."""
    old, values = novelty.header.embedding, signed_log(np.array(list(constants.values()), np.float32))
    coding = Coding(columns=(*constants, *old.coding.columns), levels=old.coding.levels)
    embedding = Embedding(coding=coding, centre=(*values.tolist(), *old.centre), scale=(1,) * len(values) + old.scale)
    benign, attacks = (np.pad(each, ((0, 0), (len(values), 0))) for each in (novelty.benign, novelty.attacks))
    return replace(
        novelty, header=novelty.header.model_copy(update={"embedding": embedding}), benign=benign, attacks=attacks
    )


def _commonest(codes: np.ndarray, levels: tuple[str, ...]) -> tuple[str, ...]:
    counts = np.bincount(codes.astype(np.intp), minlength=len(levels))[: len(levels)]
    kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
    return tuple(levels[code] for code in kept if counts[code] >= LEAST_MEMBERS)

"""Leave-one-attack-out on training rows: small stand-ins for the detector, each of which lacks one attack."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ids_pipeline.flows.folds import Folds
from ids_pipeline.models.model import fit_final
from ids_pipeline.models.novelty import distance, leaning, remoteness
from ids_pipeline.models.recipe import Recipe
from ids_pipeline.search.calibration.prototypes import METHODS, Method, benign_prototypes, fit_space, prototypes
from ids_pipeline.search.calibration.sample import Group, Sample
from ids_pipeline.search.calibration.thresholds import Scores

_BENIGN_ROWS = 4000
_ATTACK_ROWS = 150
"""What a stand-in classifier trains on."""


@dataclass(frozen=True)
class Judged:
    """What the stand-ins make of flows that they were not fitted on."""

    attack: np.ndarray
    remote: dict[str, np.ndarray]
    """By method."""
    weight: np.ndarray

    def scores(self, method: str | None, lean: float) -> Scores:
        return Scores(self.attack, leaning(self.remote[method], self.attack, lean) if method else None)


@dataclass(frozen=True)
class Rehearsal:
    benign: Judged
    known: Judged
    unseen: Judged


def rehearsals(folds: Folds, sample: Sample, recipe: Recipe, threads: int) -> Iterator[Rehearsal]:
    """One for each attack of the sample."""
    groups = [sample.benign, *sample.attacks]
    rows = np.concatenate([sample.benign.held, *(group.rows for group in sample.attacks)])
    owner = np.repeat(np.arange(len(groups)), [len(sample.benign.held), *(len(each.rows) for each in sample.attacks)])
    held = np.isin(rows, np.concatenate([group.held for group in groups]))
    weight = np.concatenate([_weights(folds, g, rows[owner == place]) for place, g in enumerate(groups)])
    distances = {name: _distances(folds, sample, rows, method, recipe.seed) for name, method in METHODS.items()}
    for place, left_out in enumerate(sample.attacks, 1):
        attack = _attack_probability(folds, sample, left_out, rows, recipe, threads)
        remote = {n: remoteness(d[0], np.delete(d, [0, place], axis=0).min(axis=0)) for n, d in distances.items()}
        parts = owner == 0, held & (owner != 0) & (owner != place), owner == place
        yield Rehearsal(*(Judged(attack[p], {n: r[p] for n, r in remote.items()}, weight[p]) for p in parts))


def _distances(folds: Folds, sample: Sample, rows: np.ndarray, method: Method, seed: int) -> np.ndarray:
    """From each of `rows` to the benign prototypes, then to each attack's."""
    X = folds.real.X
    space = fit_space(X[sample.benign.fitted], folds.header.coding, method)
    benign = benign_prototypes(space, X[sample.benign.fitted], method, seed)
    attacks = [prototypes(space.points(X[group.fitted]), seed) for group in sample.attacks]
    points = space.points(X[rows])
    return np.array([distance(points, each) for each in (benign, *attacks)])


def _attack_probability(
    folds: Folds, sample: Sample, left_out: Group, rows: np.ndarray, recipe: Recipe, threads: int
) -> np.ndarray:
    parts = [(sample.benign, sample.benign.fitted[:_BENIGN_ROWS])]
    parts += [(group, group.fitted[:_ATTACK_ROWS]) for group in sample.attacks if group is not left_out]
    kept = np.concatenate([part for _, part in parts])
    real = replace(folds.real[kept], weight=np.concatenate([_weights(folds, *part) for part in parts]))
    few = Folds(folds.header, real, folds.fold[kept], folds.name[kept], real[:0], folds.fold[:0])
    columns = [folds.header.coding.names.index(name) for name in recipe.features]
    probabilities = fit_final(recipe, few, threads).predict_proba(folds.real.X[rows][:, columns])
    return probabilities[:, ~np.array(folds.header.benign)].sum(axis=1)


def _weights(folds: Folds, group: Group, rows: np.ndarray) -> np.ndarray:
    """So that `rows` stand for the whole group."""
    return folds.real.weight[rows] * group.flows / folds.real.weight[rows].sum()

"""The novelty detector: how far a flow lies from benign traffic.

    remoteness = log(benign + FLOOR) - CONTRAST * log(attack + 1)
    score = remoteness + lean * logit(attack probability)

`benign` and `attack` are the squared distances to the nearest prototype of each kind. A flow that the classifier lets
pass is `unknown` when its score is above the threshold. So a flow needs less distance from benign traffic when it
resembles a known attack, or when the classifier doubts it.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ids_pipeline.flows.matrix import Coding, signed_log
from ids_pipeline.flows.schema import Frozen

UNKNOWN = "unknown"
"""The prediction for a flow that only the novelty detector catches."""
FLOOR = 1e-3
CONTRAST = 0.5
CERTAIN = 1e-6
"""Probabilities are kept this far from 0 and 1 before their logit is taken."""

_CHUNK = 2048


class Embedding(Frozen):
    """Places coded flows in the space of the prototypes: first the numbers, then the categories, each in column order.

    A number becomes (signed_log(x) - centre) * scale, and 0 where it is missing. A category becomes one coordinate for
    each of its codes, the one for unseen levels included: `scale` at the flow's code, 0 elsewhere.
    """

    coding: Coding
    centre: tuple[float, ...]
    """For each column; unused for a category."""
    scale: tuple[float, ...]
    """For each column."""

    def apply(self, X: np.ndarray) -> np.ndarray:
        centre, scale = np.array([self.centre, self.scale], np.float32)
        widths = np.array([len(self.coding.levels.get(name, ())) + 1 for name in self.coding.names])
        number = np.array([name not in self.coding.levels for name in self.coding.names])
        starts = number.sum() + np.cumsum(widths[~number]) - widths[~number]
        points = np.zeros((len(X), widths.sum()), np.float32)
        points[:, : number.sum()] = np.nan_to_num((signed_log(X[:, number]) - centre[number]) * scale[number])
        np.put_along_axis(points, starts + X[:, ~number].astype(np.intp), scale[~number], axis=1)
        return points


class NoveltyHeader(Frozen):
    embedding: Embedding
    share: float = 0
    """Of the false-alarm budget."""
    lean: float = 0
    threshold: float = 0


@dataclass(frozen=True)
class Novelty:
    """Its prototypes are float32 rows, each the mean of several distinct flows."""

    header: NoveltyHeader
    benign: np.ndarray
    attacks: np.ndarray

    @property
    def coding(self) -> Coding:
        return self.header.embedding.coding

    def score(self, X: np.ndarray, attack_probability: np.ndarray) -> np.ndarray:
        """For rows coded by `coding`."""
        remote = np.empty(len(X), np.float32)
        for start in range(0, len(X), _CHUNK):
            points = self.header.embedding.apply(X[start : start + _CHUNK])
            remote[start : start + _CHUNK] = remoteness(distance(points, self.benign), distance(points, self.attacks))
        return leaning(remote, attack_probability, self.header.lean)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "novelty.json").write_text(self.header.model_dump_json(), encoding="utf-8")
        np.save(folder / "benign.npy", self.benign)
        np.save(folder / "attacks.npy", self.attacks)

    @classmethod
    def load(cls, folder: Path) -> Self:
        header = NoveltyHeader.model_validate_json((folder / "novelty.json").read_bytes())
        return cls(header, np.load(folder / "benign.npy"), np.load(folder / "attacks.npy"))


def nearest(points: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
    """The place of each point's nearest prototype."""
    closeness = points @ prototypes.T
    closeness -= np.einsum("ij,ij->i", prototypes, prototypes) / 2
    return closeness.argmax(axis=1)


def distance(points: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
    """Squared, to the nearest prototype. It is measured afresh because the product that finds it loses small ones."""
    gaps = points - prototypes[nearest(points, prototypes)]
    return np.einsum("ij,ij->i", gaps, gaps)


def remoteness(benign: np.ndarray, attack: np.ndarray) -> np.ndarray:
    return np.log(benign + FLOOR) - CONTRAST * np.log1p(attack)


def leaning(remote: np.ndarray, attack_probability: np.ndarray, lean: float) -> np.ndarray:
    inside = attack_probability.clip(CERTAIN, 1 - CERTAIN)
    return remote + lean * np.log(inside / (1 - inside))

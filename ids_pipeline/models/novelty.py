"""The novelty detector: how far a flow lies from the nearest prototype of benign traffic.

    score = log(squared distance + FLOOR) + lean * logit(attack probability)

A flow that the classifier lets pass is `unknown` when its score is above the threshold. With a lean, a flow that the
classifier doubts needs less distance than one that it is sure of.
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
    lean: float = 0
    threshold: float = 0


@dataclass(frozen=True)
class Novelty:
    header: NoveltyHeader
    prototypes: np.ndarray
    """Float32, one row each. Every one is the mean of several distinct benign flows."""

    @property
    def coding(self) -> Coding:
        return self.header.embedding.coding

    def remoteness(self, X: np.ndarray) -> np.ndarray:
        """The first term of the score, for rows coded by `coding`."""
        squared = np.empty(len(X), np.float32)
        for start in range(0, len(X), _CHUNK):
            points = self.header.embedding.apply(X[start : start + _CHUNK])
            points -= self.prototypes[nearest(points, self.prototypes)]
            squared[start : start + _CHUNK] = np.einsum("ij,ij->i", points, points)
        return np.log(squared + FLOOR)

    def score(self, X: np.ndarray, attack_probability: np.ndarray) -> np.ndarray:
        return self.remoteness(X) + self.header.lean * logit(attack_probability)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "novelty.json").write_text(self.header.model_dump_json(), encoding="utf-8")
        np.save(folder / "prototypes.npy", self.prototypes)

    @classmethod
    def load(cls, folder: Path) -> Self:
        header = NoveltyHeader.model_validate_json((folder / "novelty.json").read_bytes())
        return cls(header, np.load(folder / "prototypes.npy", allow_pickle=False))


def nearest(points: np.ndarray, prototypes: np.ndarray) -> np.ndarray:
    """The place of each point's nearest prototype."""
    closeness = points @ prototypes.T
    closeness -= np.einsum("ij,ij->i", prototypes, prototypes) / 2
    return closeness.argmax(axis=1)


def logit(probability: np.ndarray) -> np.ndarray:
    inside = probability.clip(CERTAIN, 1 - CERTAIN)
    return np.log(inside / (1 - inside))

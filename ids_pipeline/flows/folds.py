"""The training rows, cut into folds and balanced: all that selection, screening and tuning ever see."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ids_pipeline.flows.matrix import Coding, Rows
from ids_pipeline.flows.schema import Frozen

ALL = -1
"""In place of a fold's number: every training row, for the final model."""

_CHUNK = 200_000


class FoldsHeader(Frozen):
    coding: Coding
    classes: tuple[str, ...]
    benign: tuple[bool, ...]
    """For each class."""
    names: tuple[str, ...]
    """The finest attack names; `Folds.name` holds places in this list."""
    count: int
    weight_power: float = 0
    """Training rows are weighted by their class's rarity to this power."""


@dataclass(frozen=True)
class Folds:
    """Distinct real rows in a seeded random order, and the synthetic rows that balance each fold's training part."""

    header: FoldsHeader
    real: Rows
    fold: np.ndarray
    name: np.ndarray
    synthetic: Rows
    synthetic_for: np.ndarray
    """The fold whose training part each synthetic row was made from, or ALL."""

    def training(self, fold: int, features: tuple[str, ...], rows_per_class: int | None = None) -> Rows:
        """Everything outside `fold`, balanced. A cap thins large classes and weights what is left to stand for them."""
        real = self._sample(self.real, self.fold != fold, rows_per_class)
        made = self._sample(self.synthetic, self.synthetic_for == fold, rows_per_class)
        rows = self._gather([real, made], features)
        totals = rows.class_weight(len(self.header.classes))
        weight = rows.weight * (totals.max() / totals[rows.y]) ** self.header.weight_power
        return Rows(rows.X, rows.y, (weight * rows.weight.sum() / weight.sum()).astype(np.float32))

    def validation(self, fold: int, features: tuple[str, ...], rows_per_class: int | None = None) -> Rows:
        """The real rows of `fold`."""
        return self._gather([self._sample(self.real, self.fold == fold, rows_per_class)], features)

    def _sample(self, rows: Rows, among: np.ndarray, cap: int | None) -> tuple[Rows, np.ndarray, np.ndarray]:
        index = np.flatnonzero(among)
        if cap is None or len(index) <= cap:
            return rows, index, rows.weight[index]
        y, classes = rows.y[index], len(self.header.classes)
        kept = np.sort(np.concatenate([index[y == code][:cap] for code in range(classes)]))
        total = np.bincount(y, rows.weight[index], classes)
        left = np.bincount(rows.y[kept], rows.weight[kept], classes)
        return rows, kept, rows.weight[kept] * total[rows.y[kept]] / left[rows.y[kept]]

    def _gather(self, parts: list[tuple[Rows, np.ndarray, np.ndarray]], features: tuple[str, ...]) -> Rows:
        """Copy in chunks, so that millions of mapped rows are never in memory twice."""
        names = self.header.coding.names
        columns = [names.index(feature) for feature in features]
        X = np.empty((sum(len(index) for _, index, _ in parts), len(columns)), np.float32)
        filled = 0
        for rows, index, _ in parts:
            for start in range(0, len(index), _CHUNK):
                chunk = index[start : start + _CHUNK]
                X[filled : filled + len(chunk)] = rows.X[chunk][:, columns]
                filled += len(chunk)
        y = np.concatenate([rows.y[index] for rows, index, _ in parts])
        return Rows(X, y, np.concatenate([weight for _, _, weight in parts]).astype(np.float32))

    def save(self, folder: Path) -> None:
        (folder / "folds.json").write_text(self.header.model_dump_json(), encoding="utf-8")
        arrays = {"fold": self.fold, "name": self.name, "synthetic_for": self.synthetic_for}
        arrays |= {f"{part}_{k}": v for part in ("real", "synthetic") for k, v in vars(getattr(self, part)).items()}
        for name, array in arrays.items():
            np.save(folder / f"{name}.npy", array)

    @classmethod
    def load(cls, folder: Path) -> Self:
        def array(name: str) -> np.ndarray:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

        def rows(part: str) -> Rows:
            return Rows(array(f"{part}_X"), array(f"{part}_y"), array(f"{part}_weight"))

        header = FoldsHeader.model_validate_json((folder / "folds.json").read_bytes())
        return cls(header, rows("real"), array("fold"), array("name"), rows("synthetic"), array("synthetic_for"))
